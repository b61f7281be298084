// Only compiled. Everything here compiled with release 0.2.0, and so has to compile for ever.
import {
  type CallOptions,
  type ConfigSource,
  connect,
  defineModule,
  defineResource,
  env,
  type Item,
  lookup,
  type Module,
  type Param,
  p,
  type Report,
  type Result,
  type Tower,
  TowerModule,
  validate,
} from '../../src/index.ts';

type Fields = Record<string, unknown>;
declare const fields: Fields;
declare const row: Item;
declare const text: string;
declare const report: Report;
declare const state: 'present' | 'absent';
declare const anything: ReturnType<typeof JSON.parse>;

const tower = await connect();
const OPS = { name: 'Ops', organization: 'Acme' };

// The input of plan, apply and validate.
const widened = { controller_teams: [{ ...OPS, state: 'absent', owner: 'me' }], mine: 1 };
const frozen = { controller_teams: [OPS] } as const;
declare const source: ConfigSource;
declare const lists: Record<string, Fields[]>;
for (const given of [text, [text], fields, widened, frozen, source, lists]) await tower.plan(given);
await tower.plan(anything);
await tower.plan(fields);
await tower.apply(widened);
await tower.validate(frozen);
await tower.plan(['a.yml', 'b.yml']);
await tower.plan({});
await tower.plan({ ...fields, controller_teams: [OPS] });
await tower.plan({ [text]: [OPS] });
await tower.plan({ controller_teams: fields.teams, controller_hosts: [fields, row], controller_groups: undefined });
await tower.plan({ controller_teams: [...widened.controller_teams, { ...fields, description: 'x' }] });
await tower.plan({ controller_teams: [{ name: row.name, organization: row, state: text }] });
await tower.plan({ controller_teams: [{ name: 2024, description: null, state }, [OPS], null] });
await tower.plan({ controller_teams: [text].map((name) => ({ name, state: 'present' })) });
await tower.plan({ controller_organizations: [{ name: env('A'), max_hosts: '5' }], controller_hostname: text });
await tower.plan({ controller_organizations: [{ name: 'A', max_hosts: process.env.MAX, galaxy_credentials: 'a,b' }] });
await tower.plan({ controller_hosts: [{ name: 'a', enabled: 'yes', variables: 'a: 1', prevent_destroy: true }] });
await tower.plan({ controller_user_accounts: [{ user: 'a', firstname: 'A', superuser: 1 }] });
await tower.plan({ tower_templates: [{ name: 'a', job_tags: ['a'], ask_tags: true, verbosity: '2', survey: {} }] });
await tower.plan({ controller_templates: [{ name: 'a', inventory: lookup('inventories', {}), forks: '' }] });
await tower.plan({ controller_templates: [{ name: 'a', natural_key: { name: 'a' }, webhook_key: '' }] });
await tower.plan({ controller_launch_jobs: [{ job_template: 'a', credential: ['b'] }] });
await tower.plan({ controller_settings: { settings: { A: 1 } }, controller_roles: [{ user: 'a', roles: ['read'] }] });
await tower.plan({ controller_bulk_hosts: [{ inventory: 'a', enabled: false, hosts: ['a', { name: 'b' }] }] });
await tower.plan({ controller_workflows: [{ name: 'a', simplified_workflow_nodes: [{ identifier: 'a' }] }] });
await tower.plan({ controller_inventory_sources: [{ name: 'a', wait: true }], controller_crews: [{ any: 1 }] });
export const planAny = <T extends Fields>(variables: T) => tower.plan(variables);
export const planSource = <T extends ConfigSource>(given: T) => tower.plan(given);
export const planTeams = <T extends { name: string }>(teams: T[]) => tower.plan({ controller_teams: teams });
export const planTeam = <T extends Fields>(team: T) => tower.plan({ controller_teams: [team] });
export const planNamed = <T extends string>(name: T) => tower.plan({ controller_teams: [{ name }] });
export const planner: (given: ConfigSource) => Promise<Report> = tower.plan;
export const forward = (...call: Parameters<Tower['apply']>) => tower.apply(...call);
for (const step of ['plan', 'apply'] as const) await tower[step]({ controller_teams: [OPS] });
for (const given of [text, [text], fields, widened, frozen, source, lists]) await validate(given, { cwd: text });
export const validateAny = <T extends ConfigSource>(given: T) => validate(given);
export const validateWith = (...call: Parameters<typeof validate>) => validate(...call);

// Surveys.
interface MySurvey {
  spec: { variable: string; type: string; hint: string }[];
}
declare const mine: MySurvey;
declare const someObject: object;
const question = { variable: 'a', question_name: 'A', type: 'text', required: true };
for (const survey_spec of [fields, someObject, text, mine, null, env('A')])
  await tower.job_template({ name: 'a', survey_spec });
await tower.job_template({ name: 'a', survey_spec: mine });
await tower.job_template({ name: 'a', survey_spec: {} });
await tower.job_template({ name: 'a', survey_spec: anything });
await tower.job_template({ name: 'a', survey_spec: { spec: fields.spec } });
await tower.job_template({ name: 'a', survey_spec: { spec: [question, { ...question, new_question: true }] } });
await tower.workflow_job_template({ name: 'a', survey_spec: { spec: [{ variable: 'a', default: row.name }] } });
export const withSurvey = <T extends object>(survey_spec: T) => tower.job_template({ name: 'a', survey_spec });

// Calls and results.
interface Job {
  id: number;
  scm_revision: string;
}
export const results: Result[] = [
  await tower.team(OPS),
  await tower.team({ ...OPS, state }),
  await tower.team({ ...OPS, state: undefined }),
  await tower.team({ ...OPS, state: env('STATE') }),
  await tower.team(anything),
  await tower.job_list(),
  await tower.job_launch({ name: 'a' }),
];
export let last = await tower.team(OPS);
last = await tower.application(OPS);
last = await tower.project(OPS);
last = await tower.workflow_job_template(OPS);
last = await tower.job_launch({ name: 'a' });
last = await tower.team({ ...OPS, state: 'absent' });
last = await tower.job_wait({ job_id: last });
last = await tower.job_list();
export let page = await tower.job_list();
page = await tower.team(OPS);
export const collected = [await tower.job_launch({ name: 'a' })];
collected.push(await tower.settings({ name: 'A', value: 1 }));
export const started = [tower.team(OPS)];
started.push(tower.role({ user: 'a', role: 'read', organization: 'Acme' }));
export const { id = 0, changed } = await tower.team({ ...OPS, state });
export const ids: (number | undefined)[] = (await Promise.all(started)).map((result) => result.id);
last.note = (await tower.team(OPS)).anything;
export const casts = [
  (await tower.team(OPS)).id as number,
  (await tower.team(OPS)).id ?? 0,
  (await tower.job_list()).results as Job[],
  (await tower.job_list()).results as { scm_revision: string }[],
  (await tower.job_list()).results as readonly Fields[],
  (await tower.job_list()).count as number,
  (await tower.job_list()) as Result & { results: Job[] },
  (await tower.token()).ansible_facts as { controller_token: { token: string } },
  (await tower.export()).assets as { teams: Job[] },
  (await tower.application(OPS)).client_id as string,
  (await tower.subscriptions({ username: 'a', password: 'b' })).subscriptions as Job[],
  (await tower.workflow_job_template(OPS)).node_creation_data as Job[],
];
for (const name of ['team', 'label', 'project'] as const) await tower[name](OPS);
for (const name of ['job_template', 'workflow_job_template', 'team'] as const) await tower[name](OPS, { check: true });
await tower.team<{ made: ['SELF'] }>({ ...OPS, state: 'absent' }, { outputs: { made: ['SELF'] } });
export const team = (options: Parameters<Tower['team']>[0], how?: CallOptions) => tower.team(options, how);
export const template = (options: Parameters<Tower['job_template']>[0]) => tower.job_template(options);
export const addTeam: (options: typeof OPS) => Promise<Result> = tower.team;
export const ended = (): Promise<Result> => tower.team(OPS).then((result) => result);
export const orNothing: Result | undefined = await tower.team(OPS).catch(() => undefined);
export const launchOf: () => Promise<Result> = () => tower.job_launch({ name: 'a' });
export const calls: Record<string, (options: typeof OPS) => Promise<Result>> = { a: tower.team, b: tower.project };
export const awaited: Result = {} as Awaited<ReturnType<Tower['team']>>;
export const anyTeam: Awaited<ReturnType<Tower['team']>> = await tower.team({ ...OPS, state: 'absent' });
export const stored: Awaited<ReturnType<Tower['team']>>['changed'] = true;
export const withState = <S extends 'present' | 'absent'>(given: S) => tower.team({ ...OPS, state: given });
export const idOf = async <S extends 'present' | 'absent'>(given: S): Promise<number | undefined> =>
  (await tower.team({ ...OPS, state: given })).id;
export const resultOf = <T extends Parameters<Tower['team']>[0]>(options: T): Promise<Result> => tower.team(options);

// Modules of one's own.
const params = { name: p.name({ required: true, help: '' }), motto: p.string({ field: 'description', help: '' }) };
export const crew = defineResource({ endpoint: 'crews', summary: '', identity: ['name'], list: 'crews', params });
export const count = defineModule({ summary: '', params: {}, run: async (module) => module.finish({ count: 1 }) });
export const either = defineModule({
  summary: '',
  params,
  run: (module, { motto }) =>
    motto ? Promise.resolve(module.finish({ motto })) : Promise.resolve(module.finish({ other: 1 })),
});
defineModule<typeof params>({ summary: '', params, run: async (module) => module.finish({ a: 1 }) });
defineModule({ summary: '', params, run: async () => ({ changed: false, changes: [] }) });
defineModule({ summary: '', params, run: () => Promise.reject(new Error('no')) });
defineModule({ ...count, summary: 'Again.' });
defineResource<typeof params>({ endpoint: text, service: 'eda', summary: '', identity: ['name'], list: 'a', params });
defineResource<typeof params>({
  endpoint: 'crews',
  summary: '',
  identity: ['name'],
  list: { name: 'crews', rank: 1, renames: { slogan: 'motto' } },
  params,
  run: async ({ module }) => module.finish(),
});
defineResource({
  endpoint: 'crews',
  summary: '',
  identity: ['name'],
  list: { name: 'crews', rank: 1, renames: { slogan: 'motto' } },
  params,
  run: ({ module, existing }) => module.delete_if_needed('crews', existing),
});
export const wrapped: typeof crew = { ...crew, run: async (module) => module.finish() };
export const modules: Record<string, Module> = { crew, count };
await validate({ controller_crews: [{ name: 'a' }] }, { modules });
await validate({ controller_crews: [{ name: 'a' }] }, { modules: undefined });
export const plain: Param<string, string> = params.motto;
params.motto = p.string({ field: false, aliases: ['slogan'], help: '' });
params.motto = plain;

export class Logging extends TowerModule {
  override finish(keys: Fields = {}): Result {
    return super.finish({ ...keys, logged: true });
  }
}
await tower.open({ as: Logging });

// The connection as a type.
export const towers: Tower[] = [
  await connect({ modules: { crew, count } }),
  await connect({ modules: { get: count, pull: count, diff: count, uses: count, who_can: count, unused: count } }),
  { ...tower, plan: async (_: ConfigSource) => report, close: async () => {} },
];
export const ownGet = (await (await connect({ modules: { get: crew } })).get({ name: 'a' })).changed;
export const typed: Tower<{ crew: typeof crew }> = await connect({ modules: { crew, count } });
export const loose: Tower<{ crew: Module<typeof crew.params> }> = await connect({ modules: { crew } });
export const fake: Pick<Tower, 'plan' | 'close'> = { plan: async () => report, close: async () => {} };
export const dynamic = await connect({ modules });
await dynamic.crew?.({ name: 'a' });
await dynamic.plan({ controller_teams: [OPS] });
await dynamic.close();
export async function closing<Own extends Record<string, Module>>(given: Tower<Own>): Promise<void> {
  await given.plan({ controller_teams: [OPS] });
  await given.plan(fields);
  await given.plan('a.yml');
  await given.close();
}
await closing(typed);
export interface Client extends Tower {
  region: string;
}
