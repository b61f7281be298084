import { randomUUID } from 'node:crypto';
import { messageOf } from '../base/errors.ts';
import { dig } from '../base/paths.ts';
import { HIDDEN } from '../base/secrets.ts';
import { type ApiError, hasStatus, isGone } from './errors.ts';
import type { Call, Transport } from './transport.ts';
import type { ClientOptions, Method, Page, Reply } from './types.ts';

/** Signs requests: with the user's token, or with one made for the run and revoked at its end, or with basic auth. */
export class Session {
  readonly #options: ClientOptions;
  readonly #transport: Transport;
  readonly #tokens: URL;
  readonly #basic: string | undefined;
  /** The descriptions of token requests that got no clear reply and were not seen to arrive. */
  readonly #strays = new Set<string>();
  #basicLeft: number;
  #login: Promise<string | undefined> | undefined;
  #made: { id: unknown; authorization: string } | undefined;

  constructor(options: ClientOptions, transport: Transport, tokens: URL) {
    this.#options = options;
    this.#transport = transport;
    this.#tokens = tokens;
    this.#basicLeft = options.basicRequests ?? 0;
    if (options.username && options.password) {
      const encoded = Buffer.from(`${options.username}:${options.password}`).toString('base64');
      options.secrets.add(encoded);
      this.#basic = `Basic ${encoded}`;
    }
  }

  async send<T>(method: Method, url: URL, call: Call<T>, renew = true): Promise<Reply<T>> {
    try {
      const authorization = await this.#authorization();
      return await this.#transport.send(method, url, { ...call, authorization }).catch((error: unknown) => {
        const ours = !this.#options.oauth_token && authorization !== this.#basic;
        if (!renew || !ours || !hasStatus(error, 401)) throw error;
        // Our token expired or was revoked. The first request to notice logs in again for all.
        if (this.#made?.authorization === authorization) [this.#made, this.#login] = [undefined, undefined];
        return this.send(method, url, call, false);
      });
    } catch (error) {
      throw hasStatus(error, 401) ? this.#explained(error) : error;
    }
  }

  async logOut(): Promise<void> {
    for (const description of this.#strays) {
      await this.#revokeLost(description).catch((error: unknown) => {
        this.#options.warn?.(`A login token ("${description}") may be left; check, and delete it. ${messageOf(error)}`);
      });
    }
    if (!this.#made) return;
    const { id, authorization } = this.#made;
    await this.#revoke(id, authorization).catch((error: unknown) => {
      this.#options.warn?.(
        `The login token (id ${id}) may not have been revoked; check, and delete it. ${messageOf(error)}`,
      );
    });
  }

  async #authorization(): Promise<string | undefined> {
    if (this.#options.oauth_token) return `Bearer ${this.#options.oauth_token}`;
    if (!this.#basic || this.#basicLeft-- > 0) return this.#basic;
    this.#login ??= this.#logIn().catch((error: unknown) => {
      // A wrong password is not tried again, as that can lock the account.
      if (!hasStatus(error, 401)) this.#login = undefined;
      throw error;
    });
    return this.#login;
  }

  async #logIn(): Promise<string | undefined> {
    const description = `towerkit ${randomUUID()}`;
    const reply = await this.#transport
      .send('POST', this.#tokens, {
        authorization: this.#basic,
        body: { description, application: null, scope: 'write' },
        optional: true,
        recover: () => this.#revokeLost(description),
      })
      .catch((error: unknown) => {
        // Newer servers have no tokens, and users from LDAP or SAML may not make them.
        if (!hasStatus(error, 400, 403, 404, 405, 410, 501)) throw error;
      });
    const token = dig(reply?.body, 'token');
    if (typeof token !== 'string') return this.#basic;
    this.#options.secrets.add([token, dig(reply?.body, 'refresh_token')]);
    this.#made = { id: dig(reply?.body, 'id'), authorization: `Bearer ${token}` };
    return this.#made.authorization;
  }

  /** A token is shown only once, so one whose reply was lost is of no use and must not stay behind. */
  async #revokeLost(description: string): Promise<undefined> {
    const url = new URL(`?${new URLSearchParams({ description })}`, this.#tokens);
    const found = await this.#transport
      .send<Page>('GET', url, { authorization: this.#basic, cleanUp: true, optional: true })
      .catch((error: unknown) => {
        if (!hasStatus(error, 403, 404)) throw error;
      });
    const lost = (found?.body.results ?? []).filter((token) => token.description === description);
    // The request may still arrive, so the end of the run looks again.
    if (!lost.length) this.#strays.add(description);
    for (const { id } of lost) if (id !== this.#made?.id) await this.#revoke(id, this.#basic);
  }

  async #revoke(id: unknown, authorization: string | undefined): Promise<void> {
    try {
      await this.#transport.send('DELETE', new URL(`${id}/`, this.#tokens), { authorization, cleanUp: true });
    } catch (error) {
      // Either means that it is gone already.
      if (!hasStatus(error, 401) && !isGone(error)) throw error;
    }
  }

  #explained(error: ApiError): ApiError {
    const { oauth_token, username, password, secrets } = this.#options;
    // A part that holds a secret is left out. If it were masked, the reader could work out the password from the gap.
    const unlessSecret = (part: string): string => (secrets.redact(part) === part ? part : '');
    const request = error.url.includes(HIDDEN) ? '' : unlessSecret(`${error.method} ${error.url}`);
    let cause =
      'No credentials are set. Give a username and password, or a token. For example, set CONTROLLER_USERNAME and CONTROLLER_PASSWORD.';
    if (oauth_token) cause = 'The token was refused: it is wrong, has expired or was revoked.';
    else if (this.#basic)
      cause = `The username or password is wrong${unlessSecret(` for "${username}"`)}, or the server takes only tokens.`;
    else if (username || password) cause = `No ${username ? 'password' : 'username'} is set. Give one, or a token.`;
    error.message = `${request || 'The login'} failed with HTTP 401. ${cause}`;
    secrets.spare(error.message);
    return error;
  }
}
