import { dig, type Path } from '../../base/paths.ts';
import { Reference } from '../../base/references.ts';
import { isEmpty, isMap, leavesOf } from '../../base/values.ts';
import { Vaulted } from '../../base/vault.ts';
import { Unsafe } from '../../base/yaml.ts';
import { Secret } from '../../estate/dump/secrets.ts';
import type { Drafts } from './drafts.ts';
import { withoutTags } from './judge.ts';
import type { FileEdit, Proposal } from './proposal.ts';

const isTemplate = (text: unknown): boolean => typeof text === 'string' && /\{[{%#]/.test(text);

function originOf(leaf: unknown): string | undefined {
  if (leaf instanceof Reference) return `a reference (!${leaf.resolver})`;
  if (leaf instanceof Vaulted) return 'a vault';
  return isTemplate(leaf) ? 'a template' : undefined;
}

/** What gives a written value or any part of it, such as `a template`. It is undefined if all of it is plain. */
function originWithin(value: unknown): string | undefined {
  const members = isMap(value) || Array.isArray(value) ? Object.values(value) : [];
  return originOf(value) ?? members.map(originWithin).find(Boolean);
}

/** The written value at a path or, as `origin`, what gives one of the maps and lists on the way there. */
function follow(root: unknown, path: Path): { value: unknown; origin?: string | undefined } {
  let [value, isUnsafe] = [root, false];
  for (const step of path) {
    isUnsafe ||= value instanceof Unsafe;
    const origin = isUnsafe ? undefined : originOf(value);
    if (origin) return { value, origin };
    value = dig(value instanceof Unsafe ? value.value : value, step);
  }
  return { value: isUnsafe && value !== undefined ? new Unsafe(value) : value };
}

/**
 * True if an index on the path may lead to another member in the file than in the expanded item, because a template
 * in that list gave no member or several.
 */
function isShifted(written: unknown, expanded: unknown, path: Path): boolean {
  return path.some((step, index) => {
    const [ours, theirs] = [written, expanded].map((value) => dig(value, ...path.slice(0, index)));
    return typeof step === 'number' && Array.isArray(ours) && Array.isArray(theirs) && ours.length !== theirs.length;
  });
}

/** True for a value that can be written only with a YAML tag, such as `!env` or `!unsafe`. */
export function needsTags(value: unknown): boolean {
  const isTagged = (leaf: unknown): boolean => [Secret, Unsafe, Reference].some((type) => leaf instanceof type);
  return leavesOf(value).some((leaf) => isTagged(leaf) || isTemplate(leaf));
}

/** Why a written value must not be edited so, if there is a reason. */
function writtenObstacle({ holder, entry }: Proposal, edit: FileEdit, prune: boolean): string | undefined {
  const { action, path, naming } = edit;
  const { value, origin } = follow(holder, path);
  const parts = prune && naming && action === 'remove' && isMap(value) ? naming.map((key) => dig(value, key)) : value;
  const shifted = entry && isShifted(entry.written, entry.item, path.slice(entry.path.length)) && 'a template';
  const source = origin ?? (shifted || (/set|remove/.test(action) ? originWithin(parts) : undefined));
  if (source && edit.isText) return `is in a text that comes from ${source}, which pull never overwrites.`;
  if (source)
    return `comes from ${source}, which pull never overwrites.${action === 'remove' && naming && !prune ? ' --prune removes it whole.' : ''}`;
  const parent = withoutTags(follow(holder, path.slice(0, -1)).value);
  const fits = typeof path.at(-1) === 'string' ? isMap(parent) : Array.isArray(parent ?? []);
  return fits && (action !== 'remove' || value !== undefined)
    ? undefined
    : 'is written in a form that pull cannot edit.';
}

/** Why an edit cannot be made, as the end of a sentence about its value. It is undefined if it can. */
export function obstacleOf(drafts: Drafts, proposal: Proposal, edit: FileEdit, prune: boolean): string | undefined {
  const { file, holder, entry } = proposal;
  if (!drafts.has(file)) return entry || !isEmpty(holder) ? 'is not in one of the files that are pulled.' : undefined;
  if (drafts.isEncrypted(file)) return 'is in a file that a vault encrypts, which pull never overwrites.';
  const written = writtenObstacle(proposal, edit, prune) ?? edit.obstacle;
  const text = written ? undefined : drafts.editable(file);
  if (!text) return written ?? `is in a file that is left as it is, because ${drafts.refused.get(file)}.`;
  const how = { exists: follow(holder, edit.path).value !== undefined, dropsAliases: prune && Boolean(edit.naming) };
  const anchor = text.anchorOf(edit, how);
  if (anchor) return `is shared through the anchor ${anchor}, which pull never overwrites.`;
  return text.isJson && needsTags(edit.value)
    ? 'needs a YAML tag such as !env or !unsafe, which JSON does not have.'
    : undefined;
}
