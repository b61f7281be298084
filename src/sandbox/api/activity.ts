import { toInteger } from '../engine/decode.ts';
import { notSimulated, ok } from '../engine/replies.ts';
import type { Call, Reply } from '../engine/schema.ts';

/** The one part of the activity stream that is simulated: the creation and the renames of one object. */
export function nameHistory({ store, query }: Call): Reply {
  const type = query.get('object1') ?? '';
  const table = Object.keys(store.models).find((name) => store.model(name).type === type && !store.model(name).viewOf);
  if (!table || !query.has(type) || query.get('changes__contains') !== '"name"') notSimulated('activity_stream');
  const row = store.get(table, toInteger(query.get(type)));
  const names = row ? [...((row.former_names ?? []) as unknown[]), row.name] : [];
  const results = names.map((name, index) => ({
    id: index + 1,
    object1: type,
    operation: index ? 'update' : 'create',
    changes: { name: index ? [names[index - 1], name] : name },
  }));
  return ok({ count: results.length, next: null, previous: null, results });
}
