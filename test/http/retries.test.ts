import { InterruptedError } from '../../src/base/errors.ts';
import { startFaultyProxy } from '../support/faulty-proxy.ts';
import { clientOf, failure, json, later, mocked, serve } from './harness.ts';

const LAUNCH = '/api/v2/job_templates/1/launch/';
const NOT_REPEATED = /may have been carried out, so it was not repeated/;
const BROKEN_MIDWAY = 'upstream connect error or disconnect/reset before headers. reset reason: connection termination';

test.each([429, 502, 503, 504])('a read that meets %d is retried a bounded number of times', async (status) => {
  const { api, client } = mocked();
  api.get('/api/v2/me/').times(7).reply(status);
  await expect(client.request('GET', 'me')).rejects.toThrow(`HTTP ${status}. Tried 7 times.`);
});

test.each([429, 503])('a launch that was refused with %d is sent again', async (status) => {
  const { api, client } = mocked();
  api.post(LAUNCH).reply(status).post(LAUNCH).reply(201, { id: 3 });
  expect(await client.request('POST', LAUNCH)).toEqual({ status: 201, body: { id: 3 } });
});

test.each([
  ['a 502', (response) => json(response, 502, {})],
  ['a 504', (response) => json(response, 504, {})],
  ["a gateway's 503 for a broken connection", (response) => response.writeHead(503).end(BROKEN_MIDWAY)],
  ['a reset', (response) => response.socket.resetAndDestroy()],
  ['a cut body', (response) => response.writeHead(201, { 'content-length': 99 }).write('{', () => response.destroy())],
  ['half a JSON value', (response) => response.writeHead(201, { 'content-type': 'application/json' }).end('{"id"')],
  ['silence', () => {}],
])('after %s a launch is not repeated, and a read is', async (_, fail) => {
  const server = await serve((_, response) => (server.requests.length < 3 ? void fail(response) : { id: 1 }));
  const client = clientOf(server.url, { request_timeout: 1 });
  await expect(client.request('POST', LAUNCH)).rejects.toThrow(NOT_REPEATED);
  expect((await client.request('GET', 'me')).body).toEqual({ id: 1 });
  expect(server.requests).toEqual([`POST ${LAUNCH}`, 'GET /api/v2/me/', 'GET /api/v2/me/']);
});

test("a read that lost the race to make a user's profile is repeated", async () => {
  const { api, client } = mocked();
  const detail = 'duplicate key value violates unique constraint "main_profile_user_id_key"';
  api.get('/api/v2/me/').reply(400, { detail }).get('/api/v2/me/').reply(200, { id: 1 });
  expect((await client.request('GET', 'me')).body).toEqual({ id: 1 });
});

test('a repeatable POST is repeated', async () => {
  const { api, client } = mocked();
  api.post('/api/v2/teams/1/roles/').reply(502).post('/api/v2/teams/1/roles/').reply(204);
  expect((await client.request('POST', 'teams/1/roles', { repeatable: true })).status).toBe(204);
});

test('a lost create is looked up, without holding its slot, and sent again only if it is not there', async () => {
  const { api, client } = mocked({ concurrency: 1 });
  api.post('/api/v2/teams/').twice().reply(504);
  api.get('/api/v2/teams/').reply(200, { results: [] });
  api.get('/api/v2/teams/').reply(200, { results: [{ id: 4 }] });
  const recover = async () => (await client.page('teams')).results.map((body) => ({ status: 201, body }))[0];
  expect(await client.request('POST', 'teams', { recover })).toEqual({ status: 201, body: { id: 4 } });
});

test('when the look-up fails too, the error says that the create may have happened', async () => {
  const { api, client } = mocked();
  api.post('/api/v2/teams/').reply(504).get('/api/v2/teams/').reply(500);
  const recover = () => client.request('GET', 'teams');
  await expect(client.request('POST', 'teams', { recover })).rejects.toThrow(NOT_REPEATED);
});

test('a 404 is success only for a DELETE that may have arrived before', async () => {
  const { api, client } = mocked();
  for (const status of [502, 404, 429, 404]) api.delete('/api/v2/teams/1/').reply(status);
  expect((await client.request('DELETE', 'teams/1')).status).toBe(204);
  await expect(client.request('DELETE', 'teams/1')).rejects.toMatchObject({ status: 404 });
});

test('Retry-After is waited for while others go ahead, and an interrupt ends the wait', async () => {
  const controller = new AbortController();
  const { api, client } = mocked({ signal: controller.signal, concurrency: 1 });
  api.get('/api/v2/teams/').reply(429, {}, { 'retry-after': '100' }).get('/api/v2/me/').delay(50).reply(200, {});
  const waiting = failure(client.request('GET', 'teams'));
  await client.request('GET', 'me');
  controller.abort();
  expect(await waiting).toBeInstanceOf(InterruptedError);
});

test.each(['3600', new Date(Date.now() + 3_600_000).toUTCString()])('too long a wait is named', async (wait) => {
  const { api, client } = mocked();
  api.get('/api/v2/me/').reply(429, {}, { 'retry-after': wait });
  await expect(client.request('GET', 'me')).rejects.toThrow(/The server asks to wait 3\d{3} s/);
});

test('through a faulty proxy, every object is created exactly once', async () => {
  const teams = [];
  const server = await serve(({ method, url, body }) => {
    if (method === 'POST') teams.push(body.name);
    return method === 'POST' ? body : { results: teams.filter((name) => name === url.searchParams.get('name')) };
  });
  const proxy = await startFaultyProxy(server.url);
  later(proxy.close);
  const client = clientOf(proxy.url);
  const names = Array.from({ length: 200 }, (_, index) => `team ${index}`);
  const create = (name) => {
    const recover = async () => ((await client.page('teams', { name })).results.length ? { status: 201 } : undefined);
    return client.request('POST', 'teams', { body: { name }, recover });
  };
  await Promise.all(names.map(create));
  expect(teams.sort()).toEqual(names.sort());
  expect(new Set(proxy.requests.map(({ fate }) => fate))).toEqual(new Set(['passed', 'refused', 'lost']));
});
