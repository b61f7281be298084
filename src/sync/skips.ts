// The lists that are given and not applied: the hub's, and those of a service that the server lacks.
import { formatProblem, InputError, type Location } from '../base/errors.ts';
import { isEmpty } from '../base/values.ts';
import { locate } from '../base/yaml.ts';
import type { Variables } from '../template/index.ts';
import type { Skip } from './findings.ts';

export const HUB = /^(ah|hub)_/;

export function skipOf(item: string, msg: string, location?: Location): Skip {
  return { item, location, msg, not_applied: true };
}

/** The skip for a list or role that towerkit has no module for. */
export function unsupported(name: string, location?: Location): Skip {
  const why = HUB.test(name) ? 'towerkit does not configure the automation hub.' : 'towerkit has no module for it.';
  return skipOf(name, why, location);
}

/** Those of these variables that hold anything, as skips. */
export function unsupportedLists(variables: Variables, names: readonly string[]): Skip[] {
  return [...new Set(names)].flatMap((name) => {
    const holder = variables.layerOf(name)?.values ?? {};
    return isEmpty(holder[name]) ? [] : unsupported(name, locate(holder, name) ?? locate(holder[name]));
  });
}

export function skipWarning({ item, location, msg }: Skip): string {
  return formatProblem({ location, path: [item], message: `is not applied: ${msg}` });
}

/** Such as `Not applied: 2 lists (hub_namespaces, eda_projects).`, or nothing. */
export function notApplied(skips: readonly { item: string; not_applied?: true }[]): string {
  const names = [...new Set(skips.flatMap(({ item, not_applied }) => (not_applied ? item : [])))];
  return names.length ? `Not applied: ${names.length} list${names.length > 1 ? 's' : ''} (${names.join(', ')}).` : '';
}

/** Throws if there is a skip, since an exact run promises that the server ends up as the files say. */
export function refuseSkips(skips: readonly Skip[]): void {
  const message = (why: string): string => `cannot be applied, which an exact run does not allow: ${why}`;
  if (skips.length)
    throw new InputError(skips.map(({ item, location, msg }) => ({ path: [item], location, message: message(msg) })));
}
