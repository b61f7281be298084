import { InputError, messageOf, StalePlanError } from '../base/errors.ts';
import { readText, writeAtomically } from '../base/files.ts';
import { hide } from '../base/hide.ts';
import { isPending, KNOWN_LATER } from '../base/items.ts';
import { readJson } from '../base/json.ts';
import { HIDDEN } from '../base/secrets.ts';
import { type Fields, filterValues, isEmpty, isMap, mapLeaves, mapValues, toJson } from '../base/values.ts';
import { type Target, titleOfTarget } from '../catalog/index.ts';
import { holdsReference } from '../core/index.ts';
import type { Change, Operation } from '../diff/index.ts';
import { renderChanges } from '../diff/render.ts';
import { sortKeys } from '../estate/dump/items.ts';
import { checkOptions, p } from '../params/index.ts';
import { PLAN_FLAGS, type PlanFlags } from './flags.ts';
import type { Plan } from './plan/index.ts';

const FORMAT = 1;

/** An operation without its secrets. Two are the same if all but their `title` and `name` is. */
interface SavedOperation extends Pick<Change, 'action' | 'type' | 'name' | 'title' | 'fields'> {
  /** The id of an object that exists, the key of one that does not yet, or the path of a request. */
  object: unknown;
  /** The objects that the fields refer to, in the same form. */
  refers?: unknown;
  /** What an object that is to be deleted was like. */
  was?: unknown;
}

/** How a plan was made. */
export interface Recipe {
  server: string;
  paths: readonly string[];
  flags: PlanFlags;
  /** The names of the variables that were given beside the files. Their values may be secrets. */
  extra_vars: readonly string[];
}

export interface SavedPlan extends Recipe {
  operations: SavedOperation[];
  /** What the deletions take along or leave broken, each with its title. */
  affected: Record<string, string>;
}

const text = p.string({ required: true, help: '' });
const part = p.raw({ help: '' });
const change = p.object({ path: text, before: part, after: part, note: part }, { help: '' });
const operation = p.object(
  {
    ...{ action: text, type: text, name: part, title: part, object: part, refers: part, was: part },
    fields: p.list(change, { required: true, help: '' }),
  },
  { help: '' },
);
const SHAPE = {
  towerkit_plan: part,
  server: text,
  paths: p.strings({ required: true, help: '' }),
  flags: p.object(PLAN_FLAGS, { required: true, help: '' }),
  extra_vars: p.strings({ required: true, help: '' }),
  operations: p.list(operation, { required: true, help: '' }),
  affected: p.map({ required: true, help: '' }),
};

/** An object as another run can recognise it. The ids that a plan makes up differ from run to run. */
function handleOf(key: unknown): unknown {
  if (!isMap(key)) return key;
  const { id, ...parts } = key;
  return id === undefined || isPending(id) ? mapValues(parts, handleOf) : id;
}

function handleOfTarget(target: unknown): unknown {
  return target ? handleOf({ ...(target as Target).key, id: (target as Target).id }) : null;
}

function detailsOf(one: Operation): Pick<SavedOperation, 'object' | 'refers' | 'was'> {
  if (one.action === 'request') return { object: `${one.method} ${one.path.replace(/\/-\d+(?=\/|$)/g, '/new')}` };
  const object = handleOfTarget(one);
  if (one.action === 'delete') return { object, was: hide(one.before) };
  if (one.action === 'copy') return { object, refers: handleOfTarget(one.source) };
  if ('member' in one) return { object, refers: handleOfTarget(one.member) };
  const sides = one.links.map((field) => [field, [one.before[field], one.after[field]].map(handleOfTarget)]);
  return { object, ...(sides.length && { refers: Object.fromEntries(sides) }) };
}

function contentsOf({ outcomes, operations, planner }: Plan): Pick<SavedPlan, 'operations' | 'affected'> {
  const { catalog, secrets } = planner;
  const saved = outcomes.flatMap(({ entry, changes }) =>
    (operations.get(entry) ?? []).map((one, index): SavedOperation => {
      const { action, type, name, title, fields } = changes[index] as Change;
      // A lookup may have found an id that the plan made up.
      const settled = (leaf: unknown): unknown => (isPending(leaf) && holdsReference(entry.args) ? KNOWN_LATER : leaf);
      const { was, ...details } = detailsOf(one);
      const shown = { fields: mapLeaves(fields, settled) as Change['fields'], was: secrets.redact(was) };
      return { action, type, name, ...(title && { title }), ...details, ...shown };
    }),
  );
  const all = [...operations.values()].flat();
  const deleted = new Set(all.flatMap((one) => (one.action === 'delete' ? [`${one.kind}/${one.id}`] : [])));
  const affected = all.flatMap((one) => {
    const { along = [], broken = [], grants = [] } = (one.action === 'delete' && one.impact) || {};
    const objects = [...along, ...broken].filter(({ kind, id }) => !deleted.has(`${kind}/${id}`));
    return [
      ...objects.map((other) => [`${other.kind}/${toJson(handleOfTarget(other))}`, titleOfTarget(catalog, other)]),
      ...grants.map(({ id, title }) => [id, title]),
    ];
  });
  return readJson(toJson({ operations: saved, affected: Object.fromEntries(affected) })) as SavedPlan;
}

export function writePlan(file: string, plan: Plan, recipe: Recipe): void {
  const { operations, affected } = contentsOf(plan);
  const head = Object.entries({ towerkit_plan: FORMAT, ...recipe, affected }).map(
    ([key, value]) => `  "${key}": ${toJson(value)},\n`,
  );
  const lines = operations.map((one) => `\n    ${toJson(one)}`);
  writeAtomically(file, `{\n${head.join('')}  "operations": [${lines.join(',')}\n  ]\n}\n`);
}

export function readPlanFile(file: string): SavedPlan {
  const damaged = (why: string): InputError =>
    new InputError(`is not a saved plan, or is damaged: ${why} Make one with plan --out.`, { file });
  const content = readText(file);
  let value: unknown;
  try {
    value = readJson(content);
  } catch (error) {
    throw damaged(`${messageOf(error).replace(/\.?$/, '.')}`);
  }
  const format = isMap(value) ? value.towerkit_plan : undefined;
  if (typeof format === 'number' && format > FORMAT)
    throw new InputError(`has format ${format}, and this towerkit reads up to ${FORMAT}. Upgrade towerkit.`, { file });
  if (format !== FORMAT) throw damaged('it has no format number.');
  const { args, problems } = checkOptions(SHAPE, value as Fields);
  if (problems.length) throw damaged(new InputError(problems.slice(0, 1)).message);
  return { ...(value as unknown as SavedPlan), flags: args.flags as PlanFlags };
}

/** A secret reads as stars, as the reference that gave it or, where it was unset, as unknown. All are the same here. */
function fingerprintOf({ title: _, name: __, fields, ...one }: SavedOperation, resolvers: readonly string[]): string {
  const isSecret = (leaf: unknown): boolean =>
    leaf === KNOWN_LATER || resolvers.some((name) => String(leaf).startsWith(`!${name} `));
  const values = fields.map(({ path, before, after }) =>
    mapLeaves({ path, before, after }, (leaf) => (isSecret(leaf) ? HIDDEN : leaf)),
  );
  return toJson(sortKeys({ ...one, values }));
}

/** The members of `these` that are left when each of `others` has taken away one that is the same. */
function without<T>(these: readonly T[], others: readonly T[], keyOf: (one: T) => string): T[] {
  const counts = new Map<string, number>();
  for (const key of others.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return these.filter((one) => {
    const count = counts.get(keyOf(one)) ?? 0;
    return !count || !counts.set(keyOf(one), count - 1);
  });
}

/** Throws unless a plan has the same operations as the saved one, and says what differs. */
export function refuseStale(saved: SavedPlan, plan: Plan, extraVars: readonly string[]): void {
  const now = contentsOf(plan);
  const resolvers = ['env', 'file', ...Object.keys(plan.planner.options.resolvers ?? {})];
  const changesIn = (these: SavedPlan['operations'], others: SavedPlan['operations']): Change[] =>
    without(these, others, (one) => fingerprintOf(one, resolvers)).map(({ object, refers, was, ...shown }) => shown);
  const titlesIn = (these: Fields, others: Fields): string[] =>
    Object.values(filterValues(these, (_, key) => !Object.hasOwn(others, key))).map(String);
  const differences = {
    saved: changesIn(saved.operations, now.operations),
    now: changesIn(now.operations, saved.operations),
    no_longer_affected: titlesIn(saved.affected, now.affected),
    also_affected: titlesIn(now.affected, saved.affected),
  };
  if (Object.values(differences).every(isEmpty)) return;
  const edited = differences.now.filter(
    ({ action, title }) => action === 'delete' && differences.saved.some((one) => one.title === title),
  );
  const sections: [heading: string, lines: string[]][] = [
    ['Only in the saved plan:', renderChanges(differences.saved)],
    ['Only in the plan now:', renderChanges(differences.now)],
    ['Edited or made anew since the saved plan:', edited.map(({ title }) => String(title))],
    ['The deletions now also affect:', differences.also_affected],
    ['The deletions no longer affect:', differences.no_longer_affected],
    ['The saved plan was made with these variables too:', saved.extra_vars.filter((name) => !extraVars.includes(name))],
  ];
  const lines = sections.flatMap(([heading, some]) =>
    some.length ? [heading, ...some.map((line) => `  ${line}`)] : [],
  );
  throw new StalePlanError(lines, differences);
}
