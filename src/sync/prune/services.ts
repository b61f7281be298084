// What a prune leaves out because of the services that the files, or the server, do not have.
import { type Catalog, CONTROLLER, grantsRoles, variableOf } from '../../catalog/index.ts';
import type { TowerModule } from '../../core/index.ts';
import type { Config } from '../config.ts';
import type { ConfigEntry } from '../entry.ts';
import type { Doubt } from './index.ts';

/**
 * The modules in `listed`, less those of each service that the files have no list for. Files that describe only a
 * controller say nothing about the gateway or EDA beside it, so even an exact plan must not empty those.
 */
export async function ofDeclaredServices(
  catalog: Catalog,
  server: TowerModule,
  { parts, entries, listed }: Config,
  doubt: Doubt,
): Promise<Set<string>> {
  const declared = new Set([CONTROLLER, ...[...parts, ...entries].map(({ list }) => list?.service)]);
  const unlisted = catalog.lists.filter(({ service, module }) => listed.has(module) && !declared.has(service));
  for (const [service, list] of new Map(unlisted.map((one) => [one.service, one]))) {
    const msg = `The ${service} service is not compared or pruned, because the files have none of its lists. To include it, add one, such as "${variableOf(list)}: []".`;
    if (await server.has_service(service)) doubt({ what: 'service', item: service, msg });
  }
  return new Set([...listed].filter((name) => !unlisted.some(({ module }) => module === name)));
}

/**
 * True if one of these entries, which the server cannot take, grants a role. It may name any user, team or object, and
 * the same grant may exist as an older role. None of that was looked up, so a prune would take it for undeclared.
 */
export function stopsPrune(catalog: Catalog, unserved: readonly ConfigEntry[], doubt: Doubt): boolean {
  const entry = unserved.find(({ kind, args }) => grantsRoles(catalog, kind) && args.state !== 'absent');
  if (!entry) return false;
  const item = String(entry.path[0]);
  const msg = `No object or grant is pruned, because ${item} is not applied, and what it names would be taken for undeclared. Write those grants in controller_roles.`;
  doubt({ what: 'list to prune', item, location: entry.location, msg });
  return true;
}
