import { dig } from '../../base/paths.ts';
import { type Fields, filterValues, isEmpty, isMap, mapValues } from '../../base/values.ts';
import { mustBeMap } from '../engine/decode.ts';
import { invalid, ok, refuse, refuseAny } from '../engine/replies.ts';
import {
  type Call,
  computed,
  fixed,
  flag,
  json,
  MASK,
  NAMED,
  pick,
  type Reply,
  type Row,
  ref,
  type Store,
  text,
} from '../engine/schema.ts';
import { create, remove } from '../engine/writes.ts';
import { conflict, type EdaModels, organization_id, viewOf } from './schema.ts';

function fieldsOf(type: Fields | undefined): Fields[] {
  const fields = dig(type, 'inputs', 'fields');
  return Array.isArray(fields) ? fields.filter(isMap) : [];
}

function checkType({ store, body }: Call, draft: Fields, old?: Row): void {
  if (old?.managed) refuse({ errors: 'A built-in type cannot be changed.' });
  const changed = ['inputs', 'injectors'].find((name) => !isEmpty(body[name]));
  if (old && changed && store.find('eda-credentials', { credential_type_id: old.id }))
    invalid(changed, 'Cannot be changed while credentials have this type.');
  const fields = fieldsOf(draft);
  if (!fields.length || fields.some(({ id, label }) => !id || !label))
    invalid('inputs', 'Must have fields, each with an id and a label.');
  if (!old) draft.inputs = { ...(draft.inputs as Fields), fields: fields.map((one) => ({ type: 'string', ...one })) };
}

function deleteType({ store }: Call, row: Row): Reply {
  if (row.managed) refuse({ errors: 'A built-in type cannot be deleted.' });
  if (store.find('eda-credentials', { credential_type_id: row.id }))
    refuse({ errors: 'Credentials have this type.' }, 409);
  remove(store, row);
  return ok(undefined, 204);
}

/** Merges the inputs into the stored ones, and fills in the type's defaults. */
function checkCredential({ store }: Call, draft: Fields, old?: Row): void {
  if (old) draft.credential_type_id = old.credential_type_id;
  const type = store.get('credential-types', draft.credential_type_id);
  const fields = fieldsOf(type);
  const inputs = { ...(old?.inputs as Fields), ...filterValues(draft.inputs as Fields, (value) => value !== MASK) };
  const unknown = Object.keys(inputs).filter((key) => !fields.some(({ id }) => id === key));
  if (unknown.length) refuse({ inputs: [`The type has no ${unknown.join(', ')}.`] });
  for (const field of fields) if (field.default) inputs[String(field.id)] ??= field.default;
  const blank = ((dig(type, 'inputs', 'required') ?? []) as string[]).filter((id) => isEmpty(inputs[id]));
  refuseAny(Object.fromEntries(blank.map((id) => [`inputs.${id}`, ['Must not be blank.']])));
  draft.inputs = inputs;
}

/** A secret that is set is masked, and one that is empty is left out. */
function shownInputs(store: Store, row: Row): Fields {
  const fields = fieldsOf(store.follow(row, 'credential_type_id'));
  const isSecret = (key: string): boolean => fields.some(({ id, secret }) => id === key && secret);
  const shown = filterValues(row.inputs as Fields, (value, key) => Boolean(value) || !isSecret(key));
  return mapValues(shown, (value, key) => (isSecret(key) ? MASK : value));
}

function deleteCredential({ store, query }: Call, row: Row): Reply {
  const uses = (table: string, field = 'eda_credential_id'): boolean => Boolean(store.find(table, { [field]: row.id }));
  const used =
    uses('projects') ||
    uses('projects', 'signature_validation_credential_id') ||
    uses('decision-environments') ||
    store.linking(row, 'eda_credentials').length;
  if (uses('event-streams') || (used && query.get('force') !== 'true')) conflict('The credential is in use.');
  remove(store, row);
  return ok(undefined, 204);
}

function copy(call: Call, row: Row): Reply {
  const body = {
    ...pick(row, ['description', 'inputs', 'credential_type_id', 'organization_id']),
    name: call.body.name,
  };
  return ok(viewOf(call.store, create({ ...call, body }, row.table)), 201);
}

export const CREDENTIALS: EdaModels = {
  'credential-types': {
    type: 'credential_type',
    fields: {
      ...NAMED,
      namespace: fixed(json(null)),
      kind: fixed(text({ initial: 'cloud' })),
      inputs: json({}, { required: true, check: mustBeMap }),
      injectors: json({}, { check: mustBeMap }),
      managed: fixed(flag()),
    },
    unique: ['name'],
    nestedKeys: ['namespace', 'kind'],
    check: checkType,
    delete: deleteType,
  },
  'eda-credentials': {
    type: 'credential',
    fields: {
      ...NAMED,
      inputs: json({}, { check: mustBeMap, show: shownInputs }),
      credential_type_id: ref('credential-types', { required: true }),
      organization_id,
      managed: fixed(flag()),
      references: computed(() => null),
    },
    unique: ['name'],
    filters: ['credential_type_id'],
    nested: { always: ['credential_type', 'organization'] },
    nestedKeys: ['description', 'inputs', 'managed', 'credential_type_id', 'organization_id'],
    actions: { copy: { POST: copy } },
    check: checkCredential,
    delete: deleteCredential,
  },
};
