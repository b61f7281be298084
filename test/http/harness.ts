import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { text } from 'node:stream/consumers';
import nock from 'nock';
import { Secrets } from '../../src/base/secrets.ts';
import { Client } from '../../src/http/index.ts';
import { NockDispatcher } from '../support/nock-dispatcher.ts';

export const HOST = 'https://awx.test';
export const INDEX = { current_version: '/api/v2/' };
export const LOGIN = { oauth_token: undefined, username: 'alice', password: 'pässword#1' };
export const BASIC = `Basic ${Buffer.from('alice:pässword#1').toString('base64')}`;

const cleanUps = [];

beforeAll(() => nock.disableNetConnect());
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  const pending = nock.pendingMocks();
  nock.cleanAll();
  expect(pending).toEqual([]);
});
afterAll(() => nock.restore());

export function later(cleanUp) {
  cleanUps.push(cleanUp);
}

export function clientOf(host, options = {}) {
  const client = new Client({ host, oauth_token: 'given-token', secrets: new Secrets(), retryDelay: 1, ...options });
  later(() => client.close());
  return client;
}

/** A client that nock answers, and the scope in which to say how. */
export function mocked(options = {}, index = INDEX) {
  const api = nock(HOST);
  if (index) api.get('/api/').reply(200, index);
  return { api, client: clientOf(HOST, { dispatcher: new NockDispatcher(), ...options }) };
}

export function json(response, status, body) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

export async function listen(server, scheme = 'http') {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  later(() => {
    for (const socket of sockets) socket.destroy();
    return once(server.close(), 'close');
  });
  return { url: `${scheme}://127.0.0.1:${server.address().port}`, sockets };
}

/** A loopback server that answers discovery itself. What `handle` returns is sent as JSON. */
export async function serve(handle, { tls = undefined, index = INDEX } = {}) {
  const requests = [];
  const listener = async (request, response) => {
    if (request.url === '/api/') return json(response, 200, index);
    const { method, headers, socket } = request;
    const sent = await text(request);
    const call = {
      method,
      headers,
      socket,
      url: new URL(request.url, HOST),
      body: sent ? JSON.parse(sent) : undefined,
    };
    requests.push(`${method} ${request.url}`);
    const answer = await handle(call, response);
    if (answer?.constructor?.name === 'Object') json(response, 200, answer);
  };
  const server = tls ? createTlsServer(tls, listener) : createServer(listener);
  return { ...(await listen(server, tls ? 'https' : 'http')), requests };
}

export async function failure(promise) {
  return promise.then(
    () => Promise.reject(new Error('It did not fail.')),
    (error) => error,
  );
}

export async function all(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}
