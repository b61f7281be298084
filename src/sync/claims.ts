import { formatLocation, formatPath, type Problem } from '../base/errors.ts';
import { endpointOf, type Item, nameOf, type Task, wordsOf } from '../core/index.ts';
import { type ConfigEntry, problemAt } from './entry.ts';

function placeOf({ location, path }: ConfigEntry): string {
  return location ? formatLocation(location) : formatPath(path);
}

export function idOf({ type, id }: { type?: unknown; id?: unknown }): string {
  return `${type}/${id}`;
}

export function grantOf(grantee: Item, role: unknown, resource: Item): string {
  return `${idOf(grantee)} ${role} ${idOf(resource)}`;
}

/** Which objects the entries of a plan turned out to be about, however they spelt them. */
export class Claims {
  readonly problems: Problem[] = [];
  /** The objects that entries manage, and those that they refer to. */
  readonly declared = new Map<string, ConfigEntry>();
  readonly used = new Map<string, ConfigEntry>();
  /** The grants that entries make or revoke. */
  readonly grants = new Map<string, ConfigEntry>();
  readonly #names = new Map<string, ConfigEntry>();
  readonly #repeated = new Set<ConfigEntry>();
  readonly #order: Map<ConfigEntry, number>;

  constructor(entries: readonly ConfigEntry[]) {
    this.#order = new Map(entries.map((entry, index) => [entry, index]));
  }

  /** Takes note of a task that has succeeded. */
  add(entry: ConfigEntry, { subjects, found }: Task): void {
    const absent = entry.args.state === 'absent';
    if (!absent) for (const item of found) if (!this.used.has(idOf(item))) this.used.set(idOf(item), entry);
    const [self] = [subjects.SELF ?? []].flat();
    const endpoint = entry.module.resource?.endpoint;
    if (self && endpoint) {
      const { nameField, parents } = endpointOf(endpoint);
      // Two entries that are planned at once do not see each other's new object.
      const name = JSON.stringify([
        endpoint,
        ...[nameField, ...Object.keys(parents), 'user', 'team'].map((key) => self[key]),
      ]);
      this.#claim(this.declared, idOf(self), entry, self);
      if (self.id < 0) this.#claim(this.#names, name, entry, self);
      if (absent) this.#refuseUse(entry, self);
    }
    if (entry.kind !== 'role') return;
    for (const grantee of [subjects.SOURCE ?? []].flat()) {
      for (const resource of [subjects.TARGET ?? []].flat()) {
        const other = this.grants.get(grantOf(grantee, entry.args.role, resource)) ?? entry;
        this.grants.set(grantOf(grantee, entry.args.role, resource), other);
        if (absent && other.args.state !== 'absent')
          this.problems.push(
            problemAt(entry, { message: `revokes a role of "${nameOf(grantee)}" that ${placeOf(other)} grants.` }),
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
    const user = this.used.get(idOf(item));
    const message = `refers to the ${wordsOf(item.type)} "${nameOf(item)}", which ${placeOf(deletion)} deletes.`;
    if (user) this.problems.push(problemAt(user, { message }));
  }
}
