// Files that tell `dispatch` not to run a role mean the same to `plan` and `apply`.
import { type List, variableOf } from '../../catalog/index.ts';
import type { Config } from '../config.ts';
import { defaultRoles, EXCLUDED_ROLES, SOURCE_UPDATE, withoutExcluded } from './dispatcher.ts';
import { HUB_LISTS } from './hub.ts';
import { listOfRole } from './names.ts';

/** The configuration without the lists of the roles that it excludes. */
export function withoutExcludedLists(config: Config, lists: readonly List[]): Config {
  if (!config.excluded.length) return config;
  const warnings = [...config.warnings];
  const all = Object.values(defaultRoles(lists, true)).flat();
  const kept = withoutExcluded(all, config.excluded, lists, (warning) => warnings.push(warning));
  const running = new Set(kept.map(({ role }) => listOfRole(lists, role)));
  const syncing = kept.some(({ role }) => role === SOURCE_UPDATE);
  const left = lists.filter((list) => !running.has(list) && config.entries.some((entry) => entry.list === list));
  const noteOf = (list: List): string => `${variableOf(list)}: is left out, because ${EXCLUDED_ROLES} names its role.`;
  const unchecked = left.map((list) => ({ what: 'excluded list', item: variableOf(list), msg: noteOf(list) }));
  return {
    ...config,
    entries: config.entries.filter(({ list, follows }) => !left.includes(list as List) && (syncing || !follows)),
    warnings: [...warnings, ...left.map(noteOf)],
    unapplied: [...config.unapplied, ...unchecked],
    // A prune would take the objects of such a list for undeclared, and also those that only that list refers to.
    omissions: [...config.omissions, ...left.filter(({ stage }) => stage !== 'last').map(noteOf)],
    listed: new Set([...config.listed].filter((name) => lists.some((one) => one.module === name && running.has(one)))),
    skipped: config.skipped.filter(({ item }) => !HUB_LISTS.includes(item) || kept.some((entry) => entry.var === item)),
  };
}
