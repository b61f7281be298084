// Only compiled: the types of rows, results and input. A line after @ts-expect-error that compiles is itself an error.
import {
  connect,
  defineModule,
  defineResource,
  env,
  type Item,
  p,
  type Result,
  type Variables,
  validate,
} from '../../src/index.ts';

/** `exactly<T>()(value)` compiles only if the value's type is `T`, and not a wider or narrower one. */
declare function exactly<Wanted>(): <Found>(
  value: Found,
  ...differs: [Found, Wanted, 0 extends 1 & Found ? 1 : 0] extends [Wanted, Found, 0] ? [] : [never]
) => void;
declare const state: 'present' | 'absent';
declare const text: string;

const rulebook = defineResource({
  endpoint: 'rulebooks',
  service: 'eda',
  summary: '',
  identity: ['name'],
  list: { name: 'rulebooks', renames: { title: 'name' } },
  rows: {} as { 'eda:rulebooks': { rule_count: number } },
  params: { name: p.name({ required: true, help: '' }) },
});
const params = {
  name: p.name({ required: true, help: '' }),
  motto: p.string({ field: 'description', aliases: ['slogan'], help: '' }),
  size: p.integer({ nullable: true, help: '' }),
  quiet: p.boolean({ field: false, help: '' }),
  members: p.refs('users', { help: '' }),
};
const crew = defineResource({ endpoint: 'crews', summary: '', identity: ['name'], list: 'crews', params });
const shift = defineResource({
  endpoint: 'shifts',
  summary: '',
  identity: ['name'],
  params,
  run: async ({ module, converge }) => module.finish({ id: (await converge()).item.id, hours: 8 }),
});
const lazy = defineResource({
  endpoint: 'naps',
  summary: '',
  identity: ['name'],
  params,
  run: async ({ module }) => module.finish(),
});
const count = defineModule({ summary: '', params: {}, run: async (module) => module.finish({ count: 1 }) });
const maybe = defineModule({
  summary: '',
  params,
  run: async (module, { quiet }) => (quiet ? module.finish() : module.finish({ said: 'hello' })),
});
await using tower = await connect({ modules: { crew, rulebook, shift, lazy, count, maybe } });

// Rows.
for (const host of await tower.get('hosts', { inventory: 'Servers' })) {
  exactly<[number, string, number, boolean]>()([
    host.id,
    host.name,
    host.inventory,
    host.enabled,
  ] as const satisfies unknown[]);
  exactly<string>()(host.variables);
  exactly<unknown>()(host.summary_fields);
  exactly<unknown>()(host.new_name);
}
for (const template of await tower.get('job_templates')) {
  exactly<number | null>()(template.project);
  exactly<number | null>()(template.organization);
  exactly<boolean>()(template.ask_limit_on_launch);
  exactly<unknown>()(template.credentials);
  exactly<unknown>()(template.survey_spec);
}
for (const row of await tower.get('schedules')) exactly<number | null>()(row.verbosity);
for (const row of await tower.get('users')) exactly<string | undefined>()(row.password);
for (const row of await tower.get('workflow_job_template_nodes')) exactly<string>()(row.identifier);
for (const row of await tower.get('role_definitions')) exactly<string[]>()(row.permissions);
for (const row of await tower.get('jobs')) exactly<string | null>()(row.finished);
for (const row of await tower.get('crews')) {
  exactly<string>()(row.description);
  exactly<number | null>()(row.size);
  exactly<unknown>()(row.motto);
  exactly<unknown>()(row.quiet);
  exactly<unknown>()(row.members);
}
for (const row of await tower.get('eda:rulebooks')) exactly<number>()(row.name.length + row.rule_count);
exactly<Item[]>()(await tower.get('activity_stream'));
exactly<Item[]>()(await tower.get(text));
const { results, next } = await tower.job_list();
exactly<string | null>()(next);
exactly<string[]>()(results.filter((job) => job.failed).map((job) => job.status));
exactly<number>()(results.reduce((sum, job) => sum + job.elapsed, 0));
exactly<string | undefined>()(results.toSorted((a, b) => a.id - b.id).find((job) => job.failed)?.name);

// Ids, and the results of one's own modules.
const OPS = { name: 'Ops', organization: 'Acme' };
exactly<number>()((await tower.team(OPS)).id);
exactly<number>()((await tower.team({ ...OPS, state: 'exists' }, { check: true })).id);
exactly<number>()((await tower.project({ ...OPS, state: 'enforced' }, { outputs: { a: ['SELF'] } })).id);
exactly<number>()((await tower.label(OPS)).id);
exactly<number>()((await tower.job_launch({ name: 'a' })).id);
exactly<number>()((await tower.crew({ name: 'a' })).id);
exactly<number>()((await tower.shift({ name: 'a' })).hours);
exactly<unknown>()((await tower.shift({ name: 'a', state: 'exists' })).hours);
exactly<number | undefined>()((await tower.team({ ...OPS, state: 'absent' })).id);
exactly<number | undefined>()((await tower.team({ ...OPS, state })).id);
exactly<number | undefined>()((await tower.team({ ...OPS, state: env('STATE') })).id);
exactly<number | undefined>()((await tower.team(OPS as Parameters<typeof tower.team>[0])).id);
exactly<number | undefined>()((await tower.instance({ hostname: 'a', node_state: 'deprovisioning' })).id);
exactly<number | undefined>()((await tower.lazy({ name: 'a' })).id);
exactly<number>()((await tower.count()).count);
exactly<unknown>()((await tower.maybe({ name: 'a' })).said);
const { id: gone } = await tower.team({ ...OPS, state: 'absent' });
exactly<number | undefined>()(gone);
const [made, listed] = await Promise.all([tower.team(OPS), tower.job_list()]);
exactly<[number, number]>()([made.id, listed.count] satisfies [unknown, unknown]);
declare function logged<Given extends Result>(result: Given): Given;
exactly<number>()(logged(await tower.team(OPS)).id);
// @ts-expect-error an absent object may have no id
export const needsId: { id: number } = await tower.team({ ...OPS, state: 'absent' });

// A module wins over a method that came after it.
const replaced = await connect({ modules: { get: shift } });
exactly<number>()((await replaced.get({ name: 'a' })).hours);
// @ts-expect-error the method is gone
await replaced.get('hosts');

// Input.
// @ts-expect-error misspelt key
await tower.plan({ controller_teams: [{ name: 'Ops', descripton: 'x' }] });
// @ts-expect-error wrong choice
await tower.apply({ tower_teams: [OPS, { name: 'Ops', state: 'gone' }] });
// @ts-expect-error wrong type
await tower.validate({ controller_organizations: [{ name: 'Acme', max_hosts: 'five' }] });
// @ts-expect-error a map for a text
await tower.plan({ controller_teams: [{ name: { first: 'a' } }] });
// @ts-expect-error no list
await tower.plan({ controller_teams: { name: 'Ops' } });
// @ts-expect-error no map
await tower.plan({ controller_teams: ['Ops'] });
// @ts-expect-error a survey in an item
await tower.plan({ controller_templates: [{ name: 'a', survey: { spec: [{ variable: 'a', type: 'txt' }] } }] });
await tower.plan({ controller_crews: [{ name: 'a', slogan: 'b' }], eda_rulebooks: [{ title: 'a' }] });
// @ts-expect-error the list of one's own module
await tower.plan({ controller_crews: [{ name: 'a', size: true }] });
// @ts-expect-error the list of another service
await tower.plan({ eda_rulebooks: [{ nmae: 'a' }] });
// @ts-expect-error without a connection
await validate({ controller_teams: [{ nmae: 'a' }] });
// @ts-expect-error the list of one's own module, without a connection
await validate({ controller_crews: [{ name: 'a', size: true }] }, { modules: { crew } });
// @ts-expect-error a variable is checked where it is written
export const kept = { controller_teams: [{ nmae: 'a' }] } satisfies Variables;

// Surveys.
const named = { variable: 'a', question_name: 'A' } as const;
await tower.job_template({ name: 'a', survey_spec: { spec: [{ ...named, type: 'text', required: true, mine: 1 }] } });
// @ts-expect-error no such type
await tower.job_template({ name: 'a', survey_spec: { spec: [{ ...named, type: 'txt', required: true }] } });
// @ts-expect-error the server takes only true or false
await tower.job_template({ name: 'a', survey_spec: { spec: [{ ...named, type: 'text', required: 'yes' }] } });
// @ts-expect-error misspelt key
await tower.workflow_job_template({ name: 'a', survey_spec: { spec: [{ ...named, type: 'text', requird: true }] } });
// @ts-expect-error the questions are a list
await tower.job_template({ name: 'a', survey_spec: { spec: named } });
// @ts-expect-error the questions are under spec
await tower.job_template({ name: 'a', survey_spec: { questions: [named] } });
// @ts-expect-error and not the survey itself
await tower.job_template({ name: 'a', survey_spec: [named] });

// Event-Driven Ansible.
exactly<number>()((await tower.eda_project({ name: 'a', organization: 'b', sync: true })).id);
exactly<Item[]>()((await tower.eda_project_info({})).projects);
for (const row of await tower.get('eda:event_streams')) exactly<boolean>()(row.forward_events);
await tower.plan({
  eda_rulebook_activations: [{ name: 'a', event_streams: [{ event_stream: 'b', source_index: 0 }] }],
});
// @ts-expect-error no such policy
await tower.plan({ eda_rulebook_activations: [{ name: 'a', restart_policy: 'sometimes' }] });
