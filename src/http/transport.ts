import { setMaxListeners } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Dispatcher } from 'undici';
import { InterruptedError, TowerError } from '../base/errors.ts';
import { parseJson } from '../base/json.ts';
import { toJson } from '../base/values.ts';
import { createDispatcher } from './dispatcher.ts';
import { ApiError, ConnectionError, describeBody } from './errors.ts';
import { type Answer, type Breakdown, exchange, type Outgoing } from './exchange.ts';
import { BRIEF, diagnose, type Fault, faultOfStatus, PERSISTENT } from './faults.ts';
import { ForeignReplies } from './foreign.ts';
import { proxyFor } from './proxy.ts';
import { type Pacing, withRetries } from './retry.ts';
import type { ClientOptions, Method, Reply, RequestOptions } from './types.ts';

const MAX_REDIRECTS = 5;
const CLEAN_UP_TRIES = 5;
const CHECK_PROXY = 'Check the host setting, and any proxy or login page in front of the server';

export interface Call<T> extends RequestOptions<T> {
  authorization?: string | undefined;
  /** Tidying up, which goes ahead after an interrupt. */
  cleanUp?: boolean | undefined;
  /** A proxy may hide this endpoint on purpose, so its 404 is as good as the server's. */
  optional?: boolean | undefined;
}

type Attempt = Outgoing & Pick<Call<unknown>, 'optional'>;

function wantsText(url: URL): boolean {
  return (url.searchParams.get('format') ?? 'json') !== 'json';
}

/** Carries requests to one origin: queues them, retries them, and turns what comes back into a reply or an error. */
export class Transport {
  readonly #options: ClientOptions;
  readonly #limit: LimitFunction;
  readonly #stop = new AbortController();
  readonly #foreign = new ForeignReplies();
  readonly #interrupt = (): void => this.stop(new InterruptedError());
  #dispatcher: Promise<Dispatcher> | undefined;
  #reached = false;

  constructor(options: ClientOptions) {
    this.#options = options;
    this.#limit = pLimit(options.concurrency ?? 8);
    setMaxListeners(Infinity, this.#stop.signal);
    options.signal?.addEventListener('abort', this.#interrupt);
    if (options.signal?.aborted) this.#interrupt();
  }

  /** Makes queued and later requests fail with `reason`. Writes in flight finish. */
  stop(reason: TowerError): void {
    this.#stop.abort(reason);
  }

  async close(): Promise<void> {
    this.#options.signal?.removeEventListener('abort', this.#interrupt);
    if (!this.#options.dispatcher) await (await this.#dispatcher)?.destroy();
  }

  get pacing(): Pacing {
    return { delay: this.#options.retryDelay ?? 250, signal: this.#stop.signal };
  }

  send<T>(method: Method, url: URL, call: Call<T> = {}): Promise<Reply<T>> {
    const body = call.body === undefined ? undefined : toJson(call.body);
    const headers = {
      // AWX answers 406 when `format` and Accept disagree.
      accept: wantsText(url) ? '*/*' : 'application/json',
      'user-agent': 'towerkit',
      ...(body !== undefined && { 'content-type': 'application/json' }),
      ...(call.authorization && { authorization: call.authorization }),
    };
    const pacing: Pacing = call.cleanUp ? { delay: this.pacing.delay, tries: CLEAN_UP_TRIES } : this.pacing;
    const request: Attempt = { method, url, headers, body, optional: call.optional };
    const attempt = (): Promise<Reply<T> | Fault> => this.#attempt(request, pacing.signal);
    return withRetries(method, call, pacing, () => this.#limit(attempt));
  }

  async #attempt<T>(request: Attempt, signal: AbortSignal | undefined, redirects = 0): Promise<Reply<T> | Fault> {
    const answer = await this.#exchange(request, signal);
    if ('error' in answer) return this.#breakdown(request, answer);
    this.#reached = true;
    const { status, headers } = answer;
    if (status < 300 || status >= 400) return this.#read(request, answer);

    const location = String(headers.location ?? '');
    const url = URL.canParse(location, request.url.href) ? new URL(location, request.url) : request.url;
    if (url.origin !== request.url.origin) {
      const advice = 'If that is the server, make it the host; credentials never follow a redirect to another origin';
      throw this.#error(request, `it was redirected to ${url.origin}. ${advice}`);
    }
    // Other redirects would turn a write into a read, which would pass for success.
    if (redirects >= MAX_REDIRECTS || (request.method !== 'GET' && status !== 307 && status !== 308)) {
      throw this.#error(request, `it was redirected (HTTP ${status}) to ${url.pathname}, which cannot be followed`);
    }
    return this.#attempt({ ...request, url }, signal, redirects + 1);
  }

  async #exchange(request: Outgoing, signal: AbortSignal | undefined): Promise<Answer | Breakdown> {
    const { log, secrets, dispatcher: given } = this.#options;
    this.#dispatcher ??= given ? Promise.resolve(given) : createDispatcher(this.#options);
    const dispatcher = await this.#dispatcher;
    this.#throwIfStopped(signal);
    const start = Date.now();
    const answer = await exchange(dispatcher, request, signal, this.#options.request_timeout);
    // undici frees the connection a turn later. A request sent sooner would open another, with its own TLS handshake.
    await setImmediate();
    const outcome = 'error' in answer ? 'no reply' : answer.status;
    log?.(secrets.redact(`${request.method} ${request.url} ${outcome} ${Date.now() - start} ms`));
    if ('error' in answer && !answer.sent) this.#throwIfStopped(signal);
    return answer;
  }

  /** Throws a copy, since callers add to an error and many requests stop for one reason. */
  #throwIfStopped(signal: AbortSignal | undefined): void {
    if (!signal?.aborted) return;
    throw signal.reason instanceof InterruptedError ? new InterruptedError() : new TowerError(signal.reason.message);
  }

  #breakdown(request: Outgoing, { error, sent }: Breakdown): Fault {
    const proxy = proxyFor(request.url, this.#options.env ?? {});
    const { cause, tries } = diagnose(error);
    // Under TLS 1.3, a server that misses a client certificate may just hang up.
    const hungUp = sent && !this.#reached && tries === PERSISTENT && request.url.protocol === 'https:';
    const hint = hungUp ? '. If the server wants a client certificate, check client_cert and client_key' : '';
    return {
      error: this.#error(request, cause + hint, proxy && ` through the proxy ${proxy.origin}`),
      // A server that never answered is more likely misnamed than restarting.
      tries: this.#reached || (sent && !hungUp) ? tries : Math.min(tries, BRIEF),
      uncertain: sent,
    };
  }

  #read<T>(request: Attempt, answer: Answer): Reply<T> | Fault {
    const { method, url, optional } = request;
    const { status, headers, text } = answer;
    const { secrets } = this.#options;
    const json = parseJson(text);
    // Nothing says whether whatever gave such a reply has passed the request on.
    const doubt = (cause: string, tries: number): Fault => ({
      error: this.#error(request, cause),
      tries,
      uncertain: true,
    });
    if (this.#foreign.isForeign(request, answer, json) && !(optional && status === 404)) {
      const what = text ? `the reply (HTTP ${status})` : `the empty reply (HTTP ${status})`;
      return doubt(`${what} is not the server's own. ${CHECK_PROXY}`, PERSISTENT);
    }
    if (status >= 400)
      return faultOfStatus(new ApiError(method, url.href, { status, body: json ?? text }, secrets), request, answer);
    if (wantsText(url)) return { status, body: text as T };
    const body = text === '' && method !== 'GET' ? null : json;
    if (body !== undefined) return { status, body: body as T };
    const type = headers['content-type'] ?? 'no type';
    if (/^\s*</.test(text)) return doubt(`${describeBody(secrets.redact(text))}. ${CHECK_PROXY}`, 1);
    if (!type.includes('json')) return doubt(`the reply is not JSON (${type}). ${CHECK_PROXY}`, 1);
    return doubt('the reply is truncated or not valid JSON', PERSISTENT);
  }

  #error({ method, url }: Outgoing, cause: string, route = ''): ConnectionError {
    return new ConnectionError(this.#options.secrets.redact(`${method} ${url}${route} failed: ${cause}.`));
  }
}
