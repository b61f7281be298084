// A server accepts a field that it does not have, and ignores it. Such a field would be a change on every run.
import { type Item, wordsOf } from '../base/items.ts';
import { type Fields, filterValues, isEmpty, own } from '../base/values.ts';
import { CONTROLLER } from '../catalog/index.ts';
import { formOf, type Values } from '../diff/index.ts';
import { descriptionsOn, type View } from '../read/index.ts';

interface Context {
  view: View;
  warnUnchecked(what: string, msg: string): void;
}

/** Those of the suspected fields that the server does not describe. It warns of each whose value would have mattered. */
async function lacking({ view, warnUnchecked }: Context, endpoint: string, suspects: Fields): Promise<string[]> {
  const kind = view.catalog.kind(endpoint);
  const fields = Object.keys(suspects).filter((field) => !formOf(kind, field).writeOnly);
  if (!fields.length || kind.service !== CONTROLLER || !view.catalog.has(endpoint)) return [];
  const described = await descriptionsOn(view.client).of(endpoint);
  const lacked = fields.filter((field) => described && !own({ ...described.readable, ...described.writable }, field));
  for (const field of lacked.filter(
    (name) => !isEmpty(suspects[name]) && suspects[name] !== false && suspects[name] !== 0,
  ))
    warnUnchecked('field', `This server's ${wordsOf(endpoint)} have no ${field}, so that is not applied.`);
  return lacked;
}

/** Only a whole row from the server shows which fields there are. A planned one or a bulk reply has no `related`. */
function missingFrom(row: Fields, { after }: Values): Fields {
  return row.related ? filterValues(after, (_, field) => !(field in row)) : {};
}

/** The values to write, less the fields that the server lacks. For a new object, `stored` is `{}`. */
export async function withoutLacking(
  context: Context,
  endpoint: string,
  stored: Fields,
  values: Values,
): Promise<Values> {
  const { extensions = {}, fields } = context.view.catalog.kind(endpoint);
  // No row tells what a new object can have, so only the fields that many servers lack are asked about.
  const doubtful = filterValues(
    values.after,
    (_, field) => field in extensions && !fields.includes(field) && !(field in stored),
  );
  const lacked = await lacking(context, endpoint, { ...doubtful, ...missingFrom(stored, values) });
  const kept = (_: unknown, field: string): boolean => !lacked.includes(field);
  return {
    before: filterValues(values.before, kept),
    after: filterValues(values.after, kept),
    links: values.links.filter((field) => kept(null, field)),
  };
}

/** Warns of each of a kind's fields that was sent for a new object, and that the server turns out to lack. */
export async function warnOfIgnored(context: Context, endpoint: string, made: Item, values: Values): Promise<void> {
  const { fields, references } = context.view.catalog.kind(endpoint);
  const stored = (_: unknown, field: string): boolean => fields.includes(field) || field in references;
  await lacking(context, endpoint, filterValues(missingFrom(made, values), stored));
}
