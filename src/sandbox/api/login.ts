import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { forbid, Refusal, typed } from '../engine/replies.ts';
import type { Reply, Row, Store } from '../engine/schema.ts';

export interface Incoming {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  text: string;
}

const SESSION_COOKIE = 'awx_sessionid';

function cookie({ headers }: Incoming, name: string): string | undefined {
  return new URLSearchParams(headers.cookie?.replace(/;\s*/g, '&')).get(name) ?? undefined;
}

const isReading = ({ method }: Incoming): boolean => ['GET', 'HEAD', 'OPTIONS'].includes(method);

function checkCsrf(request: Incoming, token: unknown = request.headers['x-csrftoken']): void {
  if (!token || token !== cookie(request, 'csrftoken')) forbid('A session must send its CSRF token to write.');
}

function withPassword(store: Store, username: unknown, password: unknown): Row | undefined {
  const user = store.find('users', { username });
  return password && user?.password === password ? user : undefined;
}

function identify(store: Store, request: Incoming): Row | undefined {
  const [scheme = '', secret = ''] = request.headers.authorization?.split(' ') ?? [];
  if (/^basic$/i.test(scheme) && store.settings.AUTH_BASIC_ENABLED !== false) {
    const [username, ...password] = Buffer.from(secret, 'base64').toString().split(':');
    return withPassword(store, username, password.join(':'));
  }
  if (/^bearer$/i.test(scheme)) {
    const token = store.find('tokens', { token: secret });
    if (token && !isReading(request) && !String(token.scope).includes('write')) forbid('This token may only read.');
    return store.follow(token, 'user');
  }
  const session = store.find('sessions', { key: cookie(request, SESSION_COOKIE) });
  if (session && !isReading(request)) checkCsrf(request);
  return store.get('users', session?.user);
}

export function authenticate(store: Store, request: Incoming): Row {
  const user = identify(store, request);
  if (user) return user;
  throw new Refusal({
    status: 401,
    body: { detail: 'No valid username and password, token or session was given.' },
    headers: { 'www-authenticate': 'Bearer realm=api authorization_url=/api/o/authorize/' },
  });
}

export function logIn(store: Store, request: Incoming): Reply {
  if (isReading(request)) {
    const page = typed(200, 'text/plain', 'Post a form with username and password to log in.');
    return { ...page, headers: { ...page.headers, 'set-cookie': `csrftoken=${randomUUID()}; Path=/` } };
  }
  const form = new URLSearchParams(request.text);
  checkCsrf(request, form.get('csrfmiddlewaretoken') ?? undefined);
  const user = withPassword(store, form.get('username'), form.get('password'));
  if (!user) return typed(401, 'text/plain', 'Wrong username or password.');
  const { key } = store.insert('sessions', { key: randomUUID(), user: user.id });
  const headers = { 'set-cookie': `${SESSION_COOKIE}=${key}; Path=/`, 'x-api-session-cookie-name': SESSION_COOKIE };
  return { status: 302, headers: { ...headers, location: '/api/' } };
}

export function logOut(store: Store, request: Incoming): Reply {
  for (const session of store.where('sessions', { key: cookie(request, SESSION_COOKIE) })) store.delete(session);
  return { status: 302, headers: { location: '/api/' } };
}
