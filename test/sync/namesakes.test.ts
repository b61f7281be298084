import { startCli, useCli } from '../support/cli.ts';
import { linesOf, smallEstate, useSync } from './harness.ts';

const OTHER = {
  controller_organizations: [{ name: 'Other' }],
  controller_inventories: [{ name: 'Acme servers', organization: 'Other' }],
};
const template = (more) => ({
  controller_templates: [{ name: 'Acme deploy', project: 'Acme playbooks', playbook: 'hello_world.yml', ...more }],
});

describe('a reference', () => {
  const sync = useSync();
  beforeEach(async () => {
    await sync.apply(smallEstate());
    await sync.apply(OTHER);
  });
  const rename = { controller_inventories: [{ name: 'Acme servers', organization: 'Acme', new_name: 'Fleet' }] };

  test('does not move to a namesake when its object has been renamed', async () => {
    await sync.apply(rename);
    await expect(sync.plan(template({ inventory: 'Acme servers' }))).rejects.toThrow(
      'would move it from the inventory "Fleet" in Acme, which may have had that name, to the inventory "Acme servers" in Other',
    );
  });

  test('does not move to a namesake when the same plan renames its object', async () => {
    await expect(sync.plan({ ...rename, ...template({ inventory: 'Acme servers' }) })).rejects.toThrow('would move it');
  });

  test('moves to a namesake that the file spells out, and the plan tells the two apart', async () => {
    const { changes } = await sync.plan(template({ inventory: { name: 'Acme servers', organization: 'Other' } }));
    expect(changes[0].fields[0].note).toBe(
      'from inventory "Acme servers" in Acme to inventory "Acme servers" in Other',
    );
  });

  test('to a credential gives way to a namesake, and the plan says where each is', async () => {
    const other = { name: 'Acme login', organization: 'Other' };
    await sync.apply({
      controller_credentials: [{ ...other, credential_type: 'Machine' }],
      ...template({ credentials: [other] }),
    });
    const { changes } = await sync.plan(template({ credentials: [{ ...other, organization: 'Acme' }] }));
    expect(changes.map(({ action, fields }) => [action, fields[0].note])).toEqual([
      ['disassociate', 'in Other'],
      ['associate', undefined],
    ]);
  });

  test('moves to another organization by a name that its object never had', async () => {
    const report = await sync.apply(template({ inventory: 'Demo Inventory' }));
    expect(linesOf(report)).toEqual(['update job_template Acme deploy inventory']);
    expect(report.changes[0].fields[0].note).toBe('in Default');
  });
});

describe("an organization's dump", () => {
  const cli = useCli();
  const apply = (variables) => cli().run(['apply', '--yes', cli().write('in.json', JSON.stringify(variables))]);
  beforeEach(() => apply(smallEstate()));

  test('stays the same when another organization reuses its names', async () => {
    const before = (await cli().run('dump --organization Acme')).stdout;
    const twin = JSON.parse(JSON.stringify(smallEstate('Acme')).replaceAll('"Acme"', '"Other"'));
    const { controller_organizations, controller_inventories, controller_credentials, controller_teams } = twin;
    await apply({ controller_organizations, controller_inventories, controller_credentials, controller_teams });
    expect((await cli().run('dump --organization Acme')).stdout).toBe(before);
    const fresh = await startCli();
    const { code } = await fresh.run(['plan', fresh.write('dump.yml', before)], { env: secretsFor(before) });
    await fresh.close();
    expect(code).toBe(0);
  });

  test('by its admin plans clean, although a template holds a credential that the admin cannot see', async () => {
    await apply({
      controller_credentials: [{ name: 'Hidden', organization: 'Default', credential_type: 'Vault', inputs: VAULT }],
      ...template({ credentials: ['Acme login', 'Hidden'] }),
      controller_user_accounts: [{ user: 'boss', password: 'boss-Passw0rd' }],
      controller_roles: [{ user: 'boss', organization: 'Acme', role: 'admin' }],
    });
    const env = { CONTROLLER_USERNAME: 'boss', CONTROLLER_PASSWORD: 'boss-Passw0rd' };
    const dump = await cli().run('dump --organization Acme', { env });
    expect(dump.stderr).toContain('leaves out whatever this login, which is no superuser, cannot see');
    expect(dump.stdout).toContain('Hidden');
    const plan = await cli().run(['plan', '--detailed-exitcode', cli().write('dump.yml', dump.stdout)], { env });
    expect([plan.code, plan.stdout]).toEqual([0, expect.stringContaining('No changes')]);
  });
});

const VAULT = { vault_password: 'some-vault-secret' };

function secretsFor(dump: string) {
  return Object.fromEntries([...dump.matchAll(/!env (\w+)/g)].map(([, name]) => [name, 'some-Passw0rd']));
}
