// Finds each object's partner on the other server. The key decides that, except for namesakes and generated names.
import { groupBy } from '../../base/lists.ts';
import type { Entity } from './entity.ts';
import type { Both } from './findings.ts';
import { closestPairs, mayBeSame } from './namesakes.ts';

/** Sets the `partner` of every object that both servers have. */
export function pair(sides: Both<readonly Entity[]>): void {
  /** A number that only the two partners have. */
  const numbers = new Map<Entity, number>();
  const join = (from: Entity, to: Entity): void => {
    [from.partner, to.partner] = [to, from];
    const number = numbers.size;
    numbers.set(from, number).set(to, number);
  };
  const shared = sides.flatMap((entities) => [...groupBy(entities, ({ identity }) => identity)]);
  const ambiguous = new Set(shared.flatMap(([identity, { length }]) => (length > 1 ? identity : [])));

  const pairGroup = (...group: Both<Entity[]>): void => {
    // A generated name counts where both servers have it, as they do if one was built from the other's dump.
    const [from, to] = group.map((entities) => groupBy(entities, ({ object }) => object.name));
    for (const [name, [one, ...others]] of from ?? []) {
      const [match, ...rivals] = to?.get(name) ?? [];
      if (one && match && !others.length && !rivals.length && mayBeSame(one, match)) join(one, match);
    }
    const [left = [], right = []] = group.map((entities) => entities.filter(({ partner }) => !partner));
    if (left.length && right.length)
      for (const [one, match] of closestPairs([left, right], numbers, ambiguous)) join(one, match);
  };

  // Holders come first, since only the objects of two partners can be partners.
  for (const depth of [...new Set(sides.flat().map((entity) => entity.depth))].sort((a, b) => a - b)) {
    const [from, to] = sides.map((entities) =>
      groupBy(
        entities.filter((one) => one.depth === depth && one.parents.every(({ partner }) => partner)),
        ({ identity, parents }) => `${identity} ${parents.map((parent) => numbers.get(parent))}`,
      ),
    );
    for (const [key, group] of from ?? []) pairGroup(group, to?.get(key) ?? []);
  }
}
