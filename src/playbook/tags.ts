import type { PlaybookOptions } from './options.ts';

/** What `--tags` and `--skip-tags` need to know about a task. */
export interface Tagged {
  tags: readonly string[];
  /** Tags do not apply to handlers, or to what they include. */
  inHandler: boolean;
}

/** Whether `--tags` and `--skip-tags` let a task run. */
export function isSelected({ tags, inHandler }: Tagged, options: PlaybookOptions): boolean {
  if (inHandler) return true;
  const wanted = options.tags?.length ? options.tags : ['all'];
  const unwanted = options.skipTags ?? [];
  const always = tags.includes('always');
  const never = tags.includes('never');
  const named = (list: readonly string[]): boolean => (tags.length ? tags : ['untagged']).some((t) => list.includes(t));
  const tagged = (list: readonly string[]): boolean => list.includes('tagged') && tags.length > 0;
  if (!always && !named(wanted) && (never || !(wanted.includes('all') || tagged(wanted)))) return false;
  return unwanted.includes('all') ? always && !unwanted.includes('always') : !named(unwanted) && !tagged(unwanted);
}
