import type { Service } from '../api/service.ts';

/**
 * A new EDA server. The platform copies organizations, teams and users into the tables of those names, if the store has
 * models for them. It must have `users`.
 */
export function startEda(): Service | undefined {
  return undefined;
}

/** Fills in what a new EDA server holds, once it has the admin and the organization Default. */
export function preloadEda(_service: Service): void {}
