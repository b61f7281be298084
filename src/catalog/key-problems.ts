import type { Problem } from '../base/errors.ts';
import { NAME_KEYS, wordsOf } from '../base/items.ts';
import type { Path } from '../base/paths.ts';
import { didYouMean } from '../base/suggest.ts';
import { isMap } from '../base/values.ts';
import type { Catalog } from './catalog.ts';

/** Keys that any natural key may have. A workflow's node gives an approval's description and timeout in one. */
const COMMON = [...NAME_KEYS, 'type', 'description', 'timeout'];

/**
 * The parts of a natural key that a lookup would not use. With a misspelt `organisation`, for example, it would find a
 * namesake in any organization. A key that has an id, such as an earlier result, is found by that alone.
 */
export function keyProblems(catalog: Catalog, endpoint: string, key: unknown, path: Path = []): Problem[] {
  // What is written inside its holder, such as a workflow's node, is sought only there.
  if (!isMap(key) || key.id !== undefined || !catalog.has(endpoint) || catalog.kind(endpoint).inline) return [];
  if (isMap(key.natural_key)) return keyProblems(catalog, endpoint, key.natural_key, [...path, 'natural_key']);
  const stated = catalog.ofType(key.type);
  const kinds = stated ? [stated] : catalog.listedAt(endpoint);
  const types = [...kinds.map(({ type }) => type), 'workflow_approval'];
  const parents: Record<string, string> = Object.assign(
    { organization: 'organizations' },
    ...kinds.map((kind) => kind.parents),
  );
  const known = [...COMMON, ...Object.keys(parents), ...kinds.flatMap((kind) => [kind.nameField, ...kind.qualifiers])];
  return Object.entries(key).flatMap(([name, value]): Problem[] => {
    const here = [...path, name];
    if (name === 'type' && typeof value === 'string' && value && !types.map(wordsOf).includes(wordsOf(value)))
      return [{ path: here, message: `"${value}" is not a type that belongs here.${didYouMean(value, types)}` }];
    if (known.includes(name)) return parents[name] ? keyProblems(catalog, parents[name], value, here) : [];
    return [
      {
        path: here,
        message: `is not a key that such an object is found by. The keys are ${known.join(', ')}.${didYouMean(name, known)}`,
      },
    ];
  });
}
