import { useCli } from '../support/cli.ts';

const cli = useCli();
const team = (name: string) => [{ name, organization: 'Default' }];
const VARS = {
  aap_token: "{{ lookup('env', 'NO_SUCH_TOKEN') }}",
  _lab_credentials: [{ name: 'Shared' }],
  aap_teams_all: team('Ops'),
  aap_teams_dev: team('Testers'),
  aap_teams_old: team('Forgotten'),
  aap_teams: '{{ aap_teams_all + aap_teams_dev }}',
};

test.each([
  ['plan vars.yml', 'vars.yml', VARS],
  ['run site.yml', 'site.yml', [{ hosts: 'localhost', vars: VARS, roles: ['infra.aap_configuration.dispatch'] }]],
])('%s warns of a list that nothing uses, and not of parts, helpers or the token', async (command, file, content) => {
  cli().write(file, JSON.stringify(content, null, 1));
  const { code, stderr } = await cli().run(command);
  expect([code, stderr.match(/\w+(?=: is not a list)/g)]).toEqual([0, ['aap_teams_old']]);
});

test('a list that set_fact has joined to another is not said to be left out', async () => {
  const { aap_teams_all, aap_teams_old } = VARS;
  const vars = { aap_teams_all, aap_teams_old, hub_namespaces_all: [{ name: 'acme' }] };
  const set_fact = {
    aap_teams: '{{ aap_teams_all }}',
    hub_namespaces: "{{ lookup('vars', 'hub_namespaces' ~ '_all') }}",
  };
  const roles = ['infra.aap_configuration.dispatch'];
  cli().write('site.yml', JSON.stringify([{ hosts: 'localhost', vars, pre_tasks: [{ set_fact }], roles }], null, 1));
  const { code, stdout, stderr } = await cli().run('run site.yml');
  expect([code, stderr.match(/\w+(?=: is not a list)/g)]).toEqual([0, ['aap_teams_old']]);
  expect(stdout + stderr).toContain('Not applied: 1 list (hub_namespaces).');
});
