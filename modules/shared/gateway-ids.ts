// The gateway's modules take and give the gateway's ids. The modules that do their work use the controller's.
import { dig, type Item, NotFoundError, type Ref, type Result, type TowerModule, trimmed } from '../../src/kit.ts';

type Shared = 'organizations' | 'teams' | 'users';

export const idReturns = {
  id: 'Its id at the gateway, which the other modules of the gateway take.',
  controller_id: "Its id at the controller, which the controller's modules take.",
};

const ansibleIdOf = (row: Item | null): unknown => dig(row, 'summary_fields', 'resource', 'ansible_id');

/** The object that has this id at the gateway. Without a gateway, the controller's ids are the only ones. */
async function byGatewayId(module: TowerModule, endpoint: Shared, id: number): Promise<Item | null> {
  if (!(await module.has_service('gateway'))) return module.get_one(endpoint, { id });
  const resource__ansible_id = ansibleIdOf(await module.get_one(`gateway:${endpoint}`, { id }));
  if (resource__ansible_id) return module.get_one(endpoint, { resource__ansible_id });
  // An object that is only planned has no ansible_id yet, and has the same id for every service.
  const row = await module.get_one(endpoint, { id });
  return ansibleIdOf(row) ? null : row;
}

/** The object that digits mean: the one of that name, or else the one with that id at the gateway. */
async function byDigits(module: TowerModule, endpoint: Shared, digits: string | number): Promise<Item | null> {
  const [named] = await module.get_all(endpoint, { [endpoint === 'users' ? 'username' : 'name']: String(digits) });
  return named ?? byGatewayId(module, endpoint, Number(digits));
}

function isDigits(ref: unknown): ref is string | number {
  return (typeof ref === 'number' || typeof ref === 'string') && /^-?\d+$/.test(String(ref));
}

/** A reference as the shared modules take it. */
export async function refAt<R extends Ref | null | undefined>(
  module: TowerModule,
  endpoint: Shared,
  ref: R,
): Promise<R | Ref> {
  if (!isDigits(ref)) return ref;
  const found = await byDigits(module, endpoint, ref);
  if (found) return { id: found.id };
  throw new NotFoundError(`No ${endpoint.slice(0, -1)} has the name ${ref}, or that id at the gateway.`);
}

/** Runs the task of an object that is in an organization. If that is gone, there is nothing to delete. */
export async function inOrganization<R>(
  module: TowerModule,
  { organization, state }: { organization: Ref; state: string },
  run: (home: Item) => Promise<R>,
): Promise<R | Result> {
  const finding = refAt(module, 'organizations', organization).then((ref) => module.resolve('organizations', ref));
  const home = await finding.catch((error: unknown) =>
    error instanceof NotFoundError && state === 'absent' ? null : Promise.reject(error),
  );
  return home ? run(home) : module.finish();
}

/** The name of an object, which a task may give as its id at the gateway. */
export async function nameAt(module: TowerModule, endpoint: Shared, name: string | number): Promise<string> {
  const found = isDigits(name) ? await byDigits(module, endpoint, name) : null;
  return trimmed(String(found?.username ?? found?.name ?? name));
}

/** In `ansible.platform`, `state: exists` creates nothing. */
export function mustExist(state: string, existing: Item | null, what: string): void {
  if (state === 'exists' && !existing)
    throw new NotFoundError(`The ${what} does not exist, and state: exists does not create it.`);
}

/** Gives a shared module's result the gateway's id. `existing` is the object as it was before. */
export async function withGatewayId(
  module: TowerModule,
  endpoint: Shared,
  existing: Item | null,
  result: Result,
): Promise<Result & { id?: number | undefined; controller_id?: number | undefined }> {
  if (result.id === undefined) return result;
  const row = existing ?? (await module.get_one(endpoint, { id: result.id }));
  const id = dig(row, 'summary_fields', 'gateway', 'id') as number | undefined;
  return { ...result, id: id ?? result.id, controller_id: result.id };
}
