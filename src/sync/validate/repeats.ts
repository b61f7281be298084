import type { Problem } from '../../base/errors.ts';
import { UNIFIED } from '../../catalog/index.ts';
import { isKnown } from '../../params/index.ts';
import { type ConfigEntry, problemAt, titleOf } from '../entry.ts';
import { type Decoded, placeOf, spellingOf } from './names.ts';

/** Options that are no part of an identity, and yet decide which of several namesakes is meant. */
const OWNERS = ['organization', 'user', 'team', 'unified_job_template_type'];

/** The entries that name the same object as an earlier one, on any server. */
export function repeatsIn(all: readonly Decoded[]): Problem[] {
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
    const message = first && `the ${titleOf({ ...entry, args })} is declared twice: also at ${placeOf(first)}.`;
    return message ? [problemAt(entry, { message })] : [];
  });
}
