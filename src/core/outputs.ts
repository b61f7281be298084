import type { Problem } from '../base/errors.ts';
import { type Item, isPending, KNOWN_LATER } from '../base/items.ts';
import { dig, type Path, valueAt } from '../base/paths.ts';
import { didYouMean } from '../base/suggest.ts';
import { type Fields, isMap } from '../base/values.ts';
import type { Declaration } from './declaration.ts';
import type { Result, Subject, Task } from './task.ts';

/** Each output's name, with SELF, SOURCE or TARGET and then the path into that object. */
export type Outputs = Readonly<Record<string, readonly [Subject, ...Path]>>;

/** What is wrong with an `outputs` mapping. A task that runs no module, such as `debug`, offers SELF alone. */
export function checkOutputs(outputs: unknown, module?: Declaration): Problem[] {
  if (!isMap(outputs)) return [{ path: ['outputs'], message: 'must be a map of names to paths, such as [SELF, id].' }];
  const offered = module?.joins ? ['SELF', 'SOURCE', 'TARGET'] : ['SELF'];
  return Object.entries(outputs).flatMap(([name, steps]) => {
    const path = ['outputs', name];
    if (!Array.isArray(steps) || !steps.every((step) => typeof step === 'string' || typeof step === 'number')) {
      return [{ path, message: 'must be a list of keys, such as [SELF, id].' }];
    }
    const message = `begins with ${steps[0] ?? 'nothing'}, but this module offers ${offered.join(', ')}.${didYouMean(String(steps[0]), offered)}`;
    return offered.includes(String(steps[0])) ? [] : [{ path, message }];
  });
}

/** Reads the whole object again, since the task may hold a row from before its last write. */
async function refreshed(task: Task, item: Item): Promise<Item> {
  const deleted = task.changes.some(
    ({ action, id, type }) => action === 'delete' && id === item.id && type === item.type,
  );
  const endpoint = task.view.catalog.ofType(item.type)?.endpoint;
  const path = endpoint ? `${endpoint}/${item.id}` : item.url;
  if (deleted || isPending(item.id) || typeof path !== 'string') return item;
  const { body } = await task.connection.client.request<Item>('GET', path);
  return task.view.planned && task.changes.length ? { ...body, ...item } : body;
}

export async function readOutputs(task: Task, result: Result, outputs: Outputs): Promise<Fields> {
  const subjects = new Map<Subject, unknown>();
  for (const keyword of new Set(Object.values(outputs).map(([first]) => first))) {
    const held = [task.subjects[keyword] ?? []].flat();
    const items = await Promise.all(held.map((item) => refreshed(task, item)));
    const subject = items.length > 1 ? items : items[0];
    subjects.set(keyword, keyword === 'SELF' ? { ...result, ...subject } : subject);
  }
  const read = ([keyword, ...path]: Outputs[string]): unknown => {
    const subject = subjects.get(keyword);
    if (isPending(dig(subject, 'id'))) return dig(subject, ...path) ?? KNOWN_LATER;
    return valueAt(subject ?? {}, path, keyword);
  };
  return Object.fromEntries(Object.entries(outputs).map(([name, steps]) => [name, read(steps)]));
}
