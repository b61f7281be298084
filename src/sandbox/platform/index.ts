import { mapValues } from '../../base/values.ts';
import { authenticate, type Incoming } from '../api/login.ts';
import { pathOf, type Service, serve } from '../api/service.ts';
import { preloadEda, startEda } from '../eda/index.ts';
import { noSuchPage, ok } from '../engine/replies.ts';
import type { Reply, Row, Store } from '../engine/schema.ts';
import { preloadGateway } from '../gateway/index.ts';
import { ADMIN } from '../preload.ts';
import { startController } from './controller.ts';
import { copyObject, SHARED } from './copies.ts';
import { startGateway } from './gateway.ts';
import { copyIn, joinPlatform, type Version } from './shared.ts';

/** A gateway with a controller and EDA behind it. One login is good for all three. */
export class Platform {
  readonly #gateway: Store;
  readonly #services: Record<string, Service>;
  readonly #changed = new Set<Row>();

  constructor(version: Version) {
    const [gateway, controller, eda] = [startGateway(version), startController(), startEda()];
    this.#gateway = gateway.store;
    this.#services = { gateway, controller, ...(eda && { eda }) };
    joinPlatform({ version, gateway: gateway.store, controller: controller.store, eda: eda?.store });
    gateway.store.onChange = (row) => SHARED[row.table] && this.#changed.add(row);
    const [user] = ['users', 'organizations']
      .flatMap((table) => controller.store.all(table))
      .map((row) => copyObject(controller.store, gateway.store, row)) as [Row];
    gateway.store.update(user, { password: ADMIN.password });
    preloadGateway({ store: gateway.store, user, body: {}, path: '', query: new URLSearchParams() });
    this.#push();
    if (eda) preloadEda(eda);
  }

  dispatch(request: Incoming): Reply {
    const path = pathOf(request);
    for (const { store } of Object.values(this.#services)) store.clock.catchUp();
    if (path === '/api/')
      return ok({ description: 'AAP gateway', apis: mapValues(this.#services, (_, name) => `/api/${name}/`) });
    const service = Object.values(this.#services).find(({ store }) => path.startsWith(store.api.root)) ?? noSuchPage();
    try {
      return serve(service, request, () => {
        const user = authenticate(this.#gateway, request);
        return service.store === this.#gateway ? user : (copyIn(service.store, user) as Row);
      });
    } finally {
      this.#push();
    }
  }

  #push(): void {
    for (const row of this.#changed)
      for (const { store } of Object.values(this.#services))
        if (store !== this.#gateway) copyObject(this.#gateway, store, row);
    this.#changed.clear();
  }
}
