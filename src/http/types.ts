import type { Dispatcher } from 'undici';
import type { Item } from '../base/items.ts';
import type { Secrets } from '../base/secrets.ts';

export type { Item };

/** A list repeats its key. Undefined leaves the key out, and null is sent as `None`, which AWX reads as null. */
export type Query = Record<string, string | number | boolean | null | undefined | readonly (string | number)[]>;

export type Method = 'GET' | 'HEAD' | 'OPTIONS' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

export function isRead(method: Method): boolean {
  return method === 'GET' || method === 'HEAD' || method === 'OPTIONS';
}

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Reply<T = unknown> {
  status: number;
  body: T;
}

export interface Page {
  count: number;
  next: string | null;
  results: Item[];
}

export interface RequestOptions<T = unknown> {
  query?: Query | undefined;
  body?: unknown;
  /** Sending this POST twice does no harm. */
  repeatable?: boolean | undefined;
  /** Looks up whether a write that got no clear reply took effect. If it gives undefined, the write is sent again. */
  recover?: (() => Promise<Reply<T> | undefined>) | undefined;
  /** The write would do harm if it arrived twice. It is not sent again, and `recover` is asked for a while instead. */
  once?: boolean | undefined;
  /** Is called at the end if an attempt got no clear reply and was not seen to arrive, so that it may yet. */
  onStray?: (() => void) | undefined;
}

/** Sends one request to a server path or a path under the API root. */
export type Send = <T>(method: Method, path: string, options?: RequestOptions<T>) => Promise<Reply<T>>;

export interface DispatcherOptions {
  verify_ssl?: boolean | undefined;
  /** Seconds to wait for a connection, for a reply, and between the parts of a reply. */
  request_timeout?: number | undefined;
  /** A PEM file of the authorities to trust instead of the usual ones. */
  certificate?: string | undefined;
  /** A PEM file with the client's certificate, and its key unless `client_key` is given. */
  client_cert?: string | undefined;
  client_key?: string | undefined;
  /** Where the proxy variables are read. */
  env?: Environment | undefined;
}

export interface ClientOptions extends DispatcherOptions {
  host: string;
  username?: string | undefined;
  password?: string | undefined;
  oauth_token?: string | undefined;
  /** The path that `v2/` is under, such as `/api/controller/`, where the server does not announce it. */
  api_prefix?: string | undefined;
  secrets: Secrets;
  signal?: AbortSignal | undefined;
  /** Used instead of the client's own connections, and left open. */
  dispatcher?: Dispatcher | undefined;
  /** How many requests to send at the same time. Default: 8. */
  concurrency?: number | undefined;
  /** This many requests use basic auth before it pays to make a token. */
  basicRequests?: number | undefined;
  /** Milliseconds before the first retry; later pauses double. */
  retryDelay?: number | undefined;
  /** For an endpoint such as `eda:projects`, the fields that refer to other objects, each with that object's endpoint. */
  references?: ((endpoint: string) => Readonly<Record<string, string>>) | undefined;
  log?: ((line: string) => void) | undefined;
  warn?: ((message: string) => void) | undefined;
}
