import fc from 'fast-check';
import type { walkOf } from './estates.ts';

/** The lists that the walk writes to, each with the plain fields that a write or another client may change. */
const FIELDS = {
  organizations: ['name', 'description'],
  teams: ['name', 'description'],
  users: ['username', 'last_name', 'is_superuser'],
  credentials: ['name', 'description'],
  execution_environments: ['name', 'description'],
  hosts: ['name', 'description', 'enabled', 'variables'],
  groups: ['name', 'description', 'variables'],
  job_templates: ['name', 'description', 'forks', 'extra_vars'],
  workflow_job_template_nodes: ['identifier'],
  schedules: ['name', 'description', 'rrule'],
};

/** What another client may set each field to. None of these values occurs in the walk. */
const EDITS = {
  description: 'edited',
  last_name: 'Edited',
  is_superuser: true,
  forks: 9,
  variables: '{"a": 9, "b": 9}',
  extra_vars: '{"a": 9, "c": 9}',
  rrule: 'DTSTART:20400101T030000Z RRULE:FREQ=DAILY;INTERVAL=9',
};

const nameOf = (row) => row.name ?? row.username ?? row.identifier;

/** The rows that the walk has made, by type and id, read without towerkit. A group's row also gets its hosts. */
async function rowsOn({ api }, prefix: string) {
  const rows = new Map();
  for (const endpoint of Object.keys(FIELDS))
    for (const row of (await api(`${endpoint}/?page_size=200`)).results) {
      if (!JSON.stringify([nameOf(row), row.summary_fields]).includes(prefix)) continue;
      const hosts = endpoint === 'groups' ? (await api(`groups/${row.id}/hosts/`)).results : [];
      rows.set(`${row.type}/${row.id}`, { ...row, endpoint, members: hosts });
    }
  return rows;
}

/** Makes one edit, chosen by `dice`, to an object that the plan is about. */
async function meddle({ api }, rows, plan, [first, second, third]: number[]) {
  const planned = plan.changes.flatMap(({ type, id }) => rows.get(`${type}/${id}`) ?? []);
  const row = planned[first % planned.length];
  if (!row) return;
  const path = `${row.endpoint}/${row.id}/`;
  const edits = FIELDS[row.endpoint].filter((field) => field in EDITS).map((field) => ({ [field]: EDITS[field] }));
  const calls = edits.flatMap((edit) => [() => api(path, 'PATCH', edit), () => api(path, 'PATCH', edit)]);
  if (row.type === 'group') calls.push(() => api(`${path}hosts/`, 'POST', { name: `added-${third}` }));
  if (/^(team|host|schedule|workflow_job_template_node)$/.test(row.type)) calls.push(() => api(path, 'DELETE'));
  await calls[second % calls.length]?.();
}

/** A row's values by the paths that a diff gives them. */
function valuesOf(row) {
  const entries = FIELDS[row.endpoint].flatMap((field) =>
    /^(variables|extra_vars)$/.test(field)
      ? Object.entries(JSON.parse(row[field] || '{}')).map(([key, value]) => [`${field}.${key}`, value])
      : [[field, row[field] === '' ? undefined : row[field]]],
  );
  return Object.fromEntries(entries);
}

/** What happened on the server between two readings and is not in the plan, from the value that the plan showed. */
function unplanned(plan, shown, before, after): string[] {
  const has = (action, row, test = (_) => true) =>
    plan.changes.some((one) => one.action === action && one.type === row.type && one.id === row.id && test(one));
  const holderGone = (row) => row.type === 'schedule' && !after.has(`job_template/${row.unified_job_template}`);
  const faults: string[] = [];
  for (const [key, row] of after) {
    const planned = plan.changes.some(
      ({ action, type, name }) => action === 'create' && type === row.type && name === nameOf(row),
    );
    if (!before.has(key) && !planned) faults.push(`created ${key}`);
  }
  for (const [key, row] of before) {
    const [was, now] = [valuesOf(row), after.has(key) && valuesOf(after.get(key))];
    if (!now) {
      const unedited = shown.has(key) && JSON.stringify(valuesOf(shown.get(key))) === JSON.stringify(was);
      if (!(has('delete', row) && unedited) && !holderGone(row)) faults.push(`deleted ${key}`);
      continue;
    }
    for (const path of Object.keys({ ...was, ...now }).filter((one) => was[one] !== now[one])) {
      const fits = (field) =>
        field.path === path && field.before === was[path] && (field.after ?? '') === (now[path] ?? '');
      if (!has('update', row, ({ fields }) => fields.some(fits)))
        faults.push(`set ${path} of ${key} from ${was[path]}`);
    }
    const [had, keeps] = [row, after.get(key)].map(({ members }) => members.map(nameOf));
    for (const { id, name } of row.members.filter((host) => !keeps.includes(host.name))) {
      const detached = has('disassociate', row, ({ fields }) => fields[0].before === name);
      if (!detached && after.has(`host/${id}`)) faults.push(`took ${name} out of ${key}`);
    }
    for (const name of keeps.filter((one) => !had.includes(one)))
      if (!has('associate', row, ({ fields }) => fields[0].after === name)) faults.push(`put ${name} into ${key}`);
  }
  return faults;
}

/** A change as text, less the id that a new object gets and the note that the id is not known yet. */
const textsOf = ({ changes }) =>
  changes.flatMap(({ action, type, name, fields }) => [
    `${action} ${type} ${name}`,
    ...fields.map(({ path, before, after }) => JSON.stringify([action, type, name, path, before, after])),
  ]);

/**
 * Applies each state of a walk while another client makes a random edit between the plan and the apply. Holds that
 * every write was in the plan, by the apply's own report and by the server's rows. Gives the refusals that it saw.
 */
export async function expectAppliesToKeepToPlans(sync, walk: ReturnType<typeof walkOf>, prefix: string, seed: number) {
  const throws = fc.sample(fc.array(fc.nat(1000), { minLength: 3, maxLength: 3 }), {
    seed,
    numRuns: walk.length,
    unbiased: true,
  });
  const refusals: string[] = [];
  for (const [index, { variables, prune }] of walk.entries()) {
    const seen = { plan: undefined, shown: undefined, before: undefined };
    const confirm = async (plan) => {
      Object.assign(seen, { plan, shown: await rowsOn(sync, prefix) });
      await meddle(sync, seen.shown, plan, throws[index]);
      seen.before = await rowsOn(sync, prefix);
      return true;
    };
    const done = await sync
      .apply(variables, { prune, confirm })
      .catch((error) => (error.result?.changes ? error.result : Promise.reject(error)));
    if (!seen.plan) continue;
    expect(textsOf(seen.plan)).toEqual(expect.arrayContaining(textsOf(done)));
    expect(unplanned(seen.plan, seen.shown, seen.before, await rowsOn(sync, prefix))).toEqual([]);
    refusals.push(...done.failures.map(({ msg }) => msg));
  }
  return refusals;
}
