import { TaskError } from '../base/errors.ts';
import { type Item, wordsOf } from '../base/items.ts';
import { toJson } from '../base/values.ts';
import { type Catalog, identityFields, identityOf } from '../catalog/index.ts';
import { bodyOf, type Operation, type Request } from '../diff/index.ts';
import type { Client } from '../http/index.ts';

/** Milliseconds. AWX ends a request that has run for two minutes. */
const LIFETIME = 120_000;

type Write = Exclude<Operation, Request>;

/** One thing that a write makes true: what it is about, such as a field of one object, and the value. */
type Claim = [topic: string, value: unknown];

/** By topic, the values that stray requests would set, each with the time until which it may arrive. */
const straysOf = new WeakMap<Client, Map<string, { value: string; until: number }>>();

function existence(catalog: Catalog, { kind }: Write, item: Item): string {
  return `${kind} ${toJson(identityOf(catalog.kind(kind), item))}`;
}

/** What this write would make true again if it arrived late. A late deletion finds its id gone, and does nothing. */
function claimsOf(catalog: Catalog, write: Write, item: Item): Claim[] {
  const path = `${write.kind}/${item.id}`;
  switch (write.action) {
    case 'create':
      return [[existence(catalog, write, item), true]];
    case 'update':
      return Object.entries(bodyOf(catalog.kind(write.kind), write)).map(([field, to]) => [`${path}/${field}`, to]);
    case 'attach':
    case 'detach':
      return [[`${path}/${write.relation}/${write.member.id}`, write.action]];
    default:
      return [];
  }
}

/** True if the write frees the object's name, so that a late create would make the object anew. */
function freesName(catalog: Catalog, write: Write): boolean {
  if (write.action !== 'update') return write.action === 'delete';
  return identityFields(catalog.kind(write.kind)).some((field) => field in write.after);
}

/**
 * A stray is a request that got no clear reply and was never seen to arrive. Sending it again does the job, but the
 * stray may still arrive and undo a later write. This refuses such a later write. Otherwise it gives the function
 * to call if this write leaves a stray itself.
 */
export function guardAgainstStrays(client: Client, catalog: Catalog, write: Write, item: Item): () => void {
  const strays = straysOf.get(client);
  if (strays) {
    const claims = claimsOf(catalog, write, item);
    if (freesName(catalog, write)) claims.push([existence(catalog, write, item), false]);
    for (const [topic, value] of claims) {
      const stray = strays.get(topic);
      if (!stray || stray.until < performance.now() || stray.value === toJson(value)) continue;
      const kind = catalog.kind(write.kind);
      const what = kind.singleton ? kind.type : `${wordsOf(kind.type)} "${catalog.nameOf(item, kind)}"`;
      throw new TaskError(
        `An earlier write to the ${what} got no clear reply. It may still arrive and undo this one, ` +
          'so this one was not sent. Wait two minutes, and run again.',
      );
    }
  }
  return () => {
    const all = straysOf.get(client) ?? new Map();
    straysOf.set(client, all);
    for (const [topic, value] of claimsOf(catalog, write, item))
      all.set(topic, { value: toJson(value), until: performance.now() + LIFETIME });
  };
}
