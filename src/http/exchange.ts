import type { IncomingHttpHeaders } from 'node:http';
import type { Dispatcher } from 'undici';
import type { Method } from './types.ts';

const MAX_REPLY_BYTES = 64 * 2 ** 20;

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

/** One request and its whole reply. `signal` abandons a read at any time, and a write only before it is sent. */
export function exchange(dispatcher: Dispatcher, request: Outgoing, signal?: AbortSignal): Promise<Answer | Breakdown> {
  const { method, url, headers, body } = request;
  const chunks: Buffer[] = [];
  let size = 0;
  let head: Omit<Answer, 'text'>;
  let started: Dispatcher.DispatchController | undefined;
  let abandon: () => void;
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
        },
        onResponseStart(_, status, received): void {
          head = { status, headers: received };
        },
        onResponseData(controller, chunk): void {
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
  }).finally(() => signal?.removeEventListener('abort', abandon));
}
