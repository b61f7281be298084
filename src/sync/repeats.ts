import { UNIFIED } from '../catalog/index.ts';
import { isKnown } from '../params/index.ts';
import type { ConfigEntry } from './entry.ts';
import { type Decoded, spellingOf } from './names.ts';

/** Options that are no part of an identity, and yet decide which of several namesakes is meant. */
const OWNERS = ['organization', 'user', 'team', 'unified_job_template_type'];

/** Each entry that names the same object as an earlier one on any server, after that earlier one. */
export function repeatsIn(all: readonly Decoded[]): [first: ConfigEntry, again: ConfigEntry][] {
  const seen = new Map<string, ConfigEntry>();
  return all.flatMap(({ entry, args }) => {
    const { resource, params } = entry.module;
    const identity = resource?.identity ?? [];
    const options = [...identity, ...(identity.length > 1 ? OWNERS : [])];
    if (args[options[0] ?? ''] === undefined || !isKnown(options.map((option) => args[option]))) return [];
    const parts = options.map((option) => spellingOf(args[option], params[option]?.endpoint === UNIFIED));
    const key = JSON.stringify([entry.kind, parts]);
    const first = seen.get(key);
    if (!first) seen.set(key, entry);
    return first ? [[first, entry]] : [];
  });
}
