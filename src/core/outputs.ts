import type { Problem } from '../base/errors.ts';
import { dig, type Path, valueAt } from '../base/paths.ts';
import { didYouMean } from '../base/suggest.ts';
import { type Fields, isMap } from '../base/values.ts';
import type { Item } from '../http/index.ts';
import { isPending } from '../plan/change.ts';
import { endpointOfType } from './endpoints.ts';
import type { Module, Result } from './module.ts';
import type { Subject, Task } from './task.ts';

export const KNOWN_LATER = '(known after apply)';

/** By name: SELF, SOURCE or TARGET, then the path into that object. */
export type Outputs = Readonly<Record<string, readonly [Subject, ...Path]>>;

/** What is wrong with an `outputs` mapping. A task that is no module's offers SELF alone. */
export function checkOutputs(outputs: unknown, module?: Module): Problem[] {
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

/** The whole object as it is now; what the task held may be a row from before its last write. */
async function refreshed(task: Task, item: Item): Promise<Item> {
  const deleted = task.changes.some(
    ({ action, id, type }) => action === 'delete' && id === item.id && type === item.type,
  );
  const endpoint = endpointOfType(item.type);
  const path = endpoint ? `${endpoint}/${item.id}` : item.url;
  if (deleted || isPending(item.id) || typeof path !== 'string') return item;
  const { body } = await task.connection.client.request<Item>('GET', path);
  return task.check && task.changes.length ? { ...body, ...item } : body;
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
