import { InterruptedError } from '../../src/base/errors.ts';
import { Secrets } from '../../src/base/secrets.ts';
import { BASIC, clientOf, failure, LOGIN, mocked, serve } from './harness.ts';

const as = (interceptor, authorization) => interceptor.matchHeader('authorization', authorization);
const makesToken = (api, id) => as(api.post('/api/v2/tokens/'), BASIC).reply(201, { id, token: `made-${id}` });
const revokes = (api, id) => as(api.delete(`/api/v2/tokens/${id}/`), `Bearer made-${id}`).reply(204);
const thrice = (client) => Promise.all([1, 2, 3].map(() => client.request('GET', 'me')));

test('a run makes one token, hides it, and revokes it once', async () => {
  const secrets = new Secrets();
  const { api, client } = mocked({ ...LOGIN, secrets });
  makesToken(api, 5);
  as(api.get('/api/v2/me/'), 'Bearer made-5').times(3).reply(200, {});
  revokes(api, 5);
  await thrice(client);
  await Promise.all([client.close(), client.close()]);
  expect(secrets.redact(`made-5 ${LOGIN.password} ${BASIC}`)).toBe('******** ******** Basic ********');
  await expect(client.request('GET', 'me')).rejects.toThrow(/has been closed/);
});

test('the first few requests can use basic auth', async () => {
  const { api, client } = mocked({ ...LOGIN, basicRequests: 2 });
  as(api.get('/api/v2/me/'), BASIC).twice().reply(200, {});
  makesToken(api, 5);
  as(api.get('/api/v2/me/'), 'Bearer made-5').reply(200, {});
  revokes(api, 5);
  expect(await thrice(client)).toHaveLength(3);
});

test.each([403, 404])('basic auth serves where making a token gives %d', async (status) => {
  const { api, client } = mocked(LOGIN);
  api.post('/api/v2/tokens/').reply(status, { detail: 'No.' });
  as(api.get('/api/v2/me/'), BASIC).times(3).reply(200, {});
  expect(await thrice(client)).toHaveLength(3);
});

test('a wrong password is named, and tried only once', async () => {
  const { api, client } = mocked(LOGIN);
  api.post('/api/v2/tokens/').reply(401, { detail: 'Invalid.' });
  await expect(thrice(client)).rejects.toThrow(/HTTP 401. The username or password is wrong for "alice"/);
  await expect(thrice(client)).rejects.toMatchObject({ status: 401 });
});

test.each([
  [{}, /The token was refused: it is wrong, has expired/],
  [{ oauth_token: undefined }, /No credentials are set/],
  [{ oauth_token: undefined, username: 'alice' }, /No password is set/],
])('a 401 with %j says what to mend', async (options, message) => {
  const { api, client } = mocked(options);
  api.get('/api/v2/me/').reply(401, {});
  await expect(client.request('GET', 'me')).rejects.toThrow(message);
});

test("the run's token is replaced once when it expires", async () => {
  const { api, client } = mocked(LOGIN);
  makesToken(api, 5);
  as(api.get('/api/v2/me/'), 'Bearer made-5').times(3).reply(401, {});
  makesToken(api, 6);
  as(api.get('/api/v2/me/'), 'Bearer made-6').times(3).reply(200, {});
  revokes(api, 6);
  expect(await thrice(client)).toHaveLength(3);
});

test('a token whose reply was lost does not stay behind', async () => {
  const { api, client } = mocked(LOGIN);
  let description = '';
  const remember = (body) => {
    description = body.description;
    return true;
  };
  api.post('/api/v2/tokens/', remember).reply(504);
  api.get(/tokens\/\?description=/).reply(200, () => ({ results: [{ id: 4, description }, { id: 1 }] }));
  as(api.delete('/api/v2/tokens/4/'), BASIC).reply(204);
  makesToken(api, 5).get('/api/v2/me/').reply(200, {});
  revokes(api, 5);
  expect((await client.request('GET', 'me')).status).toBe(200);
});

test('a token that cannot be revoked is a warning', async () => {
  const warnings = [];
  const { api, client } = mocked({ ...LOGIN, warn: (message) => warnings.push(message) });
  makesToken(api, 5).get('/api/v2/me/').reply(200, {}).delete('/api/v2/tokens/5/').reply(500);
  await client.request('GET', 'me');
  await client.close();
  expect(warnings).toEqual([expect.stringMatching(/token \(id 5\) may not have been revoked/)]);
});

test('an interrupt drops reads and queued writes, lets a sent write finish, and the token is revoked', async () => {
  const controller = new AbortController();
  let arrived = 0;
  const aborted = new Promise((resolve) => controller.signal.addEventListener('abort', resolve));
  const server = await serve(async ({ method, url }) => {
    if (url.pathname.includes('tokens')) return { id: 5, token: 'made-5' };
    if (++arrived === 2) controller.abort();
    await aborted;
    return method === 'POST' ? { id: 9 } : undefined;
  });
  const client = clientOf(server.url, { ...LOGIN, signal: controller.signal, concurrency: 2 });
  const sent = client.request('POST', 'teams', { body: {} });
  const dropped = [failure(client.request('GET', 'me')), failure(client.request('POST', 'hosts', { body: {} }))];
  expect((await sent).body).toEqual({ id: 9 });
  for (const error of await Promise.all([...dropped, failure(client.request('GET', 'me'))])) {
    expect(error).toBeInstanceOf(InterruptedError);
  }
  await client.close();
  expect(server.requests.slice(3)).toEqual(['DELETE /api/v2/tokens/5/']);
});
