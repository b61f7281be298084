import type { Item, SideEffect } from '../../src/kit.ts';

/** The fields of a constructed inventory's source that the server sets, and that cannot be changed. */
export const CONSTRUCTED_SOURCE = {
  source: 'constructed',
  overwrite: true,
  overwrite_vars: true,
  update_on_launch: true,
};

const NAME_PREFIX = 'Auto-created source for: ';

/**
 * True for a name that the server gives to a constructed inventory's source. The source keeps its name when the
 * inventory is renamed, and nobody can change it, so the same source may have another name on a rebuilt server.
 */
export function isConstructedName(name: unknown): boolean {
  return String(name).startsWith(NAME_PREFIX);
}

/** The one source that the server gives to a new constructed inventory. */
export function sourceOfConstructed({ id, name }: Item): SideEffect[] {
  const fields = {
    name: NAME_PREFIX + name,
    inventory: id,
    summary_fields: { inventory: { id, name } },
    ...CONSTRUCTED_SOURCE,
    verbosity: 1,
    timeout: 0,
    update_cache_timeout: 0,
  };
  return [{ endpoint: 'inventory_sources', fields }];
}
