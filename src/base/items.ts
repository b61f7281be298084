import { dig } from './paths.ts';
import { type Fields, isEmpty, isMap } from './values.ts';

/** An object as the server gives it. */
export interface Item {
  id: number;
  [field: string]: unknown;
}

/** The fields in which the server's objects have their name. */
export const NAME_KEYS = ['name', 'username', 'identifier', 'hostname'] as const;

/** An object's name or, if it has none, its id. */
export function nameOf(item: unknown): string {
  const name = [...NAME_KEYS, 'input_field_name', 'id'].map((key) => dig(item, key)).find((value) => !isEmpty(value));
  return String(name ?? '');
}

/** The id of the organization that an object is in. An organization is in itself. */
export function organizationOf(item: Fields): number | null {
  const id =
    item.type === 'organization' ? item.id : (item.organization ?? dig(item, 'summary_fields', 'organization', 'id'));
  return typeof id === 'number' ? id : null;
}

/** True for an object from the server, or a task's result. In a field, either stands for its id. */
export function isLink(value: unknown): value is Item {
  return isMap(value) && typeof value.id === 'number' && typeof value.type === 'string';
}

/** True for the id of an object that a check run would create. Such ids are negative. */
export function isPending(id: unknown): boolean {
  return typeof id === 'number' && id < 0;
}

/** Stands for a value that a check run cannot know, because it belongs to an object that does not exist yet. */
export const KNOWN_LATER = '(known after apply)';

/** A type such as `job_template`, as it reads in a sentence. */
export function wordsOf(type: unknown): string {
  return String(type).replace('o_auth2_', '').replaceAll('_', ' ');
}
