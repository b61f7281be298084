import { type Item, type ReadList, wordsOf } from '../../src/kit.ts';

/**
 * Lets prune take an inventory or a source only if `sources` have imported nothing. Deleting it would take the imported
 * hosts along, or leave them for the next run to prune.
 */
export async function unlessImporting(item: Item, sources: readonly Item[], read: ReadList): Promise<true | string> {
  const paths = sources.flatMap(({ id }) => [`inventory_sources/${id}/hosts`, `inventory_sources/${id}/groups`]);
  const imported = await Promise.all(paths.map((path) => read(path)));
  const warning = `The ${wordsOf(item.type)} "${item.name}" has imported hosts or groups, so only state: absent deletes it. Pruning leaves it alone.`;
  return imported.flat().length ? warning : true;
}
