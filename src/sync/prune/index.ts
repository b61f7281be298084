import type { Fields } from '../../base/values.ts';
import { type Item, type Module, type TowerModule, taskOf } from '../../core/index.ts';
import type { Claims } from '../claims.ts';
import type { Config } from '../config.ts';
import type { ConfigEntry } from '../entry.ts';
import { sparing } from '../groups.ts';
import { prunableUsers, revocations, usersIn } from './access.ts';
import { PRUNABLE } from './objects.ts';
import { Scope } from './scope.ts';

/** The options that pick out exactly this object. */
function identityOf({ resource }: Module, item: Item): Fields {
  const [name = '', ...parents] = resource?.identity ?? [];
  return { [name]: item[name], ...Object.fromEntries(parents.map((field) => [field, { id: item[field] }])) };
}

/** The further entries that delete and revoke what the files do not declare. `module` sees their plan. */
export async function prunings(
  module: TowerModule,
  { kinds, warnings }: Config,
  claims: Claims,
): Promise<ConfigEntry[]> {
  const { modules } = taskOf(module).connection;
  const ids = [...claims.declared.keys()].flatMap((key) => /^organization\/(\d+)$/.exec(key)?.[1] ?? []);
  const organizations = await Promise.all(ids.map((id) => module.get_all('organizations', { id: Number(id) })));
  if (!kinds.has('organization'))
    warnings.push('Nothing is pruned: that is done only in the organizations of controller_organizations.');
  if (!ids.length) return [];

  const scope = new Scope(module, claims, organizations.flat());
  const entries: ConfigEntry[] = [];
  const add = (kind: string, args: Fields, label = 'prune'): void => {
    entries.push(sparing({ kind, module: modules[kind] as Module, args: { ...args, state: 'absent' }, path: [label] }));
  };
  const remove = (kind: string, items: readonly Item[]): void => {
    for (const item of items.filter((one) => scope.isStray(one))) {
      scope.doom(item);
      add(kind, identityOf(modules[kind] as Module, item));
    }
  };
  for (const [kind, candidates, list = kind] of PRUNABLE) if (kinds.has(list)) remove(kind, await candidates(scope));
  const users = kinds.has('user') || kinds.has('role') ? await usersIn(scope) : [];
  if (kinds.has('user')) remove('user', await prunableUsers(scope, users));
  if (kinds.has('role'))
    for (const { args, label } of await revocations(scope, users, modules.role as Module)) add('role', args, label);
  warnings.push(...taskOf(module).warnings);
  return entries;
}
