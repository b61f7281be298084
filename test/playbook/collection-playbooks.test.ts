import { usePlaybooks } from './harness.ts';

const { cli, write, pass } = usePlaybooks();

test("a collection's playbook is run and imported by its full name", async () => {
  write({
    '.ansible/collections/ansible_collections/acme/site/playbooks/web/deploy.yml':
      '- {hosts: localhost, tasks: [{debug: {msg: "{{ ansible_playbook_python }}"}}]}',
  });
  expect((await cli().run('run acme.site.web.deploy')).stdout).toContain('/usr/bin/python3');
  expect((await pass('- import_playbook: acme.site.web.deploy.yml')).said).toEqual(['/usr/bin/python3']);
  expect((await cli().run('run acme.site.other')).stderr).toContain('acme.site.other: cannot be read');
});

test('the playbooks of the configuration collections apply a folder', async () => {
  write({
    'configs/all.yml': 'aap_organizations: [{name: First}]',
    'configs/all.yml.template': 'aap_organizations: [{name: Sample}]',
    'other/all.yml': 'controller_organizations: [{name: Second}]',
  });
  expect((await cli().run('run infra.aap_configuration.configure_aap.yml')).code).toBe(0);
  await pass('- import_playbook: infra.controller_configuration.configure_controller', '', {
    env: { CONTROLLER_CONFIGS_DIR: 'other' },
  });
  const { said } = await pass(
    `- debug: {msg: "{{ query('controller_api', 'organizations') | map(attribute='name') | sort }}"}`,
  );
  expect(said).toEqual([['Default', 'First', 'Second']]);
});
