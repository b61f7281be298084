import { InputError } from '../base/errors.ts';
import type { Item } from '../base/items.ts';
import { perObject } from '../base/memo.ts';
import { dig } from '../base/paths.ts';
import { type Fields, own } from '../base/values.ts';
import type { Kind } from '../catalog/index.ts';
import type { Param, Params, Ref } from '../params/index.ts';
import type { Scope } from '../read/index.ts';
import type { Associations } from '../write/index.ts';
import { catalogOf } from './declaration.ts';
import { resolveFor } from './existing-references.ts';
import type { TowerModule } from './tower-module.ts';

/** A task's options as fields and associations, with their references resolved. */
export interface Payload {
  fields: Fields;
  associations: Associations;
}

/** Where a task's references are sought: in its organization first, and only within its inventory or workflow. */
export interface Surroundings {
  organization?: number | null | undefined;
  parents?: Readonly<Record<string, Item | null>>;
}

/** Where an object of this kind is sought. A group's hosts, for example, must be in the group's inventory. */
export function scopeFor(kind: Kind, { organization, parents = {} }: Surroundings): Scope {
  const shared = Object.keys(kind.parents).filter((field) => field !== 'organization' && parents[field]);
  return {
    organization,
    within: Object.fromEntries(shared.map((field) => [field, parents[field]?.id ?? null])),
    needs: [],
  };
}

/**
 * A job has one credential of each type, and one for each vault id. The server would refuse a second one only after
 * the old credentials had been detached.
 */
function refuseClash(credentials: readonly Item[]): void {
  const slotOf = (one: Item): string => `${one.credential_type} ${dig(one, 'inputs', 'vault_id') ?? ''}`;
  for (const credential of credentials.filter(({ hidden }) => !hidden)) {
    const rival = credentials.find((other) => other.id !== credential.id && slotOf(other) === slotOf(credential));
    const message = `"${credential.name}" and "${rival?.name}" are of one type, and a job takes only one of each.`;
    if (rival) throw new InputError([{ path: ['credentials'], message }]);
  }
}

const storedOptions = perObject((params: Params) => Object.entries(params).filter(([, { field }]) => field !== false));

/** Turns each given option into a field or an association, as its declaration says. They are for `existing`, if given. */
export async function payloadOf(
  module: TowerModule,
  params: Params,
  args: Fields,
  around: Surroundings,
  existing?: { endpoint: string; item: Item } | null,
): Promise<Payload> {
  const resolve = (option: string, endpoint: string, refs: Ref[]): Promise<Item[]> => {
    const scope = scopeFor(catalogOf(module.get_modules()).kind(endpoint), around);
    if (!existing) return Promise.all(refs.map((ref) => module.resolve(endpoint, ref, scope)));
    return resolveFor(module, { ...existing, option, param: params[option] as Param }, endpoint, refs, scope);
  };
  const payload: Payload = { fields: {}, associations: {} };
  const given = storedOptions(params).filter((entry) => own(args, entry[0]) !== undefined);
  const values = await Promise.all(
    given.map(async ([name, { endpoint, element }]) => {
      const value = args[name];
      if (endpoint && value !== null)
        return around.parents?.[name] ?? (await resolve(name, endpoint, [value as Ref]))[0];
      return element?.endpoint ? resolve(name, element.endpoint, value as Ref[]) : value;
    }),
  );
  for (const [index, [name, { field, element }]] of given.entries()) {
    if (name === 'credentials' && element?.endpoint) refuseClash(values[index] as Item[]);
    if (element?.endpoint) payload.associations[field || name] = values[index] as Item[];
    else payload.fields[field || name] = values[index];
  }
  return payload;
}
