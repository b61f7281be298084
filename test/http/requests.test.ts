import nock from 'nock';
import { Numeral } from '../../src/base/values.ts';
import { ApiError, ConnectionError } from '../../src/http/index.ts';
import { NockDispatcher } from '../support/nock-dispatcher.ts';
import { clientOf, failure, HOST, INDEX, mocked } from './harness.ts';

describe('requests', () => {
  test("a query keeps users' text as text, repeats lists and sends false, 0 and null", async () => {
    const { api, client } = mocked();
    api.get(/teams/).reply(200, (uri) => ({ uri }));
    const query = { name: 'a&b=c #+é', or__id: [1, 2], on: false, n: 0, organization: null, skipped: undefined };
    const { body } = await client.request('GET', 'teams?search=x', { query });
    expect(body.uri).toBe(
      '/api/v2/teams/?search=x&name=a%26b%3Dc+%23%2B%C3%A9&or__id=1&or__id=2&on=false&n=0&organization=None',
    );
  });

  test('a body is JSON with numbers spelt as the user did', async () => {
    const { api, client } = mocked();
    api
      .post('/api/v2/teams/3/roles/', '{"version": 1.0}')
      .matchHeader('content-type', 'application/json')
      .matchHeader('authorization', 'Bearer given-token')
      .reply(204);
    const reply = await client.request('POST', 'teams/3/roles', { body: { version: new Numeral('1.0') } });
    expect(reply).toEqual({ status: 204, body: null });
  });

  test('text that was asked for stays text, even when it looks like JSON', async () => {
    const { api, client } = mocked();
    api.get('/api/v2/jobs/1/stdout/?format=txt').matchHeader('accept', '*/*').reply(200, '{"a": 1}');
    expect((await client.request('GET', 'jobs/1/stdout?format=txt')).body).toBe('{"a": 1}');
  });

  test.each(['teams', '/api/v2/teams/', '/awx/api/v2/teams/', `${HOST}/awx/api/v2/teams/`])(
    'behind a path prefix, %s gets the prefix once',
    async (path) => {
      nock(HOST).get('/awx/api/').reply(200, INDEX).get('/awx/api/v2/teams/').reply(200, { count: 0 });
      const client = clientOf('awx.test/awx/', { dispatcher: new NockDispatcher() });
      expect(client.host).toBe(`${HOST}/awx`);
      expect((await client.request('GET', path)).body).toEqual({ count: 0 });
    },
  );

  test.each(['https://other.test/api/v2/', '//other.test/api/v2/', '/\\other.test/', 'http://awx.test/api/v2/'])(
    'the link %s to another origin is refused',
    async (link) => {
      await expect(mocked().client.request('GET', link)).rejects.toThrow(/credentials go only to https:\/\/awx.test/);
    },
  );
});

describe('discovery', () => {
  test('sends no credentials, and concurrent requests share it', async () => {
    nock(HOST, { badheaders: ['authorization'] })
      .get('/api/')
      .reply(200, INDEX);
    const { api, client } = mocked({}, null);
    api.get('/api/v2/me/').times(3).reply(200, {});
    expect(await Promise.all([1, 2, 3].map(() => client.request('GET', 'me')))).toHaveLength(3);
  });

  test.each(['/api/controller/', 'api/controller', '/api/controller/v2/'])('the API prefix %s wins', async (prefix) => {
    const { api, client } = mocked({ api_prefix: prefix }, null);
    api.get('/api/').reply(404).get('/api/controller/v2/me/').reply(200, {});
    expect((await client.request('GET', 'me')).status).toBe(200);
  });

  test('names a server that is something else, and asks again next time', async () => {
    const { api, client } = mocked({}, { hello: 'world' });
    await expect(client.request('GET', 'me')).rejects.toThrow(/is not the API of AWX, Tower or AAP. Check the host/);
    api.get('/api/').reply(200, INDEX).get('/api/v2/me/').reply(200, {});
    expect((await client.request('GET', 'me')).status).toBe(200);
  });
});

describe('errors', () => {
  test.each([
    [
      400,
      { name: ['Too long.', 'Taken.'], organization: ['Required'] },
      'name: Too long. Taken. organization: Required.',
    ],
    [400, { __all__: ['Exists.'] }, 'Exists.'],
    [400, { inputs: { ssh_key_data: ['Bad key.'] } }, 'inputs.ssh_key_data: Bad key.'],
    [400, { hosts: [{}, { name: ['Blank.'] }] }, 'hosts[1].name: Blank.'],
    [400, ['One.', 'Two.'], 'One. Two.'],
    [400, { msg: 'No id' }, 'No id.'],
    [403, { detail: 'Not allowed.' }, 'Not allowed.'],
    [
      409,
      { error: 'Busy.', active_jobs: [{ type: 'job', id: 7 }] },
      'it is in use by running jobs (job 7). Wait for them to end, or cancel them.',
    ],
    [500, '<html><title>Server\n Error</title>', `an HTML page ("Server Error") came instead of the API's JSON.`],
  ])('HTTP %d with %j is one message', async (status, body, message) => {
    const { api, client } = mocked();
    api.post('/api/v2/teams/').reply(status, body);
    const error = await failure(client.request('POST', 'teams', { body: {} }));
    expect(error).toBeInstanceOf(ApiError);
    expect(error).toMatchObject({ method: 'POST', url: `${HOST}/api/v2/teams/`, status, body });
    expect(error.message).toBe(`POST ${HOST}/api/v2/teams/ failed with HTTP ${status}: ${message}`);
  });

  test('a login page in place of the API is named', async () => {
    const { api, client } = mocked();
    api.get('/api/v2/me/').reply(200, '<!doctype html><title>Sign in</title>', { 'content-type': 'text/html' });
    const error = await failure(client.request('GET', 'me'));
    expect(error).toBeInstanceOf(ConnectionError);
    expect(error.message).toMatch(/an HTML page \("Sign in"\) came instead of the API's JSON. Check the host/);
  });

  test('a secret that the server echoes is in neither the error nor the log', async () => {
    const lines = [];
    const { api, client } = mocked({ log: (line) => lines.push(line) });
    api.get(/teams/).reply(400, { detail: `${'x'.repeat(1994)}given-token` });
    const error = await failure(client.request('GET', 'teams', { query: { name: 'given-token' } }));
    expect(JSON.stringify([error.message, error, lines])).not.toContain('given');
    expect(lines[1]).toMatch(/^GET https:\/\/awx.test\/api\/v2\/teams\/\?name=\*+ 400 \d+ ms$/);
  });
});
