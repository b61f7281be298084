import { type Fields, filterValues, isEmpty, isMap } from '../../base/values.ts';
import type { Draft } from '../drafts.ts';
import { asMap, unsetIn, withoutPath } from './merge.ts';

/** An item of the settings with its `name` and `value` as a map. */
export function asSettings(item: unknown): Fields {
  const { name, value, ...rest } = isMap(item) ? item : {};
  const single = typeof name === 'string' && name && value !== undefined && isEmpty(rest.settings);
  return single ? { ...rest, settings: { [name]: value } } : isMap(item) ? item : {};
}

/**
 * Divides an overlay's settings among the items that have them. New ones join the last map of settings, since the
 * server checks some against each other. If there is none they have no item, and are under the key `undefined`.
 */
export function settingsByItem(drafts: readonly Draft[], item: Fields): Map<Draft | undefined, Fields> {
  const patch = asSettings(item);
  const last = drafts.findLast((one) => isMap(one.item) && !isEmpty(one.item.settings));
  const settings = asMap(patch.settings);
  if (!settings && patch.name) return new Map([[undefined, patch]]);
  const holdersOf = (path: unknown): (Draft | undefined)[] => {
    const holders = drafts.filter((one) => withoutPath(asSettings(one.item), String(path)));
    return holders.length ? holders : [last];
  };
  const names = Object.keys(settings ?? {});
  const targets = [...names.map((name) => `settings.${name}`), ...unsetIn(patch)].flatMap(holdersOf);
  return new Map(
    [...new Set(targets.length ? targets : [last])].map((target) => {
      const unset = unsetIn(patch).filter((path) => holdersOf(path).includes(target));
      const own = settings && filterValues(settings, (_, name) => holdersOf(`settings.${name}`).includes(target));
      return [target, { ...patch, unset, ...(own && { settings: own }) }];
    }),
  );
}
