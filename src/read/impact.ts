import { NoServiceError, TaskError } from '../base/errors.ts';
import { type Item, isPending, nameOf, wordsOf } from '../base/items.ts';

import { type Catalog, endpointsOf, fateOf, holderOf, type Kind } from '../catalog/index.ts';
import type { Impact } from '../diff/index.ts';
import { hasStatus } from '../http/index.ts';
import { grantsAround } from './grants.ts';
import { readScript } from './inventory-script.ts';
import { seesEverything } from './login.ts';
import type { View } from './view.ts';

/** An object that refers to another, through a field or as the owner of a list such as `credentials`. */
export interface Use {
  kind: Kind;
  row: Item;
  field: string;
}

/** An object with its kind. */
type Found = Pick<Use, 'kind' | 'row'>;

/** What a deletion reaches, before anything is named. */
interface Reach {
  /** The object itself, and then those that the server deletes with it. */
  doomed: Found[];
  /** The uses by objects that stay, each with the object that it is `of`. A use that blocks the deletion is among them. */
  broken: (Use & { of: Found })[];
  /** Every use of the object itself, also by the doomed. */
  direct: Use[];
}

/** A list that the server lacks, or that the login may not read, shows no objects. */
function none(error: unknown): Promise<never[]> {
  return hasStatus(error, 403, 404) || error instanceof NoServiceError ? Promise.resolve([]) : Promise.reject(error);
}

/** The objects of a kind whose `field` refers to `target`. */
async function referring(view: View, { endpoint, importable }: Kind, field: string, target: Item): Promise<Item[]> {
  const match = { [field]: target.id };
  // A smart or constructed inventory only shows the hosts and groups of others.
  if (importable && target.kind) return [];
  if (endpoint === 'hosts' && !isPending(target.id))
    return view.withPlanned(endpoint, match, (await readScript(view.client, target)).hosts.find({}));
  // The server cannot filter on every field, for example not on an inventory source's credential.
  const unfiltered = async (): Promise<Item[]> =>
    (await view.find(endpoint, {})).filter((row) => row[field] === target.id);
  return view.find(endpoint, match).catch((error: unknown) => (hasStatus(error, 400) ? unfiltered() : none(error)));
}

/** The objects of a kind that have `target` in one of these relations. */
async function listing(view: View, kind: Kind, relations: readonly string[], target: Item): Promise<Use[]> {
  if (!relations.length || isPending(target.id)) return [];
  const { endpoint } = kind;
  const query = Object.fromEntries(relations.map((relation) => [`or__${relation}`, target.id]));
  const rows = await view.client
    .all(endpoint, query)
    .catch((error: unknown) => (hasStatus(error, 400) ? view.find(endpoint, {}) : none(error)));
  // The server's answer does not know what a check run has planned, so each row is asked for its members.
  const uses = rows.flatMap((row) =>
    relations.map(async (field) => {
      const members = view.planned?.isDeleted(endpoint, row.id) ? [] : await view.members(endpoint, row, field);
      return members.some(({ id }) => id === target.id) ? [{ kind, row, field }] : [];
    }),
  );
  return (await Promise.all(uses)).flat();
}

/** True for a relation within one holder, such as a group's hosts. Losing such a member breaks nothing. */
export function isInternal(catalog: Catalog, owner: Kind, member: Kind): boolean {
  const holder = holderOf(owner)?.endpoint;
  return (
    holder !== undefined && holder !== 'organizations' && holder === holderOf(catalog.kind(member.endpoint))?.endpoint
  );
}

/** Every object that refers to `target`, as far as the login can see. With `internal`, a host's groups count too. */
export async function usesOf(view: View, of: Kind, target: Item, { internal = false } = {}): Promise<Use[]> {
  const endpoints = endpointsOf(of);
  const kinds = view.catalog.kinds.filter(({ endpoint }) => view.catalog.has(endpoint));
  const lists = kinds.flatMap((kind) => {
    const fields = Object.keys(kind.references).filter((field) => endpoints.includes(kind.references[field] ?? ''));
    const relations = Object.entries(!internal && isInternal(view.catalog, kind, of) ? {} : kind.relations).flatMap(
      ([name, { endpoint }]) => (endpoints.includes(endpoint) ? [name] : []),
    );
    const byField = fields.map(async (field) =>
      (await referring(view, kind, field, target)).map((row) => ({ kind, row, field })),
    );
    return [...byField, listing(view, kind, relations, target)];
  });
  return (await Promise.all(lists)).flat();
}

function inOrder<T extends Found>(all: T[]): T[] {
  return all.sort((a, b) => a.kind.endpoint.localeCompare(b.kind.endpoint) || a.row.id - b.row.id);
}

/**
 * Follows a deletion through the objects that it takes along. With `detached`, the object is only detached from its
 * holder, so its kind's `onDelete` does not apply. `internal` is as for `usesOf`, and applies to the object itself.
 */
export async function reachOf(
  view: View,
  kind: Kind,
  item: Item,
  { detached = false, internal = false },
): Promise<Reach> {
  const idOf = (one: Found): string => `${one.kind.endpoint}/${one.row.id}`;
  const first = { kind, row: item };
  const doomed = new Map<string, Found>([[idOf(first), first]]);
  const kept: Reach['broken'] = [];
  const take = async (one: Found): Promise<Use[]> => {
    view.remember(one.kind.endpoint, one.row);
    const uses = await usesOf(view, one.kind, one.row, { internal: internal && one === first });
    const further: Promise<Use[]>[] = [];
    for (const use of uses) {
      if (fateOf(use.kind, use.field) !== 'deleted') kept.push({ ...use, of: one });
      else if (!doomed.has(idOf(use)) && doomed.set(idOf(use), use)) further.push(take(use));
    }
    await Promise.all(further);
    return uses;
  };
  const [special, direct] = await Promise.all([detached ? undefined : kind.onDelete?.(item, view), take(first)]);
  const found = (row: Item): Found => ({ kind: view.catalog.ofType(row.type) ?? kind, row });
  for (const row of special?.along ?? []) doomed.set(idOf(found(row)), found(row));
  for (const { row, lacks } of special?.broken ?? []) kept.push({ ...found(row), field: lacks, of: first });
  return { doomed: [...doomed.values()], broken: inOrder(kept.filter((use) => !doomed.has(idOf(use)))), direct };
}

/** The grants that end with these objects, each once. `inFull` is as for `grantsAround`. */
export async function grantsEndingWith(
  view: View,
  doomed: readonly Found[],
  inFull = false,
): Promise<Impact['grants']> {
  const around = await Promise.all(doomed.map((one) => grantsAround(view, one.kind, one.row, inFull)));
  return [...new Map(around.flat().map((grant) => [grant.id, grant])).values()];
}

/** What the server does when it deletes an object: what it deletes too, and what it leaves without something. */
export async function impactOf(view: View, endpoint: string, item: Item, detached: boolean): Promise<Impact> {
  const kind = view.catalog.kind(endpoint);
  const { doomed, broken } = await reachOf(view, kind, item, { detached });
  const blocker = broken.find((use) => fateOf(use.kind, use.field) === 'refused');
  if (blocker)
    throw new TaskError(
      `The ${wordsOf(kind.type)} "${nameOf(item)}" cannot be deleted while the ${wordsOf(blocker.kind.type)} "${nameOf(blocker.row)}" uses it.`,
    );
  const describe = (one: Found): ReturnType<View['complete']> => view.complete(view.target(one.kind.endpoint, one.row));
  const grants = await grantsEndingWith(view, doomed);
  // Whatever has roles can be shared with other organizations, of which this login may see nothing.
  const [me] = kind.roles ? await view.cache.snapshot.list('me') : [];
  return {
    along: await Promise.all(inOrder(doomed.slice(1)).map(describe)),
    grants,
    broken: await Promise.all(broken.map(async (use) => ({ ...(await describe(use)), lacks: use.field }))),
    ...(me && !seesEverything(me) && { partial: true }),
  };
}
