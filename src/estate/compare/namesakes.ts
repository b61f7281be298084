// Pairs objects that their keys do not tell apart, such as the nodes of a workflow that was drawn in the web UI, so
// that as little as possible differs. It goes by their values and by their place among their neighbours.
import { groupBy } from '../../base/lists.ts';
import { dig } from '../../base/paths.ts';
import { toJson } from '../../base/values.ts';
import { viewOf } from '../../diff/index.ts';
import { sortKeys } from '../dump/items.ts';
import type { Entity } from './entity.ts';
import type { Both } from './findings.ts';

/** The search allows this many differences, in turn. One edit makes two: it takes a trait away and adds one. */
const ALLOWANCES = [0, 1, 2, 3, 4, 6, 8];

/** How many pairs one search may try, beyond those that it takes to get through without going back. */
const MAX_TRIES = 20_000;

/** Two users' personal credentials are never the same one. The server records no owner on a superuser's own. */
export function mayBeSame(...pair: Both<Entity>): boolean {
  const [first = [], second = []] = pair.map(({ owner, object }) => {
    const owners = ((owner && dig(object.row, 'summary_fields', 'owners')) || []) as unknown[];
    return owners.map((one) => toJson([dig(one, 'type'), dig(one, 'name')]));
  });
  if (first.length && second.length) return first.some((name) => second.includes(name));
  return first.length === second.length || pair[0].owner === pair[1].owner;
}

function valuesOf({ object: { kind }, contents }: Entity): string[] {
  const values = [...(contents?.values ?? [])];
  return values.map(([field, { value }]) => `${field}: ${toJson(sortKeys(viewOf(kind, field, value)))}`);
}

/** How many traits only one of two objects has. A trait may be there several times. */
function distance(first: readonly string[], second: readonly string[]): number {
  const surplus = new Map<string, number>();
  for (const trait of first) surplus.set(trait, (surplus.get(trait) ?? 0) + 1);
  for (const trait of second) surplus.set(trait, (surplus.get(trait) ?? 0) - 1);
  return [...surplus.values()].reduce((sum, count) => sum + Math.abs(count), 0);
}

/**
 * Sorts objects into classes, in rounds. In the first, a class is the objects with the same traits. Each further round
 * splits a class by the classes of the neighbours. The more rounds two objects share, the more alike their places are.
 */
function classesOf(entities: ReadonlySet<Entity>, traitsOf: (entity: Entity) => string[]): Map<Entity, number>[] {
  const rounds: Map<Entity, number>[] = [];
  for (let count = 0; ; ) {
    const last = rounds.at(-1);
    const classes = groupBy(entities, (entity) => {
      const around = last ? entity.neighbours.map(([how, other]) => `${how} ${last.get(other)}`) : traitsOf(entity);
      return toJson([last?.get(entity), around.sort()]);
    });
    if (classes.size === count) return rounds;
    count = classes.size;
    rounds.push(new Map([...classes.values()].flatMap((members, index) => members.map((one) => [one, index]))));
  }
}

/** The objects in an order in which each follows a neighbour where it can, so that a wrong pair shows soon. */
function alongEdges(entities: readonly Entity[]): Entity[] {
  const [left, order] = [new Set(entities), [] as Entity[]];
  const visit = (entity: Entity): void => {
    if (!left.delete(entity)) return;
    order.push(entity);
    for (const [, other] of entity.neighbours) visit(other);
  };
  entities.toSorted((a, b) => b.neighbours.length - a.neighbours.length).forEach(visit);
  return order;
}

/**
 * The pairs in one group of namesakes. `paired` has a number for each pair that is settled, and `ambiguous` has the
 * identities that several objects of one server share. Where the two groups are far apart, the pairs may not be the
 * closest. The diff is then longer than it has to be, and still true.
 */
export function closestPairs(
  group: Both<readonly Entity[]>,
  paired: ReadonlyMap<Entity, number>,
  ambiguous: ReadonlySet<string>,
): Both<Entity>[] {
  const open = new Set(group.flat());
  // The set grows while it is walked.
  for (const { neighbours } of open)
    for (const [, other] of neighbours) if (!other.partner && ambiguous.has(other.identity)) open.add(other);
  const values = new Map([...open].map((entity) => [entity, valuesOf(entity)]));
  const trial = new Map<Entity, string>();
  const traitsOf = (entity: Entity): string[] => [
    ...(values.get(entity) ?? []),
    ...entity.neighbours.map(([how, other]) => `${how} ${paired.get(other) ?? trial.get(other) ?? other.identity}`),
  ];
  const rounds = classesOf(open, traitsOf);
  const roundsShared = (...[one, other]: Both<Entity>): number =>
    rounds.filter((classes) => classes.get(one) === classes.get(other)).length;

  const swapped = group[0].length > group[1].length;
  const [few, many] = swapped ? [alongEdges(group[1]), group[0]] : [alongEdges(group[0]), group[1]];
  let tries = 0;
  /** Partners for `few[index]` and all after it, with no more differences than the allowance. */
  const search = (index: number, allowance: number): Both<Entity>[] | undefined => {
    const one = few[index];
    if (!one) return [];
    const own = traitsOf(one);
    const candidates = many
      .filter((other) => !trial.has(other) && mayBeSame(one, other))
      .map((other) => ({ other, cost: distance(own, traitsOf(other)), shared: roundsShared(one, other) }))
      .sort((a, b) => a.cost - b.cost || b.shared - a.shared);
    if (!candidates.length) return search(index + 1, allowance);
    tries -= candidates.length;
    for (const { other, cost } of candidates) {
      if (cost > allowance || tries < 0) break;
      trial.set(one, `trial ${index}`).set(other, `trial ${index}`);
      const rest = search(index + 1, allowance - cost);
      if (rest) return [swapped ? [other, one] : [one, other], ...rest];
      for (const entity of [one, other]) trial.delete(entity);
    }
    return undefined;
  };
  for (const allowance of ALLOWANCES) {
    tries = MAX_TRIES + few.length * many.length;
    const found = search(0, allowance);
    if (found) return found;
  }
  tries = Infinity;
  return search(0, Infinity) ?? [];
}
