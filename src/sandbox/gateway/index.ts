import type { Call, Models, Route } from '../engine/schema.ts';
import { GATEWAY_ROLES, preloadRoles } from './roles.ts';

/** The gateway's models beside its accounts, each under its plural endpoint. */
export const GATEWAY_MODELS: Models = { ...GATEWAY_ROLES };

/** The methods of a path that belongs to no model, which comes as its segments under the gateway's root. */
export function gatewayRoute(_call: Call, _segments: readonly string[]): Route | undefined {
  return undefined;
}

/** Fills in what a new gateway holds beside its admin and the organization Default. */
export function preloadGateway({ store }: Call): void {
  preloadRoles(store);
}
