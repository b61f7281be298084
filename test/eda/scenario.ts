// What must hold on any EDA server, whether simulated or real, alone or behind a gateway.
import { parseData } from '../../src/base/yaml.ts';
import type { Cli } from '../support/cli.ts';

/** One of every kind. Each name is also the start of another's, or differs from it only in case. */
export function estateOf(repository: string, organization = 'Default') {
  const kept = { organization, update_secrets: false };
  const fields = [
    { id: 'user', label: 'User' },
    { id: 'word', label: 'Word', secret: true },
  ];
  const injectors = { extra_vars: { queue_user: '{  { user }}', queue_word: '{  { word }}' } };
  const rules = { organization, project: 'tk rules', decision_environment: 'tk image' };
  return {
    eda_rulebook_activations: [
      { name: 'tk react too', ...rules, rulebook: 'hello.yml', enabled: false, awx_token: 'tk jobs' },
      {
        name: 'tk react',
        ...rules,
        rulebook: 'alerts.yml',
        extra_vars: { level: 2, tags: ['a', 'no'] },
        eda_credentials: ['tk login'],
        event_streams: [{ event_stream: 'tk alerts', source_index: 1 }],
        restart_policy: 'never',
      },
    ],
    eda_credential_types: [{ name: 'tk queue', inputs: { fields }, injectors }],
    eda_credentials: [
      { name: 'tk login 2', ...kept, credential_type: 'Source Control', inputs: { username: 'git' } },
      { name: 'TK LOGIN', ...kept, credential_type: 'Token Event Stream', inputs: { token: 'made-up-token' } },
      { name: 'tk login', ...kept, credential_type: 'tk queue', inputs: { user: 'me', word: 'made-up-word' } },
    ],
    eda_controller_tokens: [{ name: 'tk jobs', token: 'made-up-controller-token' }],
    eda_projects: [{ name: 'tk rules', organization, scm_url: repository, credential: 'tk login 2' }],
    eda_decision_environments: [{ name: 'tk image', organization, image_url: 'registry.example.org/rules:1' }],
    eda_event_streams: [{ name: 'tk alerts', organization, credential_name: 'TK LOGIN', forward_events: true }],
  };
}

/** Runs a command on variables, and gives its JSON. It fails the test unless the command ends with `code`. */
export async function sync(cli: Cli, command: string, variables: object, code = 0) {
  const file = cli.write('eda.yml', JSON.stringify(variables));
  const result = await cli.run([
    ...command.split(' '),
    file,
    '--json',
    ...(command.startsWith('apply') ? ['--yes'] : []),
  ]);
  expect({ code: result.code, output: result.code === code || result.stdout + result.stderr }).toEqual({
    code,
    output: true,
  });
  return result.json;
}

export const linesOf = ({ changes }): string[] =>
  changes.map(({ action, name, fields }) =>
    [action, name, ...(action === 'update' ? fields.map(({ path, after }) => `${path}=${after}`) : [])].join(' '),
  );

/** The secrets that a dump of the estate asks for. */
export const SECRETS = {
  EDA_CREDENTIAL_TK_LOGIN_TOKEN: 'made-up-token',
  EDA_CREDENTIAL_TK_LOGIN_WORD: 'made-up-word',
  EDA_CONTROLLER_TOKEN_TK_JOBS_TOKEN: 'made-up-controller-token',
};

/** Creates the estate, changes it, dumps and pulls it, undoes the change and deletes it. The server must have nothing else in Default. */
export async function expectLifeCycle(cli: Cli, repository: string) {
  const estate = estateOf(repository);
  const planned = linesOf(await sync(cli, 'plan', estate)).sort();
  expect(planned).toHaveLength(10);
  expect(linesOf(await sync(cli, 'apply', estate)).sort()).toEqual(planned);
  expect(linesOf(await sync(cli, 'apply', estate))).toEqual([]);

  const info = await cli.run(['eda_rulebook_activation_info', '--name', 'tk react', '--json']);
  expect(info.json.activations).toMatchObject([
    { is_enabled: true, rulebook_name: 'alerts.yml', event_streams: [{ name: 'tk alerts', test_mode: false }] },
  ]);
  expect(parseData(info.json.activations[0].source_mappings)).toMatchObject([{ source_name: '__SOURCE_2' }]);

  const { stdout: first } = await cli.run('dump');
  estate.eda_credentials[2].inputs.user = 'you';
  estate.eda_event_streams[0].forward_events = false;
  estate.eda_decision_environments[0].image_url = 'registry.example.org/rules:2';
  Object.assign(estate.eda_projects[0], { scm_branch: 'next' });
  Object.assign(estate.eda_rulebook_activations[1], { enabled: false });
  const applied = linesOf(await sync(cli, 'apply --undo-file undo.yml', estate));
  // An older server does not import a new branch until it is asked to.
  expect(applied.filter((line) => line !== 'run tk rules').sort()).toEqual([
    'update tk alerts forward_events=false',
    'update tk image image_url=registry.example.org/rules:2',
    'update tk login inputs.user=you',
    'update tk react is_enabled=false',
    'update tk rules scm_branch=next',
  ]);
  const { changes } = await sync(cli, 'plan --exact --organization Default', estate);
  expect(changes.filter(({ type }) => type.startsWith('eda_'))).toEqual([]);

  const { stdout: dump } = await cli.run('dump');
  expect(dump).not.toContain('made-up');
  expect(dump).toMatch(/^ {4}extra_vars:\n {6}level: 2\n {6}tags:[^:]*\n {4}\w/m);
  const replanned = await cli.run(['plan', cli.write('dump.yml', dump), '--json']);
  expect([replanned.stderr, replanned.json.changes]).toEqual([expect.not.stringContaining('rror'), []]);

  const pulled = cli.write('pulled.yml', first);
  expect(await cli.run(['pull', pulled])).toMatchObject({ code: 0 });
  expect((await cli.run(['plan', '--exact', '--json', pulled])).json.changes).toEqual([]);
  expect(await cli.run('apply undo.yml --yes')).toMatchObject({ code: 0 });
  expect((await cli.run('dump')).stdout).toBe(first);

  const nothing = Object.fromEntries(Object.keys(estate).map((list) => [list, []]));
  const pruned = await sync(cli, 'apply --prune', { ...nothing, aap_organizations: [{ name: 'Default' }] });
  expect(linesOf(pruned).filter((line) => line.startsWith('delete'))).toHaveLength(8);
  const absent = (name: string) => [{ name, state: 'absent' }];
  const rest = { eda_credential_types: absent('tk queue'), eda_controller_tokens: absent('tk jobs') };
  expect(linesOf(await sync(cli, 'apply', rest))).toHaveLength(2);
  expect((await cli.run('dump')).stdout).not.toContain('eda_');
}
