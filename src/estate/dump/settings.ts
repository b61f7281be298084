import { type Item, nameOf } from '../../base/items.ts';
import { dig } from '../../base/paths.ts';
import { lookup } from '../../base/references.ts';
import { type Fields, filterValues, isEmpty, isMap } from '../../base/values.ts';
import type { TowerModule } from '../../core/index.ts';
import { same } from '../../diff/index.ts';
import type { Reader } from '../../read/index.ts';
import { sortKeys } from './items.ts';
import { holdsSecret, withoutSecrets } from './secrets.ts';

/** The settings that someone changed, as the one item of their list. */
export async function settingsOf(reader: Reader, server: TowerModule): Promise<Fields[]> {
  const reading = [server.get_endpoint<Fields>('settings/changed'), server.options_endpoint('settings/changed')];
  const [stored, described] = (await reader.permitted('settings', Promise.all(reading))) ?? [];
  // Only a login that may write them is told which are writable, and their defaults.
  const writable = dig(described?.body, 'actions', 'PUT');
  const serverMade = reader.catalog.kind('settings').serverFields?.((stored?.body ?? {}) as Item) ?? [];
  const changed = filterValues(stored?.body ?? {}, (value, name) => {
    if (serverMade.includes(name) || (isMap(writable) && !dig(writable, name))) return false;
    return !same(value, dig(writable, name, 'default') ?? null);
  });
  const environment = await reader.linked(changed, 'DEFAULT_EXECUTION_ENVIRONMENT', 'execution_environments');
  const settings = withoutSecrets(sortKeys(changed), ['setting'], ['settings']) as Fields;
  if (environment)
    settings.DEFAULT_EXECUTION_ENVIRONMENT = lookup('execution_environments', { name: nameOf(environment) });
  return isEmpty(settings) ? [] : [{ settings, ...(holdsSecret(settings) && { update_secrets: false }) }];
}
