import { InputError, messageOf, StalePlanError } from '../base/errors.ts';
import { readText, writeAtomically } from '../base/files.ts';
import { hide } from '../base/hide.ts';
import { isPending, KNOWN_LATER } from '../base/items.ts';
import { readJson } from '../base/json.ts';
import { Reference } from '../base/references.ts';
import { HIDDEN } from '../base/secrets.ts';
import {
  type Fields,
  filterValues,
  isEmpty,
  isMap,
  leavesOf,
  mapLeaves,
  mapValues,
  toJson,
  withoutUndefined,
} from '../base/values.ts';
import { type Target, titleOfTarget } from '../catalog/index.ts';
import type { Change, Operation } from '../diff/index.ts';
import { renderChanges } from '../diff/render.ts';
import { sortKeys } from '../estate/dump/items.ts';
import { checkOptions, p } from '../params/index.ts';
import { PLAN_FLAGS, type PlanFlags } from './flags.ts';
import type { Plan } from './plan/index.ts';

/** Format 2 adds `overlays`. A plan that has none is written as format 1, which older releases can still apply. */
const FORMAT = 2;

/** An operation without its secrets. Two are the same if all but their `title` and `name` is. */
interface SavedOperation extends Pick<Change, 'action' | 'type' | 'name' | 'title' | 'fields'> {
  /** The id of an object that exists, the key of one that does not yet, or the path of a request. */
  object: unknown;
  /** The objects that the fields refer to, in the same form. */
  refers?: unknown;
  /** What an object that is to be deleted was like. */
  was?: unknown;
  /** For a member of an ordered list, how many the plan attaches there before it. */
  position?: number;
  /** The references in its item, such as `!env PASSWORD`. What they give counts as a secret. */
  references?: string[];
}

/** How a plan was made. */
export interface Recipe {
  server: string;
  paths: readonly string[];
  overlays?: readonly string[] | undefined;
  flags: PlanFlags;
  /** The names of the variables that were given beside the files. Their values may be secrets. */
  extra_vars: readonly string[];
  /** Secrets were unset, so those that the server does not mask could not be compared. */
  no_secrets: boolean;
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
    ...{ action: text, type: text, name: part, title: part, object: part, refers: part, was: part, position: part },
    references: p.strings({ help: '' }),
    fields: p.list(change, { required: true, help: '' }),
  },
  { help: '' },
);
const SHAPE = {
  towerkit_plan: part,
  server: text,
  paths: p.strings({ required: true, help: '' }),
  overlays: p.strings({ help: '' }),
  flags: p.object(PLAN_FLAGS, { required: true, help: '' }),
  extra_vars: p.strings({ required: true, help: '' }),
  no_secrets: p.boolean({ required: true, help: '' }),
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
  const saved = outcomes.flatMap(({ entry, changes }) => {
    const references = leavesOf(entry.args).filter((leaf) => leaf instanceof Reference);
    // A fallback may be a secret, and a lookup gives none.
    const sources = references.flatMap((one) =>
      one.resolver === 'lookup' ? [] : [`${one.withArgs(one.args.slice(0, 1))}`],
    );
    // A lookup may have found an id that the plan made up.
    const settled = (leaf: unknown): unknown => (isPending(leaf) && references.length ? KNOWN_LATER : leaf);
    const attached = new Map<string, number>();
    return (operations.get(entry) ?? []).map((one, index): SavedOperation => {
      const { action, type, name, title, fields } = changes[index] as Change;
      const { was, ...details } = detailsOf(one);
      const ordered = one.action === 'attach' && catalog.relation(catalog.kind(one.kind), one.relation).ordered;
      const list = ordered ? `${one.id} ${one.relation}` : '';
      const position = attached.get(list) ?? 0;
      attached.set(list, position + 1);
      return {
        ...{ action, type, name, ...(title && { title }), ...details, ...(ordered && { position }) },
        ...{ fields: mapLeaves(fields, settled) as Change['fields'], was: secrets.redact(was) },
        ...(sources.length && { references: [...new Set(sources)].sort() }),
      };
    });
  });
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
  const overlays = recipe.overlays?.length ? recipe.overlays : undefined;
  const head = Object.entries(
    withoutUndefined({ towerkit_plan: overlays ? FORMAT : 1, ...recipe, overlays, affected }),
  ).map(([key, value]) => `  "${key}": ${toJson(value)},\n`);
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
  if (format !== 1 && format !== FORMAT) throw damaged('it has no format number.');
  const { args, problems } = checkOptions(SHAPE, value as Fields);
  if (problems.length) throw damaged(new InputError(problems.slice(0, 1)).message);
  return {
    ...(value as unknown as SavedPlan),
    overlays: args.overlays as string[] | undefined,
    flags: args.flags as PlanFlags,
  };
}

/** True for what a plan shows in place of a secret: stars, the reference that gave it or, where that was unset, nothing. */
function isHidden(value: unknown, { references = [] }: SavedOperation): boolean {
  const resolver = /^!\w+ /.exec(String(value))?.[0];
  return value === KNOWN_LATER || value === HIDDEN || references.some((one) => resolver && one.startsWith(resolver));
}

/** A text that is the same for two operations only if they are the same. */
function fingerprintOf(operation: SavedOperation): string {
  const { title: _, name: __, fields, ...data } = operation;
  const values = fields.map(({ path, before, after }) =>
    mapLeaves({ path, before, after }, (leaf) => (isHidden(leaf, operation) ? HIDDEN : leaf)),
  );
  return toJson(sortKeys({ ...data, values }));
}

/** Leaves out the changes from one unmasked secret to another, which a plan without its secrets cannot see. */
function withoutNewSecrets(operations: readonly SavedOperation[]): SavedOperation[] {
  return operations.flatMap((one) => {
    if (one.action !== 'update' || !one.references) return [one];
    const fields = one.fields.filter(({ before, after, note }) => note || before !== HIDDEN || !isHidden(after, one));
    return fields.length ? [{ ...one, fields }] : [];
  });
}

/** The changes of those of `these` operations that are left when each of `others` has taken away one that is the same. */
function changesOnlyIn(these: readonly SavedOperation[], others: readonly SavedOperation[]): Change[] {
  const counts = new Map<string, number>();
  for (const key of others.map(fingerprintOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return these.flatMap((one) => {
    const key = fingerprintOf(one);
    const left = counts.get(key) ?? 0;
    counts.set(key, left - 1);
    const { action, type, name, title, fields } = one;
    return left > 0 ? [] : [{ action, type, name, ...(title && { title }), fields }];
  });
}

/** Throws unless a plan has the same operations as the saved one, and says what differs. */
export function refuseStale(saved: SavedPlan, plan: Plan, extraVars: readonly string[]): void {
  const now = contentsOf(plan);
  const [before = [], after = []] = [saved, now].map(({ operations }) =>
    saved.no_secrets ? withoutNewSecrets(operations) : operations,
  );
  const titlesIn = (these: Fields, others: Fields): string[] =>
    Object.values(filterValues(these, (_, key) => !Object.hasOwn(others, key))).map(String);
  const differences = {
    saved: changesOnlyIn(before, after),
    now: changesOnlyIn(after, before),
    no_longer_affected: titlesIn(saved.affected, now.affected),
    also_affected: titlesIn(now.affected, saved.affected),
  };
  if (Object.values(differences).every(isEmpty)) return;
  const doomedIn = (changes: Change[], affected: string[]): Set<string | undefined> =>
    new Set([...changes.filter(({ action }) => action === 'delete').map(({ title }) => title), ...affected]);
  const doomedBefore = doomedIn(differences.saved, differences.no_longer_affected);
  // What goes in both plans would read the same under two opposite headings, so it has a heading of its own.
  const edited = new Set(
    [...doomedIn(differences.now, differences.also_affected)].filter((title) => title && doomedBefore.has(title)),
  );
  const otherChanges = (changes: Change[]): string[] =>
    renderChanges(changes.filter(({ action, title }) => action !== 'delete' || !edited.has(title)));
  const sections: [heading: string, lines: string[]][] = [
    ['Only in the saved plan:', otherChanges(differences.saved)],
    ['Only in the plan now:', otherChanges(differences.now)],
    ['Edited or created again since the plan was saved:', [...edited].map(String)],
    ['The deletions now also affect:', differences.also_affected.filter((title) => !edited.has(title))],
    ['The deletions no longer affect:', differences.no_longer_affected.filter((title) => !edited.has(title))],
    ['The saved plan was made with these variables too:', saved.extra_vars.filter((name) => !extraVars.includes(name))],
  ];
  const lines = sections.flatMap(([heading, some]) =>
    some.length ? [heading, ...some.map((line) => `  ${line}`)] : [],
  );
  throw new StalePlanError(lines, differences);
}
