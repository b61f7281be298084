import { type Fields, filterValues, isMap, own } from '../../base/values.ts';
import type { Kind } from '../../catalog/index.ts';
import type { Declaration } from '../../core/index.ts';
import { itemOf } from '../../estate/dump/items.ts';
import { withoutKnownSecrets, withoutSecrets } from '../../estate/dump/secrets.ts';
import { changedSettings, settingTrail } from '../../estate/dump/settings.ts';
import type { EstateObject } from '../../estate/index.ts';
import type { ConfigEntry } from '../entry.ts';
import type { Server } from './server.ts';

/** What the server has for an item: once as it is, to compare, and once as a dump writes it. */
export interface StoredItem {
  stored: Fields;
  dumped: Fields;
}

export async function storedObject(
  { estate, runner }: Server,
  module: Declaration,
  object: EstateObject,
): Promise<StoredItem> {
  // Only the item of a module that can keep secrets has them replaced.
  const revealing = { ...module, params: filterValues(module.params, (_, name) => name !== 'update_secrets') };
  const [stored, dumped] = await Promise.all([
    itemOf(estate, revealing, object, { wholeKeys: true }),
    itemOf(estate, module, object),
  ]);
  const safe = withoutKnownSecrets(dumped, module, runner.secrets, [object.kind.type, object.name]);
  // The variables beside the lists may give every item another state.
  return { stored: { ...stored, state: 'present' }, dumped: { ...safe, state: 'present' } };
}

/** The settings that an item names, whether or not they are at their defaults. */
export async function storedSettings(
  { estate, module: server, runner }: Server,
  { args, module, kind: moduleName }: ConfigEntry,
): Promise<StoredItem> {
  const kind = estate.catalog.settingsOf(moduleName) as Kind;
  const trail = settingTrail(kind);
  const all = (await server.get_endpoint<Fields>(kind.singleton ?? '')).body;
  const changed = await changedSettings(estate.reader, server, kind);
  const dumped = { ...(withoutSecrets(all, trail, ['settings']) as Fields), ...changed };
  const { name, settings } = args;
  const itemIn = (values: Fields): Fields =>
    isMap(settings)
      ? { settings: filterValues(values, (_, key) => Object.hasOwn(settings, key)) }
      : { name, value: own(values, String(name)) };
  return { stored: itemIn(all), dumped: withoutKnownSecrets(itemIn(dumped), module, runner.secrets, trail) };
}
