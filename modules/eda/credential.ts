import {
  asMap,
  asMaps,
  defineResource,
  didYouMean,
  dig,
  type Fields,
  type Form,
  InputError,
  type Item,
  isEmpty,
  type Problem,
  p,
  withoutEmpty,
} from '../../src/kit.ts';
import { copy_from, update_secrets } from '../shared/options.ts';
import { fault } from '../shared/refusals.ts';
import { organization, prune } from './shared.ts';

const TYPES = 'eda:credential_types';

/** The server merges the inputs that it is sent into those that it has. */
const merged: Form = { settle: (wanted, stored) => ({ ...asMap(stored), ...asMap(wanted) }), view: withoutEmpty };

/** No input can be removed, so a stored one goes back to its default or is emptied. Secrets stay. */
function resets(known: readonly Fields[], stored: Fields): Fields {
  const resettable = known.filter(({ id, secret }) => !secret && !isEmpty(stored[String(id)]));
  return Object.fromEntries(
    resettable.map((field) => [field.id, field.default ?? (field.type === 'boolean' ? false : '')]),
  );
}

function problemsOf(type: Item, inputs: Fields, isNew: boolean): Problem[] {
  const known = asMaps(dig(type, 'inputs', 'fields'));
  const ids = known.map(({ id }) => String(id));
  const required = isNew ? ((dig(type, 'inputs', 'required') ?? []) as unknown[]) : [];
  return [
    ...Object.keys(inputs).flatMap((key) =>
      fault(
        !ids.includes(key),
        ['inputs', key],
        `is not an input of ${type.name}, which has ${ids.join(', ')}.${didYouMean(key, ids)}`,
      ),
    ),
    ...known.flatMap((field) =>
      fault(
        required.includes(field.id) && isEmpty(inputs[String(field.id)] ?? field.default),
        ['inputs', String(field.id)],
        `is needed by ${type.name}.`,
      ),
    ),
  ];
}

export const eda_credential = defineResource({
  service: 'eda',
  endpoint: 'credentials',
  summary: 'Create, update or delete a credential of Event-Driven Ansible.',
  identity: ['name'],
  neededToCreate: ['credential_type', 'organization'],
  list: { name: 'credentials', rank: 410, perEnvironment: true, ignores: ['references'] },
  traits: {
    fates: { organization: 'deleted', credential_type: 'refused' },
    forms: { inputs: merged },
    assignable: true,
    model: 'edacredential',
    prune,
  },
  params: {
    name: p.name({ required: true, help: 'Name of the credential.' }),
    organization,
    credential_type: p.ref(TYPES, {
      aliases: ['credential_type_name'],
      help: 'Its type, such as Source Control or Token Event Stream. It cannot be changed.',
    }),
    description: p.string({ help: 'Description of the credential.' }),
    inputs: p.map({ secret: true, help: "Values for the type's fields. Those that are left out stay as they are." }),
    update_secrets,
    copy_from,
  },
  async run({ module, args, existing, source, exact, fields, converge }) {
    const current = existing ?? source;
    const given = fields.credential_type as Item | undefined;
    const type = given ?? (await module.resolve(TYPES, { id: current?.credential_type }));
    const known = asMaps(dig(type, 'inputs', 'fields'));
    module.conceal(known.filter(({ secret }) => secret).map(({ id }) => dig(args.inputs, String(id))));
    const problems =
      current && current.credential_type !== type.id
        ? [{ path: ['credential_type'], message: 'cannot be changed; delete the credential first.' }]
        : problemsOf(type, args.inputs ?? {}, !current);
    if (problems.length) throw new InputError(problems);
    // The server stores a field's default in place of null.
    const defaults = known.flatMap(({ id, default: value }) =>
      value && dig(args.inputs, String(id)) === null ? [[id, value]] : [],
    );
    if (exact || defaults.length)
      fields.inputs = {
        ...(exact && resets(known, asMap(current?.inputs))),
        ...args.inputs,
        ...Object.fromEntries(defaults),
      };
    const { item } = await converge();
    return module.finish({ id: item.id });
  },
  examples: [
    {
      title: 'Store the token that senders of events must give',
      args: {
        name: 'Alert token',
        organization: 'Default',
        credential_type: 'Token Event Stream',
        inputs: { token: 'example-alert-token' },
        update_secrets: false,
      },
    },
  ],
});
