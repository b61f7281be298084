import { NoServiceError } from '../../base/errors.ts';
import { type Item, nameOf } from '../../base/items.ts';
import { dig } from '../../base/paths.ts';
import { lookup } from '../../base/references.ts';
import { type Fields, filterValues, isEmpty, isMap } from '../../base/values.ts';
import type { Kind, List } from '../../catalog/index.ts';
import type { TowerModule } from '../../core/index.ts';
import { same } from '../../diff/index.ts';
import type { Reader } from '../../read/index.ts';
import { sortKeys } from './items.ts';
import { holdsSecret, withoutSecrets } from './secrets.ts';

/** What the variable of a secret setting is named after: `setting`, or `gateway_setting`. */
export function settingTrail({ type }: Kind): string[] {
  return [type.replace(/s$/, '')];
}

/** The settings of one service that someone changed, as a dump writes them. */
export async function changedSettings(reader: Reader, server: TowerModule, kind: Kind): Promise<Fields> {
  const path = kind.changedAt ?? kind.singleton ?? '';
  const reading = Promise.all([server.get_endpoint<Fields>(path), server.options_endpoint(path)]).catch(
    (error: unknown) => (error instanceof NoServiceError ? undefined : Promise.reject(error)),
  );
  const [stored, described] = (await reader.permitted(kind.endpoint, reading)) ?? [];
  // Only a login that may write them is told which are writable, and their defaults.
  const writable = dig(described?.body, 'actions', 'PUT');
  const serverMade = kind.serverFields?.((stored?.body ?? {}) as Item) ?? [];
  const changed = filterValues(stored?.body ?? {}, (value, name) => {
    if (serverMade.includes(name) || (isMap(writable) && !dig(writable, name))) return false;
    // The gateway describes its read-only settings too, and tells an auditor the defaults.
    const field = dig(writable ?? dig(described?.body, 'actions', 'GET'), name);
    return !dig(field, 'read_only') && !same(value, dig(field, 'default') ?? null);
  });
  const environment = await reader.linked(changed, 'DEFAULT_EXECUTION_ENVIRONMENT', 'execution_environments');
  const settings = withoutSecrets(sortKeys(changed), settingTrail(kind), ['settings']) as Fields;
  if (environment)
    settings.DEFAULT_EXECUTION_ENVIRONMENT = lookup('execution_environments', { name: nameOf(environment) });
  return settings;
}

/** The one item of a list of settings, unless all are at their defaults. */
export function settingsItems({ bare }: List, settings: Fields): Fields[] {
  const keeping = holdsSecret(settings) && { update_secrets: false };
  return isEmpty(settings) ? [] : [{ ...(bare ? settings : { settings }), ...keeping }];
}
