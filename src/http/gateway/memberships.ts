import { NotFoundError } from '../../base/errors.ts';
import { Memo } from '../../base/memo.ts';
import { deleteAt } from '../confirm.ts';
import { readAll } from '../paging.ts';
import type { Item, Query, Reply, RequestOptions } from '../types.ts';
import type { Bridge } from './bridge.ts';
import { isStandIn, type Shared } from './directory.ts';
import { incoming } from './references.ts';
import type { Role } from './role-ids.ts';

export const ASSIGNMENTS = 'role_user_assignments';
export const AUDITOR = 'Platform Auditor';

const NAMES = ['Organization Member', 'Organization Admin', 'Team Member', 'Team Admin'];

/** The controller of AAP 2.5 has memberships of its own too, such as `Controller Team Member`, which count only there. */
const LOCAL = 'Controller ';

/** After this many reads for single users, all memberships are read at once and kept for this many milliseconds. */
const [SINGLE_READS, MAX_AGE] = [3, 10_000];

/** A user's role on an organization or team, in the controller's ids. */
export interface Membership extends Role {
  user: number;
  /** The service that holds the assignment, and its row there. */
  service: 'gateway' | 'controller';
  row: Item;
}

export function definitionName({ endpoint, name }: Role): string {
  return `${endpoint === 'teams' ? 'Team' : 'Organization'} ${name}`;
}

/** What a definition such as `Team Admin` is a role on, if it is a membership. */
export function roleNamed(definition: string): Omit<Role, 'object'> | undefined {
  const [type = '', name] = definition.split(' ');
  if (!NAMES.includes(definition)) return undefined;
  return { endpoint: `${type.toLowerCase()}s` as Shared, name: name as Role['name'] };
}

/** Reads and writes memberships where they live. The controller's copies of them may be missing or out of date. */
export class Memberships {
  readonly #reads = new Memo();
  #all: { since: number; reading: Promise<Membership[]> } | undefined;
  #singleReads = 0;

  constructor(private readonly bridge: Bridge) {}

  /** The ids that a service has for the definitions of memberships and of the auditor, by name. */
  definitions(service: Membership['service']): Promise<Map<string, number>> {
    return this.#reads.once(service, async () => {
      const name__in = [AUDITOR, ...NAMES, ...NAMES.map((name) => LOCAL + name)].join();
      const rows = await readAll(this.bridge.send, `${service}:role_definitions`, { name__in });
      return new Map(rows.map(({ name, id }) => [String(name), id]));
    });
  }

  /** True if the controller keeps memberships of its own beside the gateway's. */
  async hasLocalOnes(): Promise<boolean> {
    return (await this.definitions('controller')).has(LOCAL + NAMES[0]);
  }

  /** Drops the memberships that were read all at once. */
  forget(): void {
    [this.#all, this.#singleReads] = [undefined, 0];
  }

  /** Reads the memberships of a user, those with a role, or all. */
  async read({ user, role }: { user?: number | undefined; role?: Role | undefined } = {}): Promise<Membership[]> {
    const reading = Promise.all([this.#readAt('gateway', user, role), this.#readAt('controller', user, role)]);
    const flat = reading.then((lists) => lists.flat());
    if (!user && !role) this.#all = { since: performance.now(), reading: flat };
    return flat.catch((error: unknown) => {
      this.forget();
      throw error;
    });
  }

  /** A user's memberships, for a caller that may go on to ask about every other user. */
  async of(user: number): Promise<Membership[]> {
    if (this.#all && performance.now() - this.#all.since > MAX_AGE) this.forget();
    if (!this.#all && this.#singleReads++ < SINGLE_READS) return this.read({ user });
    return (await (this.#all?.reading ?? this.read())).filter((one) => one.user === user);
  }

  /** Gives the gateway's assignment, whose references have the controller's ids. */
  async grant(user: number, role: Role, options: RequestOptions): Promise<Item> {
    const { directory } = this.bridge;
    const body = {
      user: await directory.idIn('gateway', 'users', user),
      object_id: await directory.idIn('gateway', role.endpoint, role.object),
    };
    const row = await this.#assign(definitionName(role), body, options);
    await incoming(directory, 'gateway', { user: 'users' }, [row]);
    this.#note(user, role, [{ ...role, user, service: 'gateway', row }]);
    return row;
  }

  async revoke(user: number, role: Role): Promise<void> {
    // Without this check, a login that cannot see the object at the gateway would find nothing to revoke.
    await this.bridge.directory.idIn('gateway', role.endpoint, role.object);
    for (const { service, row } of await this.read({ user, role }))
      await deleteAt(this.bridge.send, `${service}:${ASSIGNMENTS}/${row.id}`);
    this.#note(user, role, []);
  }

  /** `user` is the gateway's id. */
  async setAuditor(user: number, wanted: boolean, options: RequestOptions): Promise<void> {
    const { send } = this.bridge;
    if (wanted) return void (await this.#assign(AUDITOR, { user }, options));
    const query = { user, role_definition: await this.#definition(AUDITOR) };
    for (const { id } of await readAll(send, `gateway:${ASSIGNMENTS}`, query))
      await deleteAt(send, `gateway:${ASSIGNMENTS}/${id}`);
  }

  async #definition(name: string): Promise<number> {
    const id = (await this.definitions('gateway')).get(name);
    if (!id)
      throw new NotFoundError(`The gateway has no role "${name}". towerkit needs that role to manage memberships.`);
    return id;
  }

  async #assign(name: string, fields: Query, { onStray }: RequestOptions): Promise<Item> {
    const { send } = this.bridge;
    const [path, body] = [`gateway:${ASSIGNMENTS}`, { role_definition: await this.#definition(name), ...fields }];
    const recover = async (): Promise<Reply<Item> | undefined> => {
      const [found] = await readAll(send, path, body);
      return found && { status: 201, body: found };
    };
    return (await send<Item>('POST', path, { body, recover, onStray })).body;
  }

  /** Keeps what was read all at once true to a write. */
  #note(user: number, role: Role, now: Membership[]): void {
    if (!this.#all) return;
    const isOther = (one: Membership): boolean =>
      one.user !== user || one.object !== role.object || definitionName(one) !== definitionName(role);
    this.#all.reading = this.#all.reading.then((all) => [...all.filter(isOther), ...now]);
    // Whoever started the read is told of its failure.
    this.#all.reading.catch(() => {});
  }

  async #readAt(service: Membership['service'], user?: number, role?: Role): Promise<Membership[]> {
    const { directory, send } = this.bridge;
    const [prefix, definitions] = [service === 'controller' ? LOCAL : '', await this.definitions(service)];
    const names = new Map(
      (role ? [definitionName(role)] : NAMES).map((name) => [definitions.get(prefix + name), name]),
    );
    names.delete(undefined);
    const idOf = async (endpoint: Shared, id: number): Promise<number | null> =>
      service === 'gateway' ? ((await directory.find(service, endpoint, id)) ?? null) : isStandIn(id) ? null : id;
    const query = {
      role_definition__in: [...names.keys()].join(),
      user: user && (await idOf('users', user)),
      object_id: role && (await idOf(role.endpoint, role.object)),
    };
    if (!names.size || Object.values(query).includes(null)) return [];
    // A revocation deletes these rows, so it does not rest on the server's filter alone.
    const all = await readAll(send, `${service}:${ASSIGNMENTS}`, query);
    const rows = all.filter((row) => names.has(row.role_definition as number));
    if (service === 'gateway') await incoming(directory, service, { user: 'users' }, rows);
    return rows.map((row) => ({
      ...(roleNamed(String(names.get(row.role_definition as number))) as Role),
      ...{ object: Number(row.object_id), user: Number(row.user), service, row },
    }));
  }
}
