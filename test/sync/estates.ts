import fc from 'fast-check';
import { linesOf, SAMPLES } from './harness.ts';

const text = fc.constantFrom(undefined, 'one', 'two', 'Blåbær "3"');
const variables = fc.option(
  fc.dictionary(fc.constantFrom('a', 'b'), fc.oneof(fc.nat(2), fc.boolean()), { noNullPrototype: true }),
  { nil: undefined },
);
const some = <T>(...values: T[]) => fc.shuffledSubarray(values);
/** Some of the names, each with options. Two draws differ in which objects there are and in what they say. */
const objects = (names: string[], options) =>
  fc
    .shuffledSubarray(names, { minLength: Math.floor(names.length / 2) })
    .chain((chosen) => fc.tuple(...chosen.map((name) => fc.record({ name: fc.constant(name), ...options }))));

/** The parts of an organization's state. An edit draws some of them again. */
const PARTS = {
  description: text,
  ownEnvironment: fc.boolean(),
  teams: objects(['ops', 'dev'], { description: text }),
  users: objects(['ann', 'bob'], { last_name: text }),
  credentials: objects(['login', 'other'], { description: text }),
  hosts: objects(['h1', 'h2', 'h3', 'h4'], { variables, enabled: fc.boolean() }),
  groups: objects(['g1', 'g2', 'g3'], {
    variables,
    hosts: some('h1', 'h2', 'h3', 'h4'),
    children: some('g1', 'g2', 'g3'),
  }),
  templates: objects(['build', 'test', 'ship'], {
    extra_vars: variables,
    forks: fc.nat(2),
    credential: fc.constantFrom('login', 'other'),
    questions: some('x', 'y'),
    scheduled: fc.boolean(),
    runners: some('ops', 'dev'),
  }),
  nodes: objects(['n1', 'n2', 'n3'], {
    runs: fc.constantFrom('build', 'test', 'ship', 'approval'),
    edge: fc.constantFrom('success_nodes', 'failure_nodes', 'always_nodes'),
    next: some('n1', 'n2', 'n3'),
  }),
};

/** It refers only to what it declares, and its names begin with `prefix`. */
function variablesOf(state, prefix: string) {
  const organization = prefix;
  const full = (name: string) => `${prefix}-${name}`;
  const among = (names: string[], items) => names.filter((name) => items.some((item) => item.name === name));
  const [inventory, project] = [full('inventory'), full('project')];
  const named = (items, more = {}) => items.map(({ name, ...rest }) => ({ ...rest, ...more, name: full(name) }));
  return {
    controller_organizations: [
      {
        name: organization,
        description: state.description,
        default_environment: state.ownEnvironment ? full('ee') : null,
      },
    ],
    controller_execution_environments: state.ownEnvironment
      ? [{ name: full('ee'), organization, image: 'example.org/ee' }]
      : [],
    controller_teams: named(state.teams, { organization }),
    controller_user_accounts: state.users.map(({ name, last_name }) => {
      return { username: full(name), last_name, organization, password: 'some-Passw0rd', update_secrets: false };
    }),
    controller_credentials: named(state.credentials, { organization, credential_type: 'Machine' }),
    controller_projects: [{ name: project, organization, scm_type: 'git', scm_url: SAMPLES }],
    controller_inventories: [{ name: inventory, organization }],
    controller_hosts: state.hosts.map((host) => ({ ...host, inventory })),
    controller_groups: state.groups.map((group) => ({
      ...group,
      inventory,
      hosts: among(group.hosts, state.hosts),
      children: among(group.children, state.groups).filter((child) => child > group.name),
    })),
    controller_templates: state.templates.map(({ name, extra_vars, forks, credential, questions }) => ({
      ...{ name: full(name), project, inventory, playbook: 'hello_world.yml', extra_vars, forks },
      credentials: among([credential], state.credentials).map(full),
      survey: questions.length
        ? { spec: questions.map((variable) => ({ variable, question_name: variable, type: 'text', required: false })) }
        : {},
    })),
    controller_workflows: [
      {
        name: full('workflow'),
        organization,
        // Edges lead to later nodes only, and the order is drawn, so edits reverse them.
        workflow_nodes: state.nodes.map(({ name, runs, edge, next }, index) => ({
          identifier: name,
          unified_job_template: among([runs], state.templates).length
            ? full(runs)
            : { name: `Go ${name}?`, type: 'workflow_approval' },
          related: {
            success_nodes: [],
            failure_nodes: [],
            always_nodes: [],
            [edge]: among(next, state.nodes.slice(index + 1)),
          },
        })),
      },
    ],
    controller_schedules: state.templates
      .filter(({ scheduled }) => scheduled)
      .map(({ name, forks }) => ({
        ...{ name: 'nightly', unified_job_template: full(name), enabled: false },
        rrule: `DTSTART:20400101T030000Z RRULE:FREQ=DAILY;INTERVAL=${forks + 1}`,
      })),
    controller_roles: state.templates.flatMap(({ name, runners }) =>
      among(runners, state.teams).map((team) => ({ team: full(team), job_template: full(name), role: 'execute' })),
    ),
  };
}

/** A seeded walk through the states of one organization, some of which are applied with prune. */
export function walkOf(prefix: string, seed: number, numRuns: number) {
  const edited = fc.subarray(Object.keys(PARTS), { minLength: 3 });
  let state = {};
  return fc
    .sample(fc.tuple(fc.record(PARTS), edited, fc.boolean()), { seed, numRuns, unbiased: true })
    .map(([next, parts, prune]) => {
      state = { ...next, ...state, ...Object.fromEntries(parts.map((part) => [part, next[part]])) };
      return { variables: variablesOf(state, prefix), prune };
    });
}

/** Holds that each apply does what its plan said, and leaves nothing to do. Gives the kinds of change that it saw. */
export async function expectPlansToHold(sync, walk: ReturnType<typeof walkOf>) {
  const actions = new Set<string>();
  for (const { variables, prune } of walk) {
    const planned = await sync.plan(variables, { prune });
    const done = await sync.apply(variables, { prune });
    expect(linesOf(done).sort()).toEqual(linesOf(planned).sort());
    expect(done.counts).toEqual(planned.counts);
    expect(linesOf(await sync.plan(variables, { prune }))).toEqual([]);
    for (const { action } of done.changes) actions.add(action);
  }
  return [...actions].sort();
}
