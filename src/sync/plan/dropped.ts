import { type Item, isPending } from '../../base/items.ts';
import { dig } from '../../base/paths.ts';
import type { Operation } from '../../diff/index.ts';
import { usesOf, type View } from '../../read/index.ts';
import { type Claims, idOf } from '../claims.ts';
import type { ConfigEntry } from '../entry.ts';

/** The members that an operation takes off something, by detaching them or by deleting what lists them in its row. */
function released({ catalog, known }: View, operation: Operation): string[] {
  const typeOf = (endpoint: string): string => catalog.kind(endpoint).type;
  if (operation.action === 'detach') return [idOf({ type: typeOf(operation.member.kind), id: operation.member.id })];
  if (operation.action !== 'delete') return [];
  return [operation, ...(operation.impact?.along ?? [])].flatMap(({ kind, id }) =>
    Object.entries(catalog.kind(kind).relations).flatMap(([relation, { endpoint }]) =>
      ((dig(known(kind, id ?? 0), 'summary_fields', relation, 'results') ?? []) as Item[]).map((member) =>
        idOf({ type: typeOf(endpoint), id: member.id }),
      ),
    ),
  );
}

/** Notes which objects lose a user in a plan. The server deletes a label that loses its last. */
export class Dropped {
  readonly #released = new Set<string>();

  add(view: View, operations: readonly Operation[]): void {
    for (const operation of operations) for (const key of released(view, operation)) this.#released.add(key);
  }

  /** Entries that create again, at the end of the run, each enforced or protected object that the server will have dropped by then. */
  async replacements(view: View, claims: Claims): Promise<ConfigEntry[]> {
    const lists = [...this.#released].map(async (key): Promise<ConfigEntry[]> => {
      const [entry, row] = [claims.declared.get(key), claims.named.get(key)];
      const kind = view.catalog.ofType(row?.type);
      if (!row || !kind?.droppedWhenUnused || isPending(row.id)) return [];
      if (!entry || !(entry.args.state === 'enforced' || entry.protected)) return [];
      if ((await usesOf(view, kind, row)).length) return [];
      view.planned?.delete(kind.endpoint, row.id);
      return [
        { ...entry, args: { ...entry.args, name: row.name, new_name: undefined }, stage: 'last', protected: false },
      ];
    });
    return (await Promise.all(lists)).flat();
  }
}
