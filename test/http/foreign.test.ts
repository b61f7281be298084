import { ApiError, ConnectionError, deleteAt } from '../../src/http/index.ts';
import { failure, INDEX, LOGIN, mocked } from './harness.ts';

const MARK = { 'x-api-total-time': '0.010s' };
const PAGE = '<h1>Not Found</h1>';

function marking(options = {}, index: object = INDEX) {
  const made = mocked(options, null);
  made.api.get('/api/').reply(200, index, MARK);
  return made;
}

test("an HTML 404 is the server's only if it has the server's headers", async () => {
  const { api, client } = marking();
  api.get('/api/v2/nothing/').reply(404, PAGE, MARK).get('/api/v2/teams/').times(7).reply(404, PAGE);
  expect(await failure(client.request('GET', 'nothing'))).toBeInstanceOf(ApiError);
  expect(await failure(client.request('GET', 'teams'))).toBeInstanceOf(ConnectionError);
});

test('a service that never sends such headers is believed without them', async () => {
  const { api, client } = marking({}, { apis: { controller: '/api/controller/', eda: '/api/eda/' } });
  api.delete('/api/eda/v1/projects/1/').reply(204);
  expect((await client.request('DELETE', 'eda:projects/1')).status).toBe(204);
});

const PLATFORM = { apis: { controller: '/api/controller/', gateway: '/api/gateway/' } };

test("Django's page for an endpoint that the gateway lacks is the gateway's, although it has no such headers", async () => {
  const { api, client } = marking({}, PLATFORM);
  api
    .get('/api/gateway/v1/routes/')
    .reply(200, { results: [] }, MARK)
    .get('/api/gateway/v1/routes/')
    .times(7)
    .reply(404, PAGE);
  api
    .get('/api/gateway/v1/service_types/')
    .reply(404, `${PAGE}<p>The requested resource was not found on this server.</p>`);
  await client.request('GET', 'gateway:routes');
  expect(await failure(client.request('GET', 'gateway:service_types'))).toBeInstanceOf(ApiError);
  expect(await failure(client.request('GET', 'gateway:routes'))).toBeInstanceOf(ConnectionError);
});

test('behind a gateway, a read on which the controller fails is tried again, and a write is not', async () => {
  const { api, client } = marking({}, PLATFORM);
  const path = '/api/controller/v2/hosts/';
  api.get(path).reply(500).get(path).reply(200, { count: 0 }, MARK).post(path).reply(500);
  expect((await client.request('GET', 'hosts')).body).toEqual({ count: 0 });
  expect(await failure(client.request('POST', 'hosts', { body: {} }))).toMatchObject({ status: 500 });
});

test('a proxy that hides the tokens leads to basic auth', async () => {
  const { api, client } = marking(LOGIN);
  api.post('/api/v2/tokens/').reply(404, PAGE).get('/api/v2/me/').reply(200, { id: 1 }, MARK);
  expect((await client.request('GET', 'me')).body).toEqual({ id: 1 });
});

describe('where a proxy removes the headers', () => {
  test('an HTML 404 still does not show that an object is gone', async () => {
    const { api, client } = mocked();
    const path = '/api/v2/teams/1/';
    api.delete(path).reply(502).delete(path).reply(404, PAGE);
    await expect(client.request('DELETE', path)).rejects.toThrow('may have been carried out');
    api.delete(path).reply(404, PAGE).get(path).reply(404, PAGE);
    await expect(deleteAt(client.request.bind(client), path)).rejects.toThrow(/^DELETE .* HTTP 404/);
  });

  test('an empty 200 is believed only where AWX gives one', async () => {
    const { api, client } = mocked();
    api.post('/api/v2/job_templates/1/survey_spec/').reply(200).post('/api/v2/job_templates/1/launch/').reply(200);
    expect((await client.request('POST', 'job_templates/1/survey_spec')).status).toBe(200);
    await expect(client.request('POST', 'job_templates/1/launch')).rejects.toThrow("is not the server's own");
  });
});
