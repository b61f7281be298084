import { InputError, NoServiceError, NotFoundError } from '../base/errors.ts';
import { type Item, wordsOf } from '../base/items.ts';
import { needing } from '../base/references.ts';
import { type Fields, filterValues, isEmpty, mapValues, trimmed } from '../base/values.ts';
import { defineKind, type Kind, type Traits } from '../catalog/index.ts';
import { hasStatus } from '../http/index.ts';
import { type Args, type Input, type Param, type Params, p, type Ref } from '../params/index.ts';
import { type Description, type Example, fieldOf, kindOf, type Typed } from './declaration.ts';
import { defaultsFor } from './enforce.ts';
import type { Module } from './module.ts';
import { type Payload, payloadOf, type Surroundings, scopeFor } from './payload.ts';
import { ResourceFinder } from './resource-finder.ts';
import type { Result, Task } from './task.ts';
import { type Step, type TowerModule, taskOf, type WriteOptions } from './tower-module.ts';

const state = p.choice(['present', 'absent', 'exists', 'enforced'], {
  default: 'present',
  field: false,
  help: 'present creates or updates it, absent deletes it, exists creates it only if it is missing, enforced also resets the options that are left out.',
});
const new_name = p.string({ field: false, help: 'New name, to rename it.' });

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
  /** The state is `enforced`. The stored options that were left out have their defaults in `args`. */
  exact: boolean;
  /** What `converge` will copy. */
  source: Item | null;
  around: Surroundings;
  /** Copies, creates or updates the object, and leaves the task open. */
  converge(options?: WriteOptions): Promise<Step>;
}

export interface Resource<P extends Params> extends Description<P> {
  endpoint: string;
  /** The API that has the endpoint, if that is not the controller's but another that a gateway lists, such as `eda`. */
  service?: string;
  /** How the server treats these objects, where that is not plain from the options. */
  traits?: Traits;
  /** The option that names the object, then those that the name is unique within. */
  identity: readonly [keyof P & string, ...(keyof P & string)[]];
  /** Options that the server needs for a new object, so that a check run fails where the real one would. */
  neededToCreate?: readonly (keyof P & string)[];
  /** A gateway can do without those options. */
  neededOnlyWithoutGateway?: boolean;
  /** Options that cannot be changed once the object exists. The server may ignore the attempt, so it is refused here. */
  fixed?: readonly (keyof P & string)[];
  /** `state: exists` fails if the object is missing, instead of creating it. */
  existsOnlyChecks?: boolean;
  /** `run` and `narrow` read only the fields that options set. Many hosts can then be read without their whole rows. */
  readsOnlyOptions?: boolean;
  examples?: readonly Example<NoInfer<Input<WithCommon<P>>>>[];
  /** Rewrites the options before the object is looked up. */
  prepare?(args: Args<P>, module: TowerModule): Args<P> | Promise<Args<P>>;
  /** Picks among objects of the same identity. */
  narrow?(candidates: Item[], module: TowerModule, args: Args<P>, around: Surroundings): Promise<Item[]>;
  /** Gives SOURCE and TARGET when `state` is `exists` and the object is there, because `run` is not called then. */
  ends?(existing: Item, around: Surroundings): Task['subjects'];
  run?(task: ResourceTask<Args<P>>): Promise<Result>;
}

/** Refuses what the server would refuse only after other writes, or would ignore. */
async function checkWanted(
  resource: Resource<Params>,
  module: TowerModule,
  args: Fields,
  existing: Item | null,
  what: string,
): Promise<void> {
  for (const option of existing ? (resource.fixed ?? []) : []) {
    const wanted = { [fieldOf(resource.params, option)]: args[option] };
    const [change] = module.compare_fields(resource.endpoint, existing ?? {}, wanted);
    const message = `cannot be changed from ${change?.before} to ${change?.after}; delete the ${what} first.`;
    if (change) throw new InputError([{ path: [option], message }]);
  }
  if (existing || !isEmpty(args.copy_from)) return;
  if (resource.neededOnlyWithoutGateway && (await module.has_service('gateway'))) return;
  const missing = (resource.neededToCreate ?? []).filter((option) => isEmpty(args[option]));
  const message = `is needed to create the ${what}.`;
  if (missing.length) throw new InputError(missing.map((option) => ({ path: [option], message })));
}

async function runResource(
  resource: Resource<Params>,
  kind: Kind,
  module: TowerModule,
  given: Fields,
): Promise<Result> {
  const { endpoint, params, identity } = resource;
  const prepare = async (options: Fields): Promise<Fields> => (await resource.prepare?.(options, module)) ?? options;
  const exact = given.state === 'enforced';
  let args = await prepare(given);
  const name = args[identity[0]] as string | number;
  const newName = trimmed(String(args[`new_${identity[0]}`] ?? ''));
  const finder = new ResourceFinder(resource, kind, module, args);

  if (args.state === 'absent') {
    const found = finder.surroundings().then((around) => finder.find(name, around));
    // An object whose parent is missing has been deleted with that parent.
    const existing = await found.catch((error: unknown) =>
      error instanceof NotFoundError ? null : Promise.reject(error),
    );
    return module.delete_if_needed(endpoint, existing);
  }

  // A new object needs all its secrets, so a failure names the missing ones even if it comes before they are used.
  const failNew = (error: unknown): never => {
    if (error instanceof NotFoundError || error instanceof InputError) needing(args);
    throw error;
  };
  const around = await finder
    .surroundings()
    .catch((error: unknown) => (error instanceof NotFoundError ? failNew(error) : Promise.reject(error)));
  const newHome = isEmpty(args.new_organization)
    ? null
    : await module.resolve('organizations', args.new_organization as Ref);
  // The object is also sought under its new name and in its new organization, so that a rename or a move can be run again.
  const findIn = async (place: typeof around): Promise<Item | null> =>
    (await finder.find(name, place)) ?? (newName ? finder.find(newName, place) : null);
  const find = async (): Promise<Item | null> =>
    (await findIn(around)) ?? (newHome && findIn({ organization: newHome.id, parents: { organization: newHome } }));
  const existing = await find();
  if (existing && args.state === 'exists') {
    module.offer(resource.ends?.(existing, around) ?? {});
    return module.update_if_needed(endpoint, existing, {});
  }
  if (args.state === 'exists' && resource.existsOnlyChecks)
    throw new NotFoundError(
      `The ${wordsOf(kind.type)} "${name}" does not exist, and state: exists does not create it.`,
    );
  const write = async (): Promise<Result> => {
    // An organization that is no part of the identity still says where references are sought.
    if (params.organization?.endpoint && params.organization.field !== false && !isEmpty(args.organization))
      around.organization ??= await module.resolve_name_to_id('organizations', args.organization as Ref);
    await checkWanted(resource, module, args, existing, `${wordsOf(kind.type)} "${name}"`);

    const copying = !existing && !isEmpty(args.copy_from);
    const source = copying ? await module.resolve(endpoint, args.copy_from as Ref, scopeFor(kind, around)) : null;
    const current = exact && (existing ?? source);
    if (current) {
      const { keep, keepsExtensions } = taskOf(module).writer;
      const defaults = defaultsFor(resource, kind, current, given, (keys) =>
        keep(current.id, { keys, declared: false }),
      );
      const isReset = (_: unknown, option: string): boolean => !(keepsExtensions && kind.extensions?.[option]);
      args = await prepare({ ...given, ...filterValues(defaults, isReset) });
    }
    const { fields, associations } = await payloadOf(
      module,
      params,
      args,
      around,
      existing && { endpoint, item: existing },
    );
    // What is no option of the module is a field that the server has said it has.
    Object.assign(
      fields,
      filterValues(given, (_, key) => !Object.hasOwn(params, key)),
    );
    fields[kind.nameField] = newName || (existing ? undefined : trimmed(String(name)));
    if (newHome) fields.organization = newHome;
    if (!isEmpty(args.copy_from)) module.set_result({ copied: copying });

    const converge: ResourceTask<Fields>['converge'] = (options = {}) => {
      const all = {
        associations,
        find,
        copy_from: source,
        enforced: exact,
        ...options,
        handle_response: false,
      } as const;
      return module.create_or_update_if_needed(endpoint, existing, fields, all);
    };
    if (resource.run)
      return resource.run({ module, args, given, existing, exact, source, around, fields, associations, converge });
    await converge();
    return module.finish();
  };
  return existing || !isEmpty(args.copy_from) ? write() : write().catch(failNew);
}

/** A server that has no list of a module's objects lacks the whole feature, as Ascender lacks role definitions. */
function asLackingFeature(error: unknown, endpoint: string): unknown {
  const lacking = hasStatus(error, 404) && new RegExp(`/v\\d/${endpoint}/(\\?|$)`).test(error.url);
  return lacking ? new NoServiceError(`This server has no ${wordsOf(endpoint)}.`) : error;
}

/** An empty text cannot clear part of an object's identity, and playbooks use it for "not given". */
function identifying(param: Param): Param {
  return { ...param, decode: (value, place) => (value === '' ? undefined : param.decode(value, place)) };
}

/**
 * The result of a resource that is not to be absent. Without a `run`, `Ending` is `never` and there is always an id.
 * The compiler also infers no `Ending` where the caller gives type arguments, but then it knows no endpoint either.
 */
type ResultOf<Ending, Endpoint> = [Ending] extends [never]
  ? string extends Endpoint
    ? Result
    : Result & { id: number }
  : Awaited<Ending>;

/** Declares a module that creates, updates and deletes the objects of one endpoint. */
export function defineResource<
  P extends Params,
  Ending extends Promise<Result> = never,
  Endpoint extends string = string,
  Service extends string = string,
  List extends string = string,
  const Renames = unknown,
  Rows = unknown,
>(
  declaration: Omit<Resource<P>, 'run'> &
    Typed<List, Renames, Rows> & {
      endpoint: Endpoint;
      service?: Service;
      run?(task: ResourceTask<Args<P>>): Ending | ([Ending] extends [never] ? Promise<Result> : never);
    },
): Module<
  WithCommon<P>,
  { result: ResultOf<Ending, Endpoint>; list: List; renames: Renames; rows: Rows; endpoint: Endpoint; service: Service }
>;
export function defineResource<P extends Params>(declaration: Resource<P>): Module<WithCommon<P>> {
  const { identity, neededToCreate, service, traits, summary, rules, joins, examples, returns, list, kinds } =
    declaration;
  const { endpoint, type } = defineKind({ ...traits, endpoint: declaration.endpoint, service });
  const declared = mapValues(declaration.params, (param, name) =>
    identity.includes(name) ? identifying(param) : param,
  );
  const params = { ...declared, ...(identity[0] === 'name' && { new_name }), state, ...declared };
  const resource = { ...declaration, endpoint, params } as unknown as Resource<Params>;
  const defined: Module<WithCommon<P>> = {
    summary,
    params: params as unknown as WithCommon<P>,
    rules,
    joins,
    examples,
    list,
    kinds,
    returns: {
      id: `Id of the ${wordsOf(type)}.`,
      ...('copy_from' in params && { copied: 'With copy_from: whether a copy was made.' }),
      ...returns,
    },
    resource: { endpoint, identity, neededToCreate, traits, existsOnlyChecks: declaration.existsOnlyChecks },
    run: (module, args) =>
      runResource(resource, kindOf(defined) as Kind, module, args).catch((error: unknown) =>
        Promise.reject(asLackingFeature(error, endpoint)),
      ),
  };
  return defined;
}
