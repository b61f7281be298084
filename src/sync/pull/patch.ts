import { FILE_HEADERS_ONLY, formatPatch, structuredPatch } from 'diff';
import { secretsIn } from '../../base/hide.ts';
import { replaceInYaml } from '../../base/secret-texts.ts';
import { HIDDEN, Secrets } from '../../base/secrets.ts';
import type { Drafts } from './drafts.ts';

/** The edits as a unified diff. It is for reading, since the secrets among `values` are hidden in it. */
export function patchOf(drafts: Drafts, values: unknown, secrets: Secrets): string {
  const written = new Secrets();
  written.add(secretsIn(values));
  const patches = drafts.changed.map(({ file, before, after }) => {
    const patch = structuredPatch(file, file, before, after, undefined, undefined, { context: 2 });
    // A secret is known by the key above it, which a hunk may not reach, so each side is hidden as a whole.
    const [old, next] = [before, after].map((text) => replaceInYaml(text, () => HIDDEN).split('\n')) as [
      string[],
      string[],
    ];
    for (const hunk of patch.hunks) {
      let [from, to] = [hunk.oldStart - 1, hunk.newStart - 1];
      hunk.lines = hunk.lines.map((line) => {
        const [sign] = line;
        if (sign === '\\') return line;
        const [removed, added] = [sign === '+' ? undefined : old[from++], sign === '-' ? undefined : next[to++]];
        return sign + written.redact(secrets.redact(added ?? removed ?? '')).replace(/\r$/, '');
      });
    }
    return formatPatch(patch, FILE_HEADERS_ONLY);
  });
  return patches.join('');
}
