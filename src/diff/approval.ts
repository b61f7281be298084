import { TaskError } from '../base/errors.ts';
import { isPending, KNOWN_LATER, wordsOf } from '../base/items.ts';
import { dig } from '../base/paths.ts';
import { isMap } from '../base/values.ts';
import { type Catalog, sameTarget, type Target, titleOfTarget } from '../catalog/index.ts';
import { changeOf } from './change.ts';
import { type Difference, differencesIn, differencesOf, formatKeys, same } from './differences.ts';
import type { Create, Delete, Operation, Request, Update } from './operation.ts';
import { MASK } from './secrets.ts';

/** Why an operation is refused: the plan did not have it, or had it from another value. `part` is the field. */
interface Objection {
  edited?: boolean;
  part?: string;
  /** An object or grant that a deletion would take along or leave broken, although the plan did not say so. */
  affected?: string;
}

/** True for what a plan could not know: the id of an object that it creates, or a value read from one. */
function isUnknown(value: unknown): boolean {
  return isPending(value) || value === KNOWN_LATER;
}

/** Equality, in which whatever the plan could not know matches anything. */
function fits(planned: unknown, actual: unknown): boolean {
  if (isUnknown(planned)) return true;
  if (Array.isArray(planned) && Array.isArray(actual) && planned.length === actual.length) {
    // The position of an unknown member in a sorted list is unknown too.
    if (planned.some(isUnknown)) return planned.every((member) => actual.some((other) => fits(member, other)));
    return planned.every((member, index) => fits(member, actual[index]));
  }
  if (!isMap(planned) || !isMap(actual)) return same(planned, actual);
  return Object.keys({ ...planned, ...actual }).every((key) => fits(dig(planned, key), dig(actual, key)));
}

/** A reference is a `Target` where the object was at hand, and otherwise its id. */
function sideFits(side: 'before' | 'after', planned: Difference, actual: Difference): boolean {
  const [a, b] = [planned[side], actual[side]];
  if (planned.link && actual.link && a && b) return sameTarget(a as Target, b as Target);
  return fits(planned.link ? dig(a, 'id') : a, actual.link ? dig(b, 'id') : b);
}

function objectToValues(catalog: Catalog, plan: readonly Operation[], actual: Create | Update): Objection | undefined {
  const kind = catalog.kind(actual.kind);
  const writes = plan.filter((one): one is Create | Update => 'after' in one && sameTarget(one, actual));
  if (actual.action === 'create' && !writes.some(({ action }) => action === 'create')) return {};
  const isNew = writes.some(({ id }) => isPending(id));
  const shown = writes.flatMap((write) => differencesOf(kind, write).map((one) => ({ ...one, action: write.action })));
  const byPath = new Map<string, typeof shown>();
  for (const one of shown) byPath.set(formatKeys(one.path), [...(byPath.get(formatKeys(one.path)) ?? []), one]);
  const unknown = shown.filter(({ after }) => after === KNOWN_LATER);
  for (const difference of differencesOf(kind, actual)) {
    if (unknown.some(({ path }) => same(path, difference.path.slice(0, path.length)))) continue;
    const part = formatKeys(difference.path);
    const alike = byPath.get(part)?.filter((one) => sideFits('after', one, difference));
    if (!alike?.length) return { part };
    // The plan read no values from an object that did not exist. If someone else has created it since, it gets the
    // planned values, but keeps its secrets and references: those would hand it to other people or point it elsewhere.
    const precious = difference.before === MASK || Boolean(difference.link && difference.before);
    const startsAlike = (one: (typeof shown)[number]): boolean =>
      one.action === 'create' ? !precious : isNew || sideFits('before', one, difference);
    if (!alike.some(startsAlike)) return { part, edited: true };
  }
  return undefined;
}

function objectToDelete(catalog: Catalog, plan: readonly Operation[], actual: Delete): Objection | undefined {
  const planned = plan.find((one): one is Delete => one.action === 'delete' && sameTarget(one, actual));
  if (!planned) return {};
  const kind = catalog.kind(actual.kind);
  // Another deletion of the same plan may have cleared a reference.
  const isCleared = (field: string): boolean => field in kind.references && actual.before[field] === null;
  const part = Object.keys(planned.before)
    .filter((field) => field in actual.before && !isCleared(field))
    .find((field) => differencesIn(kind, field, planned.before[field], actual.before[field]).length);
  return part && !isPending(planned.id) ? { part, edited: true } : undefined;
}

function sameRequest(planned: Request, actual: Request): boolean {
  const [a = [], b = []] = [planned, actual].map(({ path }) => path.split('/'));
  const samePath = a.length === b.length && a.every((step, index) => step === b[index] || isPending(Number(step)));
  return planned.method === actual.method && samePath && fits(planned.body, actual.body);
}

/** The test for an operation that sets no values: the plan must have the same one. */
function isSame(planned: Operation, actual: Operation): boolean {
  if (planned.action === 'request' || actual.action === 'request')
    return planned.action === 'request' && actual.action === 'request' && sameRequest(planned, actual);
  if (planned.action !== actual.action) return false;
  if ('member' in planned && 'member' in actual)
    return (
      planned.relation === actual.relation && sameTarget(planned.member, actual.member) && sameTarget(planned, actual)
    );
  return (
    'source' in planned &&
    'source' in actual &&
    sameTarget(planned.source, actual.source) &&
    sameTarget(planned, actual)
  );
}

function objectionTo(catalog: Catalog, plan: readonly Operation[], actual: Operation): Objection | undefined {
  if (actual.action === 'create' || actual.action === 'update') return objectToValues(catalog, plan, actual);
  if (actual.action === 'delete') return objectToDelete(catalog, plan, actual);
  if (plan.some((planned) => isSame(planned, actual))) return undefined;
  const [field] = 'member' in actual ? changeOf(catalog, actual, new Map()).fields : [];
  return { part: field && `${field.path} "${field.after ?? field.before}"` };
}

/** Identifies an object across a plan and its apply. One that the plan creates has only its name. */
function handlesOfTarget(catalog: Catalog, { kind, key, id }: Target): [byId: string, byName: string] {
  return [`${kind}/${id}`, `${kind} named ${key[catalog.kind(kind).nameField]}`];
}

/** Everything that a whole plan deletes or leaves broken. Which deletion gets there first is not part of a plan. */
export function foreseenIn(catalog: Catalog, plan: Iterable<Operation>): ReadonlySet<string> {
  const foreseen = new Set<string>();
  for (const operation of plan) {
    if (operation.action !== 'delete') continue;
    const { along = [], broken = [], grants = [] } = operation.impact ?? {};
    for (const target of [operation, ...along, ...broken])
      foreseen.add(handlesOfTarget(catalog, target)[isPending(target.id) ? 1 : 0]);
    for (const { id } of grants) foreseen.add(id);
  }
  return foreseen;
}

function objectToImpact(catalog: Catalog, foreseen: ReadonlySet<string>, actual: Operation): Objection | undefined {
  if (actual.action !== 'delete' || !actual.impact) return undefined;
  const { along, broken, grants } = actual.impact;
  const other = [...along, ...broken].find((one) => !handlesOfTarget(catalog, one).some((key) => foreseen.has(key)));
  const affected = other ? titleOfTarget(catalog, other) : grants.find(({ id }) => !foreseen.has(id))?.title;
  return affected ? { affected } : undefined;
}

function refusal(catalog: Catalog, actual: Operation, { edited, part, affected }: Objection): TaskError {
  const { action, type, name } = changeOf(catalog, actual, new Map());
  if (affected)
    return new TaskError(
      `Deleting the ${wordsOf(type)} "${name}" would affect ${affected}, which the plan did not show. It was not deleted; plan again.`,
    );
  const subject = `${part ? `${part} of ` : ''}the ${wordsOf(type)} "${name}"`;
  const [cause, outcome] = edited
    ? [`: ${subject} has been edited`, action === 'delete' ? 'It was not deleted' : 'The edit was kept']
    : [`, which did not ${action} ${subject}`, 'That was not written'];
  return new TaskError(`The server has changed since the plan${cause}. ${outcome}; plan again.`);
}

/**
 * Gives a function that throws unless `plan` has an operation: on the same object, from the same values and to the
 * same values. An operation may do less than was planned, since someone else may have done the rest.
 * A deletion may affect only what is `foreseen`.
 */
export function approvalOf(
  catalog: Catalog,
  plan: readonly Operation[],
  foreseen = foreseenIn(catalog, plan),
): (actual: Operation) => void {
  // A group may have thousands of members, so the plan is indexed by each object's id or, for a new one, its name.
  const handlesOf = (operation: Operation): [id: unknown, name: unknown] => {
    if (operation.action === 'request') return [operation.method, null];
    const { id, key, kind } = 'member' in operation ? operation.member : operation;
    return [id ?? kind, key[catalog.kind(kind).nameField]];
  };
  const index = new Map<unknown, Operation[]>();
  for (const operation of plan) {
    const [id, name] = handlesOf(operation);
    const handle = isPending(id) ? name : id;
    if (!index.get(handle)?.push(operation)) index.set(handle, [operation]);
  }
  return (actual) => {
    const candidates = handlesOf(actual).flatMap((handle) => index.get(handle) ?? []);
    const objection = objectionTo(catalog, candidates, actual) ?? objectToImpact(catalog, foreseen, actual);
    if (objection) throw refusal(catalog, actual, objection);
  };
}
