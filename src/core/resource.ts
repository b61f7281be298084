import { InputError, NotFoundError } from '../base/errors.ts';
import { type Fields, isEmpty, mapValues } from '../base/values.ts';
import type { Item } from '../http/index.ts';
import { type Args, type Input, type Param, type Params, p, type Ref } from '../params/index.ts';
import { copy } from './copies.ts';
import { endpointOf, organizationOf, wordsOf } from './endpoints.ts';
import { type Payload, payloadOf, type Surroundings, scopeFor } from './links.ts';
import type { Description, Example, Module, Result } from './module.ts';
import { candidatesOf, label, onlyOne, type Scope } from './resolve.ts';
import type { Match } from './table.ts';
import type { Task } from './task.ts';
import { type Step, type TowerModule, taskOf, type WriteOptions } from './tower-module.ts';

const state = p.choice(['present', 'absent', 'exists'], {
  default: 'present',
  field: false,
  help: 'present creates or updates it, absent deletes it, exists creates it only if it is missing.',
});
const new_name = p.string({ field: false, help: 'Name to change it to.' });

/** The options that every resource has, unless it declares its own. */
type WithCommon<P> = P &
  Omit<{ state: typeof state } & ('name' extends keyof P ? { new_name: typeof new_name } : unknown), keyof P>;

/** A resource's task with its references resolved and nothing written yet. `fields` and `associations` may be edited. */
export interface ResourceTask<A> extends Payload {
  module: TowerModule;
  args: A;
  /** The options before `prepare`. */
  given: A;
  existing: Item | null;
  /** What `converge` will copy. */
  source: Item | null;
  around: Surroundings;
  /** Copies, creates or updates the object, and leaves the task open. */
  converge(options?: WriteOptions): Promise<Step>;
}

export interface Resource<P extends Params> extends Description<P> {
  endpoint: string;
  /** The option that names the object, then those that the name is unique within. */
  identity: readonly [keyof P & string, ...(keyof P & string)[]];
  /** Options that the server needs for a new object, so that a check run fails where the real one would. */
  neededToCreate?: readonly (keyof P & string)[];
  /** Options that cannot be changed once the object exists. The server may ignore the attempt, so it is refused here. */
  fixed?: readonly (keyof P & string)[];
  examples?: readonly Example<NoInfer<Input<WithCommon<P>>>>[];
  /** Rewrites the options before anything is looked up. */
  prepare?(args: Args<P>): Args<P>;
  /** Picks among objects of the same identity. */
  narrow?(candidates: Item[], module: TowerModule, args: Args<P>, around: Surroundings): Promise<Item[]>;
  /** SOURCE and TARGET, for an object that only has to exist and does, so that `run` is not called. */
  ends?(existing: Item, around: Surroundings): Task['subjects'];
  run?(task: ResourceTask<Args<P>>): Promise<Result>;
}

/** Resolves the options that say where the object is. A stated organization binds them. */
async function surroundingsOf(
  module: TowerModule,
  { identity, params }: Resource<Params>,
  args: Fields,
): Promise<Required<Surroundings>> {
  const names = identity.slice(1).filter((name) => params[name]?.endpoint && args[name] !== undefined);
  const inOrganization = (name: string): boolean => 'organization' in endpointOf(params[name]?.endpoint ?? '').parents;
  const binding = !isEmpty(args.organization) && names.some((name) => name === 'organization' || inOrganization(name));
  // A deletion shows no error for a missing parent, so it does not pay for a suggestion.
  const resolve = async (endpoint: string, ref: Ref, scope?: Scope): Promise<Item> =>
    args.state === 'absent'
      ? ((await module.find(endpoint, ref, scope)) ?? Promise.reject(new NotFoundError(label(endpoint, ref))))
      : module.resolve(endpoint, ref, scope);
  const stated = binding ? await resolve('organizations', args.organization as Ref) : null;
  const parents: Record<string, Item | null> = {};
  for (const name of names) {
    const within: Match = stated && inOrganization(name) ? { organization: stated.id } : {};
    const known = name === 'organization' ? stated : args[name] === null ? null : undefined;
    parents[name] =
      known !== undefined ? known : await resolve(params[name]?.endpoint ?? '', args[name] as Ref, { within });
  }
  const inherited = Object.values(parents).map(
    (parent) => parent && parent.type !== 'credential_type' && organizationOf(parent),
  );
  return { organization: stated?.id ?? (inherited.find(Boolean) || null), parents };
}

/** True if another object stands where `item` would under this name. Without a parent, names may repeat. */
async function isTaken(task: Task, endpoint: string, item: Item, name: string): Promise<boolean> {
  const { nameField, parents } = endpointOf(endpoint);
  const within = mapValues(parents, (_, field) => item[field]);
  if (item[nameField] === name || Object.values(within).some(isEmpty)) return false;
  const namesakes = await task.find(endpoint, { ...within, [nameField]: name } as Match);
  return namesakes.some(({ kind }) => endpoint !== 'credential_types' || kind === item.kind);
}

async function runResource(resource: Resource<Params>, module: TowerModule, given: Fields): Promise<Result> {
  const { endpoint, params, identity } = resource;
  const args: Fields = resource.prepare?.(given) ?? given;
  const task = taskOf(module);
  const [nameOption] = identity;
  const name = args[nameOption] as string | number;
  const newName = String(args[`new_${nameOption}`] ?? '').trim();
  const needs = Object.keys(params).filter((option) => params[option]?.field !== false && args[option] !== undefined);
  const lookUp = async (ref: Ref, { parents }: Required<Surroundings>): Promise<Item | null> => {
    const within = mapValues(parents, (parent) => parent?.id ?? null);
    const found = await candidatesOf(task, endpoint, ref, { within, needs }, true);
    return onlyOne((await resource.narrow?.(found, module, args, { parents })) ?? found, `The ${label(endpoint, ref)}`);
  };

  if (args.state === 'absent') {
    const found = surroundingsOf(module, resource, args).then((around) => lookUp(name, around));
    // Whatever was in a missing parent went with it.
    const existing = await found.catch((error: unknown) =>
      error instanceof NotFoundError ? null : Promise.reject(error),
    );
    return module.delete_if_needed(endpoint, existing);
  }

  const around = await surroundingsOf(module, resource, args);
  // Under its new name too, so that a rename can be run again.
  const find = async (): Promise<Item | null> =>
    (await lookUp(name, around)) ?? (newName ? lookUp(newName, around) : null);
  const existing = await find();
  if (existing && args.state === 'exists') {
    module.offer(resource.ends?.(existing, around) ?? {});
    return module.update_if_needed(endpoint, existing, {});
  }
  // In a real run the server says so, and a request is saved.
  if (existing && newName && task.check && (await isTaken(task, endpoint, existing, newName)))
    throw new InputError([{ path: [`new_${nameOption}`], message: `the ${label(endpoint, newName)} exists already.` }]);

  for (const option of existing ? (resource.fixed ?? []) : []) {
    const [change] = task.compare(endpoint, existing ?? {}, { [option]: args[option] }).fields;
    const message = `cannot be changed from ${change?.before} to ${change?.after}; delete the ${label(endpoint, name)} first.`;
    if (change) throw new InputError([{ path: [option], message }]);
  }
  // An organization that is only a field still says where references are sought.
  if (params.organization && params.organization.field !== false && !isEmpty(args.organization))
    around.organization ??= await module.resolve_name_to_id('organizations', args.organization as Ref);

  const copying = !existing && !isEmpty(args.copy_from);
  const missing = existing || copying ? [] : (resource.neededToCreate ?? []).filter((option) => isEmpty(args[option]));
  if (missing.length) {
    throw new InputError(
      missing.map((option) => ({ path: [option], message: `is needed to create the ${label(endpoint, name)}.` })),
    );
  }
  const source = copying
    ? await module.resolve(endpoint, args.copy_from as Ref, scopeFor(endpoint, around))
    : undefined;
  const { fields, associations } = await payloadOf(module, params, args, around);
  fields[nameOption] = newName || (existing ? undefined : String(name).trim());
  if (!isEmpty(args.copy_from)) task.result.copied = copying;

  const converge: ResourceTask<Fields>['converge'] = async (options = {}) => {
    const made = source && (await copy(task, endpoint, source, String(fields[nameOption])));
    const all = { associations, find, ...options, handle_response: false } as const;
    const step = await module.create_or_update_if_needed(endpoint, made ?? existing, fields, all);
    return made ? { ...step, changed: true } : step;
  };
  if (resource.run)
    return resource.run({
      module,
      args,
      given,
      existing,
      source: source ?? null,
      around,
      fields,
      associations,
      converge,
    });
  await converge();
  return module.finish();
}

/** An empty text cannot clear part of an object's identity, and playbooks use it for "not given". */
function identifying(param: Param): Param {
  return { ...param, decode: (value, place) => (value === '' ? undefined : param.decode(value, place)) };
}

/** Declares a module that creates, updates and deletes the objects of one endpoint. */
export function defineResource<P extends Params>(declaration: Resource<P>): Module<WithCommon<P>> {
  const { endpoint, identity, summary, rules, joins, examples, returns } = declaration;
  const declared = mapValues(declaration.params, (param, name) =>
    identity.includes(name) ? identifying(param) : param,
  );
  const params = { ...declared, ...(identity[0] === 'name' && { new_name }), state, ...declared };
  const resource = { ...declaration, params } as unknown as Resource<Params>;
  return {
    summary,
    params: params as unknown as WithCommon<P>,
    rules,
    joins,
    examples,
    returns: {
      id: `Id of the ${wordsOf(endpointOf(endpoint).type)}.`,
      ...('copy_from' in params && { copied: 'With copy_from: whether a copy was made.' }),
      ...returns,
    },
    resource: { endpoint, identity, neededToCreate: declaration.neededToCreate },
    run: (module, args) => runResource(resource, module, args),
  };
}
