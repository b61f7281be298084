import { mapValues, own } from '../../base/values.ts';
import { authenticate, type Incoming } from '../api/login.ts';
import { pathOf, type Service, serve } from '../api/service.ts';
import { preloadEda, startEda } from '../eda/index.ts';
import { noSuchPage, ok } from '../engine/replies.ts';
import type { Reply, Row, Store } from '../engine/schema.ts';
import { remove } from '../engine/writes.ts';
import { preloadGateway } from '../gateway/index.ts';
import { ADMIN } from '../preload.ts';
import { mirror, startController } from './controller.ts';
import { copyAssignment, copyObject, isAssignment, MEMBERSHIPS, roleNameOf, SHARED, welcome } from './copies.ts';
import { startGateway } from './gateway.ts';
import { copyIn, joinPlatform, type Version } from './shared.ts';

/** A gateway with a controller and EDA behind it. One login is good for all three. */
export class Platform {
  pushDelay = 0;
  readonly #services: Record<string, Service>;
  readonly #gateway: Store;
  readonly #controller: Store;
  /** The stores behind the gateway. */
  readonly #behind: Store[];
  /** The rows that the current request has changed, each with its store. Copying them adds no more. */
  #changed: Map<Row, Store> | undefined;
  /** The gateway's rows whose creation it has sent. An update does not make up for a creation that was lost. */
  readonly #announced = new WeakSet<Row>();
  #pushes: { due: number; deliver(): void }[] = [];
  #requests = 0;

  constructor(private readonly version: Version) {
    const [gateway, controller, eda] = [startGateway(version), startController(version), startEda()];
    this.#services = { gateway, controller, ...(eda && { eda }) };
    [this.#gateway, this.#controller] = [gateway.store, controller.store];
    this.#behind = [controller.store, eda?.store ?? []].flat();
    joinPlatform({ version, gateway: gateway.store, controller: controller.store, eda: eda?.store });
    for (const { store } of [gateway, controller]) store.onChange = (row) => this.#note(store, row);
    const [user] = ['users', 'organizations']
      .flatMap((table) => controller.store.all(table))
      .map((row) => copyObject(controller.store, gateway.store, row)) as [Row];
    gateway.store.update(user, { password: ADMIN.password, is_superuser: true });
    preloadGateway({ store: gateway.store, user, body: {}, path: '', query: new URLSearchParams() });
    this.sync();
    if (!eda) return;
    welcome(gateway.store, eda.store, user);
    preloadEda(eda);
  }

  dispatch(request: Incoming): Reply {
    const path = pathOf(request);
    this.#deliver(this.#requests++);
    for (const store of [this.#gateway, ...this.#behind]) store.clock.catchUp();
    if (path === '/api/')
      return ok({ description: 'AAP gateway', apis: mapValues(this.#services, (_, name) => `/api/${name}/`) });
    const service = Object.values(this.#services).find(({ store }) => path.startsWith(store.api.root)) ?? noSuchPage();
    try {
      return serve(service, request, () => {
        const user = authenticate(this.#gateway, request);
        const known = service.store === this.#gateway ? user : welcome(this.#gateway, service.store, user);
        this.#changed = new Map();
        return known;
      });
    } finally {
      const changed = this.#changed ?? [];
      this.#changed = undefined;
      for (const [row, store] of changed) this.#spread(store, row);
    }
  }

  sync(): void {
    for (const store of this.#behind) {
      for (const table of Object.keys(SHARED)) {
        for (const row of store.all(table)) if (!copyIn(this.#gateway, row)) remove(store, row);
        for (const row of this.#gateway.all(table)) copyObject(this.#gateway, store, row);
      }
    }
  }

  #note(store: Store, row: Row): void {
    if (own(SHARED, row.table) || isAssignment(row)) this.#changed?.set(row, store);
    if (store === this.#controller && isAssignment(row)) mirror(store, row);
  }

  /** Sends a change at the gateway down to the services, and on AAP 2.6 one at the controller up to the gateway. */
  #spread(store: Store, row: Row): void {
    const [gateway, controller] = [this.#gateway, this.#controller];
    if (this.version === '2.5' && (store === controller || isAssignment(row))) return;
    if (isAssignment(row)) {
      if (store === gateway) this.#push(() => copyAssignment(gateway, controller, row));
      else if (MEMBERSHIPS.includes(roleNameOf(store, row))) copyAssignment(controller, gateway, row);
      return;
    }
    const original = store === gateway ? row : (copyIn(gateway, row) ?? copyObject(store, gateway, row));
    if (!original) return;
    if (store !== gateway) copyObject(store, gateway, row);
    const isNew = !this.#announced.has(original);
    this.#announced.add(original);
    for (const service of this.#behind) this.#push(() => copyObject(gateway, service, original, isNew));
  }

  #push(deliver: () => void): void {
    if (this.pushDelay < Infinity) this.#pushes.push({ due: this.#requests + this.pushDelay, deliver });
  }

  #deliver(now: number): void {
    const due = this.#pushes.filter((push) => push.due <= now);
    this.#pushes = this.#pushes.filter((push) => push.due > now);
    for (const { deliver } of due) deliver();
  }
}
