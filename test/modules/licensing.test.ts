import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { modules } from '../../modules/index.ts';
import { runnerOn } from '../support/harness.ts';

const FULL = { license_type: 'enterprise', subscription_name: 'Platform', instance_count: 100, trial: false };
const POOLS = [
  { pool_id: 'a', support_level: 'Premium', instance_count: 100 },
  { pool_id: 'b', support_level: 'Self-Support', instance_count: 10 },
];

let license_info: object;
let writes: unknown[];

// The sandbox is an AWX, so a server that wants a subscription is played here.
const server = createServer(async (request, response) => {
  const path = request.url.replace('/api/v2/', '');
  if (request.method !== 'GET') writes.push([request.method, path, await json(request).catch(() => undefined)]);
  const bodies = { '/api/': { current_version: '/api/v2/' }, 'config/subscriptions/': POOLS };
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(bodies[path] ?? { license_info }));
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
const runner = runnerOn({ url, username: 'admin', password: 'password' }, {}, { basicRequests: Infinity });

const folder = mkdtempSync(join(tmpdir(), 'towerkit-'));
const manifest = join(folder, 'manifest.zip');
const bytes = Buffer.from([0x50, 0x4b, 3, 4, 0xff, 0xfe, 0, 1]);
writeFileSync(manifest, bytes);

beforeEach(() => {
  [license_info, writes] = [{}, []];
});
afterAll(async () => {
  await runner.close();
  server.close();
  rmSync(folder, { recursive: true });
});

test('a manifest is sent whole, and not shown', async () => {
  const result = await runner.run(modules.license, { manifest });
  expect(writes).toEqual([['POST', 'config/', { manifest: bytes.toString('base64') }]]);
  expect(result.changes[0].fields).toEqual([{ path: 'manifest', after: '********' }]);
});

test.each([
  ['no licence', {}, {}, true],
  ['a trial', { ...FULL, trial: true }, {}, true],
  ['a trial from that pool', { ...FULL, trial: true, pool_id: 'a' }, {}, false],
  ['a full licence', FULL, {}, false],
  ['a full licence and force', FULL, { force: true }, true],
])('attaching a pool with %s', async (_, current, more, changed) => {
  license_info = current;
  for (const check of [true, false]) {
    expect((await runner.run(modules.license, { pool_id: 'a', ...more }, { check })).changed).toBe(changed);
  }
  expect(writes).toEqual(changed ? [['POST', 'config/attach/', { pool_id: 'a' }]] : []);
});

test('only a licence that is there is removed', async () => {
  expect((await runner.run(modules.license, { state: 'absent' })).changed).toBe(false);
  license_info = FULL;
  expect((await runner.run(modules.license, { state: 'absent' })).changed).toBe(true);
  expect(writes).toEqual([['DELETE', 'config/', undefined]]);
});

test('a missing manifest is named', async () => {
  await expect(runner.run(modules.license, { manifest: 'no-such.zip' })).rejects.toThrow('no-such.zip: cannot be read');
});

test.each([
  [{}, ['a', 'b']],
  [{ support_level: 'Self' }, ['b']],
  [{ instance_count: 10 }, ['b']],
])('subscriptions are filtered by %j', async (filters, pools) => {
  const result = await runner.run(modules.subscriptions, { username: 'buyer', password: 'hunter2', filters });
  expect(result).toMatchObject({ changed: false, subscriptions: pools.map((pool_id) => ({ pool_id })) });
  expect(JSON.stringify(result)).not.toContain('hunter2');
  expect(writes).toEqual([
    ['POST', 'config/subscriptions/', { subscriptions_username: 'buyer', subscriptions_password: 'hunter2' }],
  ]);
});

test('a subscription is attached by its id, once', async () => {
  await runner.run(modules.license, { subscription_id: 14283391 });
  license_info = { ...FULL, trial: true, subscription_id: '14283391' };
  expect((await runner.run(modules.license, { subscription_id: '14283391' })).changed).toBe(false);
  expect(writes).toEqual([['POST', 'config/attach/', { subscription_id: '14283391' }]]);
  await expect(runner.run(modules.license, { subscription_id: '1', pool_id: 'a' })).rejects.toThrow('combined');
});

test('subscriptions are listed for a service account', async () => {
  const result = await runner.run(modules.subscriptions, { client_id: 'robot', client_secret: 'hunter2' });
  expect(result.subscriptions).toEqual(POOLS);
  expect(JSON.stringify(result)).not.toContain('hunter2');
  expect(writes).toEqual([
    ['POST', 'config/subscriptions/', { subscriptions_client_id: 'robot', subscriptions_client_secret: 'hunter2' }],
  ]);
});

test.each([
  [{}, 'one of username, client_id is required'],
  [{ client_id: 'robot', password: 'hunter2' }, 'client_secret: is required with client_id'],
  [{ username: 'buyer' }, 'one of password, client_secret is required'],
  [{ username: 'buyer', client_id: 'robot' }, 'cannot be combined'],
])('the login %j is refused', async (login, message) => {
  await expect(runner.run(modules.subscriptions, login)).rejects.toThrow(message);
  expect(writes).toEqual([]);
});
