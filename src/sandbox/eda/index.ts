import type { Service } from '../api/service.ts';
import { newStore } from '../engine/schema.ts';
import { insert } from '../engine/writes.ts';
import { ACTIVATIONS } from './activations.ts';
import { BUILT_IN_TYPES } from './built-in-types.ts';
import { CREDENTIALS } from './credentials.ts';
import { PROJECTS } from './projects.ts';
import { edaRoute } from './routes.ts';
import { SUPPORTING } from './supporting.ts';

/** A new EDA server. The platform copies its organizations and users into it. */
export function startEda(): Service {
  const models = { ...SUPPORTING, ...CREDENTIALS, ...PROJECTS, ...ACTIVATIONS };
  // The ids start high, so that an id of another service that is sent here finds nothing.
  const store = newStore(models, { root: '/api/eda/v1/', firstId: 2001, pageSize: 20 });
  return { store, route: edaRoute, publicPages: { status: () => ({ status: 'OK' }) } };
}

/** Fills in what a new EDA server holds, once it has the admin and the organization Default. */
export function preloadEda({ store }: Service): void {
  for (const type of BUILT_IN_TYPES) insert(store, 'credential-types', { ...type, managed: true });
}
