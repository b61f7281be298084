import type { IncomingHttpHeaders } from 'node:http';
import type { Dispatcher } from 'undici';
import type { Method } from './types.ts';

const MAX_REPLY_BYTES = 64 * 2 ** 20;
/** Seconds. undici's clock is this coarse, so it would let a reply pass that came after a shorter timeout. */
const UNDICI_RESOLUTION = 1;

export interface Outgoing {
  method: Method;
  url: URL;
  headers: Record<string, string>;
  body: string | undefined;
}

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
}

export interface Breakdown {
  error: Error;
  /** Whether any of the request was written to a connection. If not, it surely did not arrive. */
  sent: boolean;
}

/**
 * One request and its whole reply. `signal` abandons a read at any time, and a write only before it is sent. `timeout`
 * is the longest silence in seconds. The dispatcher enforces it, unless it is too short for undici's clock.
 */
export function exchange(
  dispatcher: Dispatcher,
  request: Outgoing,
  signal?: AbortSignal,
  timeout = Infinity,
): Promise<Answer | Breakdown> {
  const { method, url, headers, body } = request;
  const chunks: Buffer[] = [];
  let size = 0;
  let head: Omit<Answer, 'text'>;
  let started: Dispatcher.DispatchController | undefined;
  let abandon: () => void;
  let silence: NodeJS.Timeout | undefined;
  return new Promise<Answer | Breakdown>((resolve) => {
    abandon = (): void => {
      if (started && method !== 'GET') return;
      resolve({ error: signal?.reason, sent: false });
      started?.abort(signal?.reason);
    };
    signal?.addEventListener('abort', abandon);
    dispatcher.dispatch(
      { origin: url.origin, path: url.pathname + url.search, method, headers, body },
      {
        onRequestStart(controller): void {
          if (signal?.aborted) controller.abort(signal.reason);
          else started = controller;
          if (!started || timeout >= UNDICI_RESOLUTION) return;
          const error = Object.assign(new Error('no reply in time'), { code: 'UND_ERR_HEADERS_TIMEOUT' });
          silence ??= setTimeout(() => started?.abort(error), timeout * 1000);
        },
        onResponseStart(_, status, received): void {
          silence?.refresh();
          head = { status, headers: received };
        },
        onResponseData(controller, chunk): void {
          silence?.refresh();
          chunks.push(chunk);
          size += chunk.length;
          if (size > MAX_REPLY_BYTES) {
            controller.abort(new Error(`the reply is over the limit of ${MAX_REPLY_BYTES / 2 ** 20} MB`));
          }
        },
        onResponseEnd: (): void => resolve({ ...head, text: new TextDecoder().decode(Buffer.concat(chunks)) }),
        onResponseError: (_, error): void => resolve({ error, sent: started !== undefined }),
      },
    );
  }).finally(() => {
    clearTimeout(silence);
    signal?.removeEventListener('abort', abandon);
  });
}
