import { UNIFIED } from '../catalog/index.ts';
import type { Module } from '../core/index.ts';
import { isKnown } from '../params/index.ts';
import type { ConfigEntry } from './entry.ts';
import { type Decoded, spellingOf } from './names.ts';

/** Options that are no part of an identity, and yet decide which of several namesakes is meant. */
const OWNERS = ['organization', 'user', 'team', 'unified_job_template_type'];

/** The options that say which object an item means. Its name comes first. */
export function identifyingOptions({ resource, params }: Module): string[] {
  const identity = resource?.identity ?? [];
  return [...new Set([...identity, ...(identity.length > 1 ? OWNERS.filter((option) => option in params) : [])])];
}

/** Each entry that names the same object as an earlier one on any server, after that earlier one. */
export function repeatsIn(all: readonly Decoded[]): [first: ConfigEntry, again: ConfigEntry][] {
  const seen = new Map<string, ConfigEntry>();
  return all.flatMap(({ entry, args }) => {
    const { params } = entry.module;
    const options = identifyingOptions(entry.module);
    if (args[options[0] ?? ''] === undefined || !isKnown(options.map((option) => args[option]))) return [];
    const parts = options.map((option) => spellingOf(args[option], params[option]?.endpoint === UNIFIED));
    const key = JSON.stringify([entry.kind, parts]);
    const first = seen.get(key);
    if (!first) seen.set(key, entry);
    return first ? [[first, entry]] : [];
  });
}
