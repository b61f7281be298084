import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '../../src/index.ts';
import { usePull } from './harness.ts';

const { cli, given, patch, read } = usePull();
const FILE = 'controller_organizations:\n  - name: Acme  # ours\n';

async function drifted(options = {}) {
  await given(FILE);
  await patch('organizations', 'Acme', { description: 'New' });
  const { url: host, username, password } = cli().sandbox;
  return connect({ host, username, password, cwd: cli().dir, env: {}, ...options });
}

test('pull edits the files, and tells what it did', async () => {
  const tower = await drifted();
  const { changed, files, changes } = await tower.pull('config', { only: 'organization/Acme' });
  await tower.close();
  expect([changed, files]).toEqual([true, [join(cli().dir, 'config/acme.yml')]]);
  expect(changes).toMatchObject([{ action: 'update', fields: [{ path: 'description', after: 'New' }] }]);
  expect(read()).toBe(`${FILE}    description: New\n`);
});

test('a connection in check mode edits no file', async () => {
  const tower = await drifted({ check: true });
  expect((await tower.pull('config', { organization: 'Acme' })).diff).toContain('+    description: New');
  await tower.close();
  expect(read()).toBe(FILE);
});

test('a file that cannot be edited is an error that carries the report', async () => {
  const tower = await drifted();
  chmodSync(join(cli().dir, 'config/acme.yml'), 0o400);
  await expect(tower.pull('config', { organization: 'Acme' })).rejects.toMatchObject({
    message: expect.stringContaining('read-only'),
    result: { changed: false, refused: [{}] },
  });
  await tower.close();
});

test('pull and the questions refuse a misspelt option', async () => {
  const tower = await drifted();
  await expect(tower.pull('config', { chek: true })).rejects.toThrow('Did you mean');
  await expect(tower.pull({})).rejects.toThrow('Give the paths');
  await expect(tower.unused({ organisation: 'Acme' })).rejects.toThrow('Did you mean');
  expect((await tower.who_can('admin', 'organization', 'Acme')).users).toHaveLength(1);
  expect((await tower.uses('organization', 'Acme')).object.name).toBe('Acme');
  await tower.close();
  expect(read()).toBe(FILE);
});
