import { modules } from '../../modules/index.ts';
import { InputError } from '../../src/base/errors.ts';
import { ApiError } from '../../src/http/index.ts';
import { runnerOn } from '../support/harness.ts';
import { SAMPLES } from './harness.ts';

/** A module, its options, and the option that is refused, if one is. */
type Case = [module: string, args: object, refused?: string];

const START = 'DTSTART:20400101T030000Z';
const DAILY = 'RRULE:FREQ=DAILY;INTERVAL=1';
const question = (variable, more = {}) => ({ variable, question_name: 'Q', type: 'text', required: false, ...more });

/** What the cases need, and the cases by subject. Every name starts with the organization's. */
export function refusedTasks(organization: string) {
  const named = (name: string) => `${organization} ${name}`;
  const at = (name: string) => ({ name: named(name), organization });
  let count = 0;
  const fresh = () => named(String(++count));
  const git = { scm_type: 'git', scm_url: SAMPLES };
  const runs = { project: named('git'), playbook: 'hello_world.yml', inventory: named('hosts') };
  const spec = [
    question('stage', { type: 'multiplechoice', choices: ['test', 'live'], required: true }),
    question('zones', { type: 'multiselect', choices: 'a\nb' }),
    question('size', { type: 'integer', min: 1, max: 5 }),
    question('note', { max: 2 }),
    question('pin', { type: 'password' }),
  ];
  const open = { ask_limit_on_launch: true, ask_credential_on_launch: true, ask_variables_on_launch: true };
  const schedule = (on: string, more = {}) => ({
    name: fresh(),
    unified_job_template: named(on),
    enabled: false,
    rrule: `${START} ${DAILY}`,
    ...more,
  });
  const node = (on: string, more = {}) => ({
    identifier: fresh(),
    workflow: named('holder'),
    unified_job_template: named(on),
    ...more,
  });
  const kept = { name: named('kept'), unified_job_template: named('plain') };
  const setup: Case[] = [
    ['organization', { name: organization }],
    ['inventory', at('hosts')],
    ['inventory', { ...at('smart'), kind: 'smart', host_filter: 'name=x' }],
    ['project', { ...at('git'), ...git, scm_branch: 'master' }],
    ['project', { ...at('branching'), ...git, allow_override: true }],
    ['project', at('manual')],
    ...['login', 'other'].map((name): Case => ['credential', { ...at(name), credential_type: 'Machine' }]),
    ['credential', { ...at('asking'), credential_type: 'Machine', inputs: { password: 'ASK' } }],
    ['credential', { ...at('scm'), credential_type: 'Source Control' }],
    ['credential', { ...at('token'), credential_type: 'GitHub Personal Access Token', inputs: { token: 'example-1' } }],
    ['job_template', { ...at('plain'), ...runs, limit: 'web', extra_vars: { n: 1 } }],
    ['job_template', { ...at('open'), ...runs, ...open, credentials: [named('login')] }],
    ['job_template', { ...at('homeless'), ...runs, inventory: undefined, ask_inventory_on_launch: true }],
    ['job_template', { ...at('survey'), ...runs, survey_enabled: true, survey_spec: { spec } }],
    ['job_template', { ...at('no survey'), ...runs, survey_spec: { spec } }],
    ['workflow_job_template', at('holder')],
    ['workflow_job_template', { ...at('flow'), ask_limit_on_launch: true }],
    ['schedule', schedule('plain', kept)],
  ];

  const rules = (refused: string | undefined, ...texts: string[]) =>
    texts.map((rrule): Case => ['schedule', schedule('plain', { rrule }), refused]);
  const both = (on: string, more: object, refused?: string): Case[] => [
    ['schedule', schedule(on, more), refused],
    ['workflow_job_template_node', node(on, more), refused],
  ];
  const answer = (more: object, refused?: string) =>
    both('survey', { extra_data: { stage: 'live', ...more } }, refused && `extra_data.${refused}`);
  const template = (more: object, refused?: string): Case => [
    'job_template',
    { name: fresh(), ...runs, ...more },
    refused,
  ];
  const asking = (more: object, refused?: string) =>
    template(
      { survey_spec: { spec: [question('first'), question('q', more)] } },
      refused && `survey_spec.spec.1.${refused}`,
    );
  const inOrganization = (module: string, more: object, refused?: string): Case => [
    module,
    { name: fresh(), organization, ...more },
    refused,
  ];
  const inInventory = (module: string, more: object, refused?: string): Case => [
    module,
    { name: fresh(), inventory: named('hosts'), ...more },
    refused,
  ];
  const vault = { credential_type: 'HashiCorp Vault Secret Lookup' };
  const store = { url: 'https://127.0.0.1:8200', token: 'example-2' };

  const cases: Record<string, Case[]> = {
    'recurrence rules': [
      ...rules(
        'rrule',
        'every day',
        DAILY,
        START,
        `${START} ${START} ${DAILY}`,
        `DTSTART:20400101T030000 ${DAILY}`,
        `DTSTART:20400230T030000Z ${DAILY}`,
        `DTSTART;TZID=Europe/Olso:20400101T030000 ${DAILY}`,
        `DTSTART;TZID=Europe/Oslo:20400101T030000Z ${DAILY}`,
        `${START} ${DAILY} EXDATE:20400102T030000Z`,
        `${START} ${DAILY} EXRULE:FREQ=WEEKLY;BYDAY=SU`,
        `${START} RRULE:FREQ=DAILY`,
        `${START} RRULE:INTERVAL=1`,
        `${START} RRULE:FREQ=SECONDLY;INTERVAL=1`,
        `${START} RRULE:FREQ=DAYLY;INTERVAL=1`,
        `${START} RRULE:FREQ=DAILY;INTERVAL=x`,
        ...[
          '',
          'BYDAY=1MO',
          'BYDAY=MO,TUE',
          'BYDAYS=MO',
          'COUNT=1000',
          'UNTIL=20400601',
          'COUNT=2;UNTIL=20400601T030000Z',
        ].map((part) => `${START} ${DAILY};${part}`),
      ),
      ...rules(
        undefined,
        `${START}\n${DAILY}\n`,
        `${DAILY} ${START}`,
        `${START} RRULE:freq=daily;interval=1`,
        `DTSTART:20400229T030000Z ${DAILY}`,
        `DTSTART;TZID=America/Argentina/Buenos_Aires:20400101T030000 ${DAILY};UNTIL=20400601T030000`,
        `DTSTART;TZID=UTC:20400101T030000 ${DAILY}`,
        `${START} ${DAILY} EXRULE:FREQ=WEEKLY;INTERVAL=1;BYDAY=SU`,
        ...['BYDAY=-1FR', 'BYDAY=MO,2TU', 'BYDAY=MO,TU;BYSETPOS=1;WKST=SU', 'COUNT=999'].map(
          (part) => `${START} RRULE:FREQ=MONTHLY;INTERVAL=1;${part}`,
        ),
      ),
    ],
    prompts: [
      ...both('plain', { limit: 'db' }, 'limit'),
      ...both('plain', { limit: '' }, 'limit'),
      ...both('plain', { job_tags: 'a' }, 'job_tags'),
      ...both('plain', { job_type: 'check' }, 'job_type'),
      ...both('plain', { scm_branch: 'next' }, 'scm_branch'),
      ...both('plain', { inventory: named('smart') }, 'inventory'),
      ...both('plain', { extra_data: { n: 2 } }, 'extra_data.n'),
      ...both('plain', {
        limit: ' web',
        job_tags: '',
        job_type: 'run',
        job_slice_count: 1,
        forks: 0,
        diff_mode: false,
      }),
      ...both('plain', { scm_branch: 'master', inventory: named('hosts'), extra_data: { n: true }, limit: null }),
      ...both('plain', { instance_groups: ['default'] }),
      ...both('open', { limit: 'db', extra_data: { any: 1 } }),
      ...both('homeless', {}, 'inventory'),
      ...both('homeless', { inventory: named('hosts') }),
      ...both('flow', { job_tags: 'a' }, 'job_tags'),
      ...both('flow', { limit: 'db', verbosity: 2 }),
      ...both('git', { limit: 'db' }, 'limit'),
      ...both('git', { extra_data: { n: 1 } }, 'extra_data'),
      ...both('git', { extra_data: {} }),
      ['schedule', schedule('manual'), 'unified_job_template'],
      ['schedule', { ...kept, extra_data: { other: 1 } }, 'extra_data.other'],
      // The server does not check an update that has none of extra_data, inventory and execution_environment.
      ['schedule', { ...kept, limit: 'db' }],
      ['schedule', { ...kept, description: 'Still there' }],
      ['schedule', { ...kept, inventory: named('hosts') }, 'limit'],
    ],
    'survey answers': [
      ['schedule', schedule('survey'), 'extra_data.stage'],
      ['workflow_job_template_node', node('survey')],
      ...answer({ zones: ['a', 'b'], size: 5, note: '😀😀', pin: 'example-3' }),
      ...answer({ stage: 'prod' }, 'stage'),
      ...answer({ zones: 'a' }, 'zones'),
      ...answer({ size: '3' }, 'size'),
      ...answer({ size: 0 }, 'size'),
      ...answer({ note: 'abc' }, 'note'),
      ...answer({ other: 1 }, 'other'),
      ...both('no survey', { extra_data: { stage: 'live' } }, 'extra_data.stage'),
      ...both('no survey', {}),
    ],
    credentials: [
      ...both('open', { credentials: [named('other'), named('scm')] }),
      ...['plain', 'flow', 'git'].flatMap((on) => both(on, { credentials: [named('other')] }, 'credentials')),
      ...['login', 'asking'].flatMap((name) => both('open', { credentials: [named(name)] }, 'credentials')),
      template({ credentials: [named('asking')] }),
      template({ credentials: [named('scm')] }, 'credentials'),
      inOrganization('credential', { credential_type: 'Machine', inputs: { username: 1000 } }, 'inputs.username'),
      inOrganization('credential', { credential_type: 'Network', inputs: { authorize: 'yes' } }, 'inputs.authorize'),
      inOrganization('credential', { credential_type: 'Network', inputs: { authorize: true, username: '' } }),
      inOrganization('credential', { ...vault, inputs: { ...store, api_version: 'v3' } }, 'inputs.api_version'),
      inOrganization('credential', { ...vault, inputs: { ...store, api_version: 'v2' } }),
    ],
    templates: [
      ['job_template', { ...at('plain'), inventory: '' }, 'inventory'],
      ['job_template', { ...at('plain'), project: '' }, 'project'],
      ['job_template', { ...at('homeless'), host_config_key: 'example-4' }, 'host_config_key'],
      template({ scm_branch: 'next' }, 'scm_branch'),
      template({ ask_scm_branch_on_launch: true }, 'ask_scm_branch_on_launch'),
      template({ project: named('branching'), scm_branch: 'next', ask_scm_branch_on_launch: true }),
      template({ webhook_credential: named('token') }, 'webhook_credential'),
      template({ webhook_credential: named('token'), webhook_service: 'github' }),
      inOrganization(
        'workflow_job_template',
        { webhook_credential: named('scm'), webhook_service: 'github' },
        'webhook_credential',
      ),
      asking({ variable: 'first' }, 'variable'),
      asking({ question_name: 1 }, 'question_name'),
      asking({ type: 'boolean' }, 'type'),
      asking({ required: 'yes' }, 'required'),
      asking({ default: 1 }, 'default'),
      asking({ type: 'integer', default: '1' }, 'default'),
      asking({ type: 'float', min: 0.5 }, 'min'),
      asking({ max: '' }, 'max'),
      asking({ type: 'multiselect' }, 'choices'),
      asking({ type: 'multiselect', choices: ['a', 'b'], default: ['a'] }, 'default'),
      asking({ type: 'multiplechoice', choices: ['a', 'b'], default: 'c' }, 'default'),
      asking({ type: 'multiplechoice', choices: ['a', 'b'], default: 'a\nb' }, 'default'),
      asking({ type: 'multiselect', choices: ['a', 'b'], default: 'a\nb', min: null }),
      asking({ type: 'multiplechoice', choices: 'ab\ncd', default: 'a' }),
      asking({ type: 'integer', default: '', choices: '' }),
      asking({ type: 'integer', default: true }),
      asking({ type: 'float', default: 1 }),
    ],
    'projects and inventories': [
      inOrganization('project', { scm_type: 'git' }, 'scm_url'),
      inOrganization('project', { ...git, credential: named('login') }, 'credential'),
      inOrganization('project', { ...git, scm_type: 'archive', scm_branch: 'next' }, 'scm_branch'),
      inOrganization('project', { scm_refspec: 'refs/*' }, 'scm_refspec'),
      inOrganization('project', { scm_track_submodules: true }, 'scm_track_submodules'),
      inOrganization('project', { scm_track_submodules: false, scm_refspec: '' }),
      inOrganization('inventory', { kind: 'smart' }, 'host_filter'),
      inInventory('inventory_source', { source: 'scm' }, 'source_project'),
      inInventory('inventory_source', { source: 'scm', source_project: named('manual') }, 'source_project'),
      inInventory('inventory_source', { source: 'ec2', source_path: 'hosts.yml' }, 'source_path'),
      inInventory('inventory_source', { source: 'ec2', inventory: named('smart') }, 'inventory'),
      inInventory('inventory_source', { source: 'scm', source_project: named('git') }),
      inInventory('host', { inventory: named('smart') }, 'inventory'),
      inInventory('group', { inventory: named('smart') }, 'inventory'),
      inInventory('group', { name: 'all' }, 'name'),
      inInventory('group', { name: 'ungrouped' }),
    ],
  };
  return { setup, cases };
}

/** Runs each case in check mode, on planned and on stored objects, and then for real. Gives those that went wrong. */
export async function disagreements(server, setup: Case[], cases: Case[]): Promise<string[]> {
  const [real, planning] = [runnerOn(server), runnerOn(server, { batch: true, maxAge: Infinity })];
  const wrong: string[] = [];
  const attempt = async (runner, how: string, [module, args, refused]: Case) => {
    const check = how !== 'real';
    const error = await runner.run(modules[module], args, { check }).then(
      () => undefined,
      (thrown) => thrown,
    );
    const told = error instanceof InputError ? error.problems.map(({ path }) => path.join('.')) : [];
    const failed = check ? told.includes(refused) : error instanceof ApiError && error.status >= 400;
    if (refused ? !failed : error)
      wrong.push(`${how} ${module} ${JSON.stringify(args)}: ${error?.message ?? 'passed'}`);
  };
  try {
    for (const one of [...setup, ...cases]) await attempt(planning, 'planned', one);
    for (const one of setup) await attempt(real, 'real', one);
    for (const one of cases) {
      await attempt(real.fork({}), 'stored', one);
      await attempt(real, 'real', one);
    }
  } finally {
    await Promise.all([real.close(), planning.close()]);
  }
  return wrong;
}
