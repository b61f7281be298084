import { ok } from '../engine/replies.ts';
import type { Call, Models, Route } from '../engine/schema.ts';
import { AUTHENTICATORS, PLUGIN_LIST, preloadAuthenticators } from './authenticators.ts';
import { allowedPermissions } from './permissions.ts';
import { PROXY, preloadProxy } from './proxy.ts';
import { GATEWAY_ROLES, preloadRoles } from './roles.ts';
import { CATEGORY_LIST, preloadSettings, settingsRoute } from './settings.ts';

/** The gateway's models beside its accounts, each under its plural endpoint. */
export const GATEWAY_MODELS: Models = { ...AUTHENTICATORS, ...GATEWAY_ROLES, ...PROXY };

/** The methods of a path that belongs to no model, which comes as its segments under the gateway's root. */
export function gatewayRoute(call: Call, segments: readonly string[]): Route | undefined {
  const path = segments.join('/');
  if (path === 'authenticator_plugins') return PLUGIN_LIST;
  if (path === 'settings') return CATEGORY_LIST;
  if (path === 'role_metadata') return { GET: ({ store }) => ok({ allowed_permissions: allowedPermissions(store) }) };
  return path.startsWith('settings/') ? settingsRoute(call, path.slice('settings/'.length)) : undefined;
}

/** Fills in what a new gateway holds beside its admin and the organization Default. */
export function preloadGateway(call: Call): void {
  preloadRoles(call.store);
  preloadAuthenticators(call);
  preloadSettings(call.store);
  preloadProxy(call);
}
