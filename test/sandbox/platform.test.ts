import { startSandbox } from '../../src/sandbox/index.ts';

let sandbox;
afterEach(() => sandbox.close());

async function api(path, method = 'GET', body = undefined, authorization = `Basic ${btoa('admin:password')}`) {
  const headers = { authorization, 'content-type': 'application/json' };
  const reply = await fetch(`${sandbox.url}/api/${path}`, { method, headers, body: body && JSON.stringify(body) });
  const text = await reply.text();
  return { status: reply.status, body: /^[[{]/.test(text) ? JSON.parse(text) : text };
}

test('the index lists the services, and one token is good for all', async () => {
  sandbox = await startSandbox({ platform: true });
  expect((await api('')).body.apis).toMatchObject({ gateway: '/api/gateway/', controller: '/api/controller/' });
  const { token } = (await api('gateway/v1/tokens/', 'POST', {})).body;
  for (const root of ['gateway/v1', 'controller/v2'])
    expect((await api(`${root}/me/`, 'GET', undefined, `Bearer ${token}`)).body.results).toMatchObject([
      { username: 'admin' },
    ]);
  expect((await api('controller/v2/tokens/')).status).toBe(404);
  expect((await api('v2/me/')).status).toBe(404);
});

test('a shared object has another id and the same ansible_id at the controller', async () => {
  sandbox = await startSandbox({ platform: true });
  const made = (await api('gateway/v1/organizations/', 'POST', { name: 'Acme' })).body;
  const { ansible_id } = made.summary_fields.resource;
  const copies = async () =>
    (await api(`controller/v2/organizations/?resource__ansible_id=${ansible_id}`)).body.results;
  expect([made.id, await copies()]).toMatchObject([
    1002,
    [{ id: 2, name: 'Acme', url: '/api/controller/v2/organizations/2/' }],
  ]);
  await api(`gateway/v1/organizations/${made.id}/`, 'DELETE');
  expect(await copies()).toEqual([]);
});
