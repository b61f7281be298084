import { isDeepStrictEqual } from 'node:util';
import { type Fields, isMap, leavesOf } from '../../base/values.ts';
import { mustBeMap } from '../engine/decode.ts';
import { children } from '../engine/relations.ts';
import { forbid, invalid } from '../engine/replies.ts';
import { choice, fixed, flag, json, type Models, NAMED, type Row, type Store, text } from '../engine/schema.ts';

const FIELD_KEYS = 'id label type format choices help_text multiline secret ask_at_runtime default'.split(' ');

export function inputFields(type: Fields | undefined): Fields[] {
  return ((type?.inputs as Fields | undefined)?.fields ?? []) as Fields[];
}

function strayKey(map: Fields, known: readonly string[]): string | undefined {
  const stray = Object.keys(map).find((key) => !known.includes(key));
  return stray && `"${stray}" is not one of ${known.join(', ')}.`;
}

function checkField(field: unknown, index: number, all: unknown[]): string | undefined {
  if (!isMap(field) || typeof field.label !== 'string' || !/^[a-z_]\w*$/i.test(String(field.id ?? ''))) {
    return `Field ${index} needs a label, and an id that is a variable name.`;
  }
  const { id, type = 'string' } = field;
  if (all.findIndex((other) => isMap(other) && other.id === id) < index) return `The field ${id} is defined twice.`;
  if (type !== 'string' && type !== 'boolean') return `The type of ${id} must be string or boolean.`;
  if ('default' in field && typeof field.default !== type) return `The default of ${id} must be a ${type}.`;
  const textOnly = ['choices', 'multiline', 'format', 'secret'].find((key) => key in field);
  return type === 'boolean' && textOnly ? `The boolean ${id} cannot have ${textOnly}.` : strayKey(field, FIELD_KEYS);
}

function checkInputs(inputs: unknown): string | undefined {
  if (!isMap(inputs)) return mustBeMap(inputs);
  const { fields = [] } = inputs;
  if (!Array.isArray(fields)) return 'fields must be a list.';
  return strayKey(inputs, ['fields', 'required']) ?? fields.map(checkField).find(Boolean);
}

/** Looks only at the name that opens each `{{ }}`, since the sandbox renders no templates. */
function checkInjectors(draft: Fields): void {
  const known = ['tower', 'awx', ...inputFields(draft).map(({ id }) => id)];
  const names = leavesOf(draft.injectors).flatMap((leaf) => [...String(leaf).matchAll(/\{\{\s*([a-z_]\w*)\s*\}\}/gi)]);
  const unknown = names.find(({ 1: name, input }) => !known.includes(name) && !input.includes('{%'));
  if (unknown) invalid('injectors', `${unknown[1]} is not one of the input fields.`);
}

const isUsed = (store: Store, type: Row): boolean => store.having('credentials', 'credential_type', type.id).size > 0;

export const CREDENTIAL_TYPES: Models = {
  credential_types: {
    type: 'credential_type',
    fields: {
      ...NAMED,
      kind: choice(['cloud', 'net'], { required: true }),
      namespace: fixed(text({ initial: null })),
      managed: fixed(flag()),
      inputs: json({}, { check: checkInputs }),
      injectors: json(
        {},
        { check: (value) => (isMap(value) ? strayKey(value, ['env', 'extra_vars', 'file']) : mustBeMap(value)) },
      ),
    },
    unique: ['name', 'kind'],
    order: ['kind', 'name'],
    naming: ['name', 'kind'],
    relations: { credentials: children('credentials', 'credential_type') },
    check({ store }, draft, old) {
      if (old?.managed) forbid('A built-in credential type cannot be changed.');
      for (const field of inputFields(draft)) field.type ??= 'string';
      if (old && isUsed(store, old) && !isDeepStrictEqual(draft.inputs, old.inputs)) {
        forbid('The inputs of a credential type cannot change while credentials use it.');
      }
      checkInjectors(draft);
    },
    undeletable: (store, row) => (row.managed || isUsed(store, row) ? 'This type is built in or in use.' : undefined),
  },
};
