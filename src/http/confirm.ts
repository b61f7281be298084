import { isDeepStrictEqual } from 'node:util';
import { dig } from '../base/paths.ts';
import type { Fields } from '../base/values.ts';
import { hasStatus, isGone } from './errors.ts';
import { readPage } from './paging.ts';
import { REFUSALS } from './retry.ts';
import type { Method, Reply, RequestOptions, Send } from './types.ts';

/** Reads back whether a write's effect is there. If it is, this gives a reply to stand for the server's. */
type Look<T = unknown> = () => Promise<Reply<T> | undefined>;

const DONE: Reply = { status: 204, body: null };

/** Looks whether the object at `path` has these values. A secret cannot be read back, so it never counts as there. */
export function hasValues<T>(send: Send, path: string, values: Fields): Look<T> {
  return async () => {
    const reply = await send<T>('GET', path);
    const held = ([field, value]: [string, unknown]): boolean => isDeepStrictEqual(dig(reply.body, field), value);
    return Object.entries(values).every(held) ? reply : undefined;
  };
}

/** Looks whether the object at `path` is gone. One that the server is deleting in the background counts as gone. */
export function isDeleted(send: Send, path: string): Look {
  return () =>
    send<Fields>('GET', path).then(
      ({ body }) => (body.pending_deletion ? DONE : undefined),
      (error: unknown) => (isGone(error) ? DONE : Promise.reject(error)),
    );
}

/** Looks whether the list at `path` has, or lacks, this member. The list of a deleted object lacks every member. */
export function hasMembership(send: Send, path: string, id: number, attached: boolean): Look {
  return () =>
    readPage(send, path, { id }).then(
      ({ count }) => (count > 0 === attached ? DONE : undefined),
      (error: unknown) => (!attached && isGone(error) ? DONE : Promise.reject(error)),
    );
}

/** Sends a write that another client may have just made too. A refusal is success if the effect is there. */
export function sendUnlessDone(
  send: Send,
  method: Method,
  path: string,
  options: RequestOptions & { recover: Look },
): Promise<Reply> {
  return send(method, path, options).catch(async (error: unknown) => {
    // If the look fails too, the refusal is still what the user needs to read.
    const done = hasStatus(error, ...REFUSALS) && (await options.recover().catch(() => undefined));
    return done || Promise.reject(error);
  });
}

/** Deletes the object at `path`. It is no error if someone else has just done so. */
export function deleteAt(send: Send, path: string): Promise<Reply> {
  return sendUnlessDone(send, 'DELETE', path, { recover: isDeleted(send, path) });
}
