import { env } from '../../src/base/references.ts';
import { type Harness, openHarness } from '../support/harness.ts';

let h: Harness;
beforeEach(async () => {
  h = await openHarness({}, { env: { PIN: '4711-secret' } });
});
afterEach(() => h.close());

const inDefault = { organization: 'Default' };
const template = { name: 'Demo Job Template' };

describe('credential', () => {
  const machine = { name: 'C', credential_type: 'Machine', ...inDefault };

  test("a custom type's secret field is hidden in the diff", async () => {
    await h.api('credential_types/', 'POST', {
      name: 'Door',
      kind: 'cloud',
      inputs: {
        fields: [
          { id: 'pin', label: 'Pin', secret: true },
          { id: 'door', label: 'Door' },
        ],
      },
    });
    const { changes } = await h.run('credential', {
      ...machine,
      credential_type: 'Door',
      inputs: { pin: '12', door: 'front' },
    });
    expect(changes[0].fields.slice(-2)).toEqual([
      { path: 'inputs.pin', after: '********' },
      { path: 'inputs.door', after: 'front' },
    ]);
  });

  test("a superuser's own is found again, though the server records no owner for it", async () => {
    const changed = [];
    for (const state of ['present', 'present', 'absent']) {
      changed.push(
        (await h.run('credential', { name: 'C', credential_type: 'Machine', user: 'admin', state })).changed,
      );
    }
    expect(changed).toEqual([true, false, true]);
  });

  test('a misspelt input fails a check run too', async () => {
    await expect(h.run('credential', { ...machine, inputs: { usrname: 'a' } }, { check: true })).rejects.toThrow(
      'Did you mean "username"?',
    );
  });

  test('with update_secrets off, a reference is needed only to create it', async () => {
    const args = (name) => ({ ...machine, inputs: { password: env(name) }, update_secrets: false });
    await expect(h.run('credential', args('UNSET'), { check: true })).rejects.toThrow('UNSET is not set');
    expect((await h.run('credential', args('PIN'))).changes[0].fields.at(-1)).toEqual({
      path: 'inputs.password',
      after: '!env PIN',
    });
    expect((await h.run('credential', args('UNSET'))).changed).toBe(false);
  });
});

describe('project', () => {
  const project = { name: 'P', scm_type: 'git', scm_url: 'https://git.invalid/p', ...inDefault };

  test('waits for its sync, also for one that an earlier run left running', async () => {
    const { id } = await h.run('project', { ...project, wait: false });
    expect((await h.run('project', project)).changed).toBe(false);
    expect((await h.api(`projects/${id}/`)).status).toBe('successful');
  });

  test('tries a failed sync again, and fails again', async () => {
    for (const _ of [1, 2])
      await expect(h.run('project', { ...project, scm_branch: 'no-such' })).rejects.toThrow('failed');
    expect((await h.api('project_updates/?name=P')).count).toBe(2);
  });

  test('update_project syncs, and the same revision is no change', async () => {
    await h.run('project', project);
    expect((await h.run('project', { ...project, update_project: true })).changed).toBe(false);
    expect((await h.api('project_updates/?name=P')).count).toBe(2);
  });
});

describe('job_template', () => {
  test('a check run foresees two credentials of one type, and a missing inventory', async () => {
    const vaults = ['a', 'b'].map((vault_id) => ({ name: vault_id, credential_type: 'Vault', inputs: { vault_id } }));
    for (const args of [{ name: 'Other', credential_type: 'Machine' }, ...vaults])
      await h.run('credential', { ...args, ...inDefault });
    const check = (args) => h.run('job_template', { ...template, ...args }, { check: true });
    await expect(check({ credentials: ['Demo Credential', 'Other'] })).rejects.toThrow('are of one type');
    expect((await check({ credentials: ['Other', 'a', 'b'] })).changed).toBe(true);
    await expect(check({ name: 'T', project: 'Demo Project', playbook: 'hello_world.yml' })).rejects.toThrow(
      'inventory: is needed',
    );
  });

  test('swaps a credential for another of its kind', async () => {
    await h.run('credential', { name: 'Other', credential_type: 'Machine', ...inDefault });
    const { changes } = await h.run('job_template', { ...template, credential: 'Other' });
    expect(changes.flatMap(({ fields }) => fields)).toEqual([
      { path: 'credentials', before: 'Demo Credential' },
      { path: 'credentials', after: 'Other' },
    ]);
  });

  test("hides a survey's password default, and {} removes the survey once", async () => {
    const spec = [{ variable: 'pin', question_name: 'Pin', type: 'password', required: false, default: 'xyz' }];
    expect(JSON.stringify(await h.run('job_template', { ...template, survey_spec: { spec } }))).not.toContain('xyz');
    const remove = async () => (await h.run('job_template', { ...template, survey_spec: {} })).changed;
    expect([await remove(), await remove()]).toEqual([true, false]);
  });

  test('refuses a project of another organization, and says what a new one lacks', async () => {
    await h.run('organization', { name: 'Other' });
    const args = { name: 'T', organization: 'Other', project: 'Demo Project' };
    await expect(h.run('job_template', args, { check: true })).rejects.toThrow('playbook: is needed to create');
    await expect(h.run('job_template', { ...args, playbook: 'hello_world.yml' })).rejects.toThrow(
      'not in the organization "Other"',
    );
  });
});

test('a port in a host name becomes a variable, once', async () => {
  const run = () => h.run('host', { name: 'web:2222', inventory: 'Demo Inventory', variables: { a: 1 } });
  const { id } = await run();
  expect(await h.api(`hosts/${id}/variable_data/`)).toEqual({ a: 1, ansible_ssh_port: 2222 });
  expect((await run()).changed).toBe(false);
});

test('an inventory can be made again right after it was deleted', async () => {
  const results = [];
  for (const state of ['present', 'absent', 'present'])
    results.push(await h.run('inventory', { name: 'I', ...inDefault, state }));
  expect(results[2].changed && results[2].id).toBeGreaterThan(results[0].id);
});

describe('role', () => {
  const grant = { user: 'ann', role: 'execute', job_templates: [template.name] };
  beforeEach(() => h.run('user', { username: 'ann', password: 'a-Passw0rd' }));

  test('is granted and revoked once, and offers both ends as outputs', async () => {
    const outputs = { who: ['SOURCE', 'username'], what: ['TARGET', 'summary_fields', 'project', 'name'] } as const;
    expect((await h.run('role', grant, { outputs })).outputs).toEqual({ who: 'ann', what: 'Demo Project' });
    const changed = [];
    for (const state of ['present', 'absent', 'absent'])
      changed.push((await h.run('role', { ...grant, state })).changed);
    expect(changed).toEqual([false, true, false]);
  });

  test('on something that is gone is already revoked', async () => {
    expect((await h.run('role', { ...grant, job_templates: ['Gone'], state: 'absent' })).changed).toBe(false);
  });

  test('that the resource lacks is refused with those it has', async () => {
    await expect(h.run('role', { ...grant, role: 'use' })).rejects.toThrow('only admin, read, execute');
  });
});
