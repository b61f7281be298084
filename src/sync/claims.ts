import type { Problem } from '../base/errors.ts';
import { type Item, isPending, nameOf, wordsOf } from '../base/items.ts';
import { definitionKinds, identityFields, roleMirrored } from '../catalog/index.ts';
import { kindOf, type Task } from '../core/index.ts';
import { type ConfigEntry, problemAt } from './entry.ts';
import { placeOf } from './names.ts';

export function idOf({ type, id }: { type?: unknown; id?: unknown }): string {
  return `${type}/${id}`;
}

/** A definition in a grant. It goes by name, because the gateway and the controller may each list it under an id. */
export function definitionKey({ name }: Item): string {
  return `role_definition/${encodeURIComponent(String(name))}`;
}

/** `role` is an older role or, for a definition that stands for none, its `definitionKey`. Without a resource it is system-wide. */
export function grantOf(grantee: Item, role: unknown, resource: Item | undefined): string {
  return `${idOf(grantee)} ${role} ${resource ? idOf(resource) : 'system'}`;
}

/** Which objects the entries of a plan turned out to be about, however they spelt them. */
export class Claims {
  readonly problems: Problem[] = [];
  /** Every object that an entry manages or refers to, by its type and id. */
  readonly named = new Map<string, Item>();
  /** The entry that manages each object. */
  readonly declared = new Map<string, ConfigEntry>();
  /** The grants that entries make or revoke. */
  readonly grants = new Map<string, ConfigEntry>();
  /** The first entry that refers to each object. */
  readonly #used = new Map<string, ConfigEntry>();
  readonly #names = new Map<string, ConfigEntry>();
  readonly #repeated = new Set<ConfigEntry>();
  readonly #order: Map<ConfigEntry, number>;

  constructor(entries: readonly ConfigEntry[]) {
    this.#order = new Map(entries.map((entry, index) => [entry, index]));
  }

  /** Takes note of a task that has succeeded. */
  add(entry: ConfigEntry, { subjects, view }: Pick<Task, 'subjects' | 'view'>): void {
    const absent = entry.args.state === 'absent';
    for (const item of absent ? [] : view.referenced) {
      this.named.set(idOf(item), item);
      if (!this.#used.has(idOf(item))) this.#used.set(idOf(item), entry);
    }
    const [self] = [subjects.SELF ?? []].flat();
    const kind = kindOf(entry.module);
    if (self && kind) {
      this.named.set(idOf(self), self);
      this.#claim(this.declared, idOf(self), entry, self);
      // Two entries that are planned at once do not see each other's new object, so it is also claimed by its name.
      const identity = [...identityFields(kind), 'user', 'team'].map((field) => self[field]);
      if (isPending(self.id)) this.#claim(this.#names, JSON.stringify([kind.endpoint, identity]), entry, self);
      if (absent) this.#refuseUse(entry, self);
    }
    const types: unknown[] = kind ? [] : definitionKinds(view.catalog).map(({ type }) => type);
    const definition = [...view.referenced].find(({ type }) => types.includes(type));
    if (entry.kind !== 'role' && !definition) return;
    const role = definition ? (roleMirrored(view.catalog, definition) ?? definitionKey(definition)) : entry.args.role;
    const resources = definition && !definition.content_type ? [undefined] : [subjects.TARGET ?? []].flat();
    for (const grantee of [subjects.SOURCE ?? []].flat()) {
      for (const resource of resources) {
        const other = this.grants.get(grantOf(grantee, role, resource)) ?? entry;
        this.grants.set(grantOf(grantee, role, resource), other);
        if (absent && other.args.state !== 'absent')
          this.problems.push(
            problemAt(entry, {
              message: `revokes a role of "${nameOf(grantee)}" that ${placeOf(other)} grants. Remove one of the two items.`,
            }),
          );
      }
    }
  }

  /** Reports the later of two entries for one object. */
  twice(entries: ConfigEntry[], what: string): void {
    const [first, second] = entries.sort((a, b) => (this.#order.get(a) ?? 0) - (this.#order.get(b) ?? 0)) as [
      ConfigEntry,
      ConfigEntry,
    ];
    if (this.#repeated.has(second)) return;
    this.#repeated.add(second);
    this.problems.push(problemAt(second, { message: `the ${what} is declared twice: also at ${placeOf(first)}.` }));
  }

  #claim(claims: Map<string, ConfigEntry>, key: string, entry: ConfigEntry, item: Item): void {
    const other = claims.get(key) ?? entry;
    claims.set(key, other);
    if (other !== entry) this.twice([other, entry], `${wordsOf(item.type)} "${nameOf(item)}"`);
  }

  /** Deletions are planned last, so every use is known by then. */
  #refuseUse(deletion: ConfigEntry, item: Item): void {
    const user = this.#used.get(idOf(item));
    const message = `refers to the ${wordsOf(item.type)} "${nameOf(item)}", which ${placeOf(deletion)} deletes.`;
    if (user) this.problems.push(problemAt(user, { message }));
  }
}
