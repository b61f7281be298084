import { InputError } from '../base/errors.ts';
import { dig } from '../base/paths.ts';
import { type Fields, own } from '../base/values.ts';
import type { Item } from '../http/index.ts';
import type { Params, Ref } from '../params/index.ts';
import type { Associations } from './associate.ts';
import { endpointOf } from './endpoints.ts';
import type { Scope } from './resolve.ts';
import type { TowerModule } from './tower-module.ts';

/** What options come to once their references are resolved. */
export interface Payload {
  fields: Fields;
  associations: Associations;
}

/** Where a task's references are sought: in its organization first, and only within its inventory or workflow. */
export interface Surroundings {
  organization?: number | null | undefined;
  parents?: Readonly<Record<string, Item | null>>;
}

export function scopeFor(endpoint: string, { organization, parents = {} }: Surroundings): Scope {
  const shared = Object.keys(endpointOf(endpoint).parents).filter(
    (field) => field !== 'organization' && parents[field],
  );
  return {
    organization,
    within: Object.fromEntries(shared.map((field) => [field, parents[field]?.id ?? null])),
    needs: [],
  };
}

/** A job has one credential of each type, or vault id. The server would refuse the second after the old one is gone. */
function refuseClash(credentials: readonly Item[]): void {
  const slotOf = (one: Item): string => `${one.credential_type} ${dig(one, 'inputs', 'vault_id') ?? ''}`;
  for (const credential of credentials) {
    const rival = credentials.find((other) => other.id !== credential.id && slotOf(other) === slotOf(credential));
    const message = `"${credential.name}" and "${rival?.name}" are of one type, and a job takes only one of each.`;
    if (rival) throw new InputError([{ path: ['credentials'], message }]);
  }
}

/** Turns each given option into a field or an association, as its declaration says. */
export async function payloadOf(
  module: TowerModule,
  params: Params,
  args: Fields,
  around: Surroundings,
): Promise<Payload> {
  const resolve = (endpoint: string, ref: unknown): Promise<Item> =>
    module.resolve(endpoint, ref as Ref, scopeFor(endpoint, around));
  const payload: Payload = { fields: {}, associations: {} };
  const given = Object.entries(params).filter(([name, { field }]) => field !== false && own(args, name) !== undefined);
  const values = await Promise.all(
    given.map(([name, { endpoint, element }]) => {
      const value = args[name];
      if (endpoint && value !== null) return around.parents?.[name] ?? resolve(endpoint, value);
      return element?.endpoint
        ? Promise.all((value as Ref[]).map((ref) => resolve(element.endpoint as string, ref)))
        : value;
    }),
  );
  for (const [index, [name, { field, element }]] of given.entries()) {
    if (name === 'credentials' && element?.endpoint) refuseClash(values[index] as Item[]);
    if (element?.endpoint) payload.associations[field || name] = values[index] as Item[];
    else payload.fields[field || name] = values[index];
  }
  return payload;
}
