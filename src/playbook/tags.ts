import type { Scope } from './model.ts';
import type { PlaybookOptions } from './options.ts';

/** Whether `--tags` and `--skip-tags` let a task run. */
export function isSelected({ tags, inHandler }: Scope, options: PlaybookOptions): boolean {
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
