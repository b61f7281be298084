import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { useCli } from '../support/cli.ts';

const cli = useCli();
const ZIP = Buffer.from([0x50, 0x4b, 3, 4, 0xff, 0xfe, 0, 1]);
const manifest = ZIP.toString('base64');
const POOLS = [
  { pool_id: 'a', support_level: 'Premium' },
  { pool_id: 'b', support_level: 'Self-Support' },
];
let writes: unknown[];

// The sandbox is an AWX, so a server that wants a subscription is played here. It also offers the manifest.
const server = createServer(async (request, response) => {
  const path = request.url.replace('/api/v2/', '');
  if (request.method !== 'GET') writes.push([path, await json(request).catch(() => undefined)]);
  const bodies = { '/api/': { current_version: '/api/v2/' }, 'config/subscriptions/': POOLS };
  if (path.endsWith('.zip')) response.writeHead(path === '/m.zip' ? 200 : 404).end(ZIP);
  else
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify(bodies[path] ?? { license_info: {} }));
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
afterAll(() => server.close());

function run(controller_license, flags = '') {
  writes = [];
  const account = { redhat_subscription_username: 'buyer', redhat_subscription_password: 'b-Passw0rd' };
  const vars = { aap_hostname: url, aap_token: 'some-token', controller_license, ...account };
  const roles = ['infra.aap_configuration.controller_license'];
  cli().write('files/m.zip', ZIP);
  cli().write('site.yml', JSON.stringify([{ hosts: 'localhost', gather_facts: false, vars, roles }]));
  return cli().run(`run site.yml ${flags}`);
}

test.each([
  ['a file', { manifest_file: 'm.zip' }, ['config/', { manifest }]],
  ['base64', { manifest_content: manifest }, ['config/', { manifest }]],
  ['an address', { manifest_url: `${url}/m.zip` }, ['config/', { manifest }]],
  ['an id', { subscription_id: 7 }, ['config/attach/', { subscription_id: '7' }]],
  ['a lookup', { use_lookup: true }, ['config/attach/', { pool_id: 'b' }]],
])('a subscription is installed from %s, unless the run is a check', async (_, wanted, last) => {
  expect([(await run(wanted, '--check')).code, writes]).toEqual([0, []]);
  expect([(await run(wanted)).code, writes.at(-1)]).toEqual([0, last]);
});

test.each([
  [{ force: true }, 'needs manifest_file'],
  [{ manifest_url: `${url}/gone.zip` }, 'controller_license.manifest_url'],
  [{ use_lookup: true, list_num: 3 }, 'has no subscription that fits'],
])('a licence that leads to no subscription fails the role: %#', async (wanted, message) => {
  const { code, stdout } = await run(wanted);
  expect([code === 0, stdout]).toEqual([false, expect.stringContaining(message)]);
});
