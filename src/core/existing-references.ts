import { InputError, TaskError } from '../base/errors.ts';
import { type Item, isPending, nameOf, organizationOf } from '../base/items.ts';
import { dig } from '../base/paths.ts';
import { type Fields, isMap } from '../base/values.ts';
import { type Catalog, targetOf, titleOfTarget } from '../catalog/index.ts';
import { ApiError } from '../http/index.ts';
import type { Param, Ref } from '../params/index.ts';
import type { Scope } from '../read/index.ts';
import { catalogOf } from './declaration.ts';
import type { TowerModule } from './tower-module.ts';

/** An object that exists, and one of its options that refers to others. */
export interface Referrer {
  endpoint: string;
  item: Item;
  option: string;
  param: Param;
}

/** What an option refers to now. An object that the login cannot see is given as the row summarises it, as `hidden`. */
async function currentTargets(module: TowerModule, referrer: Referrer, of: string, except: number[]): Promise<Item[]> {
  const { endpoint, item, option, param } = referrer;
  const field = param.field || option;
  const linked =
    typeof item[field] === 'number' ? [{ ...(dig(item, 'summary_fields', field) as Fields), id: item[field] }] : [];
  const held = param.element ? await module.get_members(endpoint, item, field) : linked;
  if (except.every((id) => held.some((one) => one.id === id)) && except.length) return [];
  const { type } = catalogOf(module.get_modules()).kind(of);
  const others = held.filter(({ id }) => !except.includes(id));
  return Promise.all(
    others.map(async (one) => (await module.get_one(of, { id: one.id })) ?? { ...one, type, hidden: true }),
  );
}

/** False only if the server's activity stream goes back to the object's creation and never shows it with this name. */
async function mayHaveBeenNamed(module: TowerModule, { id, type }: Item, name: string): Promise<boolean> {
  if (isPending(id)) return false;
  const filter = { [String(type)]: id, object1: type, operation__in: 'create,update', changes__contains: '"name"' };
  const records = await module
    .get_all('activity_stream', filter)
    .catch((error: unknown) => (error instanceof ApiError ? [] : Promise.reject(error)));
  const names = records.flatMap((record) => dig(record, 'changes', 'name'));
  return names.includes(name) || !records.some(({ operation }) => operation === 'create');
}

function titleOf(catalog: Catalog, row: Item): string {
  return titleOfTarget(
    catalog,
    targetOf(catalog, catalog.ofType(row.type)?.endpoint ?? '', row, () => undefined),
  );
}

/**
 * Resolves the references of one option of an existing object. A name alone is sought in the object's organization and
 * then anywhere, so by itself it could lead to a namesake elsewhere: after a rename, or where the login cannot see the
 * object that is meant. Such a name therefore keeps meaning the object that the option has now, or else is refused.
 */
export async function resolveFor(
  module: TowerModule,
  referrer: Referrer,
  of: string,
  refs: readonly Ref[],
  scope: Scope,
): Promise<Item[]> {
  const catalog = catalogOf(module.get_modules());
  const home = scope.organization ?? organizationOf(referrer.item);
  const failed = (error: unknown): Promise<TaskError> =>
    error instanceof TaskError && 'total_results' in error.result ? Promise.resolve(error) : Promise.reject(error);
  const found = await Promise.all(refs.map((ref) => module.resolve(of, ref, scope).catch(failed)));
  const heldType = catalog.launching(dig(referrer.item, 'summary_fields', referrer.option, 'unified_job_type'))?.type;
  const isSure = (one: Item | TaskError, ref: Ref): boolean => {
    if (one instanceof TaskError) return false;
    if (!('organization' in catalog.kind(of).parents) || one.managed) return true;
    const [placed, typed] = isMap(ref)
      ? ['organization' in ref || 'id' in ref, 'type' in ref || 'id' in ref]
      : [ref !== one.name, ref !== one.name];
    return (placed || organizationOf(one) === home) && (typed || (heldType ?? one.type) === one.type);
  };
  const sure = found.map((one, index) => isSure(one, refs[index] as Ref));
  if (sure.every(Boolean)) return found as Item[];

  const ids = found.map((one) => (one instanceof TaskError ? 0 : one.id));
  const dropped = await currentTargets(module, referrer, of, ids);
  const settle = async (one: Item | TaskError, ref: Ref): Promise<Item> => {
    const name = isMap(ref) ? nameOf(ref) : String(ref);
    const namesakes = dropped.filter((row) =>
      dig(ref, 'id') === undefined ? row.name === name : row.id === dig(ref, 'id'),
    );
    const [same] = namesakes.length === 1 ? namesakes : [];
    if (same && !isMap(ref)) return (await module.find(of, { id: same.id })) ?? same;
    if (same?.hidden && one instanceof TaskError) {
      if (dig(ref, 'id') === undefined)
        module.warn_unchecked(
          'reference',
          `This login cannot see "${name}" of ${referrer.option}, so only its name was compared.`,
        );
      return same;
    }
    if (one instanceof TaskError) throw one;
    for (const old of dropped.filter((row) => organizationOf(row) !== organizationOf(one) || row.type !== one.type)) {
      if (!(await mayHaveBeenNamed(module, old, name))) continue;
      const message = `"${name}" would move it from the ${titleOf(catalog, old)}, which may have had that name, to the ${titleOf(catalog, one)}. Write "${old.name}" to keep it, or give the other's organization and type.`;
      throw new InputError([{ path: [referrer.option], message }]);
    }
    return one;
  };
  return Promise.all(found.map((one, index) => (sure[index] ? (one as Item) : settle(one, refs[index] as Ref))));
}
