import { InputError } from '../base/errors.ts';
import type { Item } from '../base/items.ts';
import { type Fields, isMap, mapValues, own } from '../base/values.ts';
import { type Runner, reporting } from '../core/index.ts';
import { resolveRef, search, type View } from '../read/index.ts';

/** A filter's value as the server takes it: an id for the name of another object, and one text for the values of an `in`. */
async function sendable(view: View, endpoint: string, field: string, value: unknown): Promise<unknown> {
  const { parents, references } = view.catalog.kind(endpoint);
  // `not__inventory__in` names inventories, as `inventory` does.
  const link = field.replace(/^(or__|chain__)?(not__)?|__in$/g, '');
  const target = own<string>({ organization: 'organizations', ...references, ...parents }, link);
  const plain = async (one: unknown): Promise<unknown> => {
    if (one instanceof Date) return one.toISOString();
    if (isMap(one) && one.id !== undefined) return one.id;
    const isName = typeof one === 'string' || isMap(one);
    return target && isName ? (await resolveRef(view, target, one, { needs: [] })).id : one;
  };
  // One text for an `in` is in the server's own form already, such as `1,2`.
  if (!Array.isArray(value)) return field.endsWith('__in') ? value : plain(value);
  const values = await Promise.all(value.map(plain));
  if (values.some((member) => member === undefined || typeof member === 'object'))
    throw new InputError([{ path: [field], message: 'must be a list of plain values, or of objects with an id.' }]);
  if (!values.length || !field.endsWith('__in')) return values;
  // The server splits the text at every comma, so it would look for the parts of such a value.
  if (values.some((member) => String(member).includes(','))) {
    const message = `cannot hold a value with a comma. Give the list as or__${field.replace(/__in$/, '')} instead.`;
    throw new InputError([{ path: [field], message }]);
  }
  return values.join();
}

/** The objects that are on the server now. What check calls have planned is left out, as it lacks the server's fields. */
export async function getRows(runner: Runner, endpoint: string, filter: Fields = {}): Promise<Item[]> {
  if (typeof endpoint !== 'string' || !endpoint || !isMap(filter))
    throw new InputError("get takes an endpoint and perhaps a filter, as in get('hosts', { inventory: 'Servers' }).");
  const task = await runner.open({});
  return reporting(task, async () => {
    const resolved = (await runner.resolve(filter)) as Fields;
    const pending = mapValues(resolved, async (value, field) => [
      field,
      await sendable(task.view, endpoint, field, value),
    ]);
    return search(task.view, endpoint, Object.fromEntries(await Promise.all(Object.values(pending))));
  });
}
