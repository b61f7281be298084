import { secretsIn } from '../base/hide.ts';
import type { Item } from '../base/items.ts';
import { type Fields, filterValues, isEmpty, withoutUndefined } from '../base/values.ts';
import { holderOf, isBuiltIn, type Target } from '../catalog/index.ts';
import { type CompareRules, compareFields, type KeptSecret, type Update, type Values } from '../diff/index.ts';
import { descriptionsOn, extensionsOf, type View } from '../read/index.ts';
import { type Associations, compareAssociations } from './associate.ts';
import type { Executor } from './executor.ts';
import { expectedRow } from './expected-row.ts';
import { warnOfIgnored, withoutLacking } from './lacking.ts';
import { AlreadyExists, type Outcome, type SideEffect } from './subject.ts';
import { compareSurvey, concealAnswers } from './survey.ts';

/** What converging needs of the task. */
export interface Writer {
  view: View;
  executor: Executor;
  /** Keeps a value out of all output. */
  conceal(value: unknown): void;
  /** Warns of something that was given and is not compared or applied. */
  warnUnchecked(what: string, msg: string): void;
  /** Relations gain members and lose none, and no stored secret is cleared. An import writes so. */
  additive?: boolean | undefined;
  /** A deletion takes no other object along, where the server allows that. A plan and an apply delete so. */
  sparing?: boolean | undefined;
  /** `state: enforced` does not reset the fields that only some servers have. */
  keepsExtensions?: boolean | undefined;
  /** The task has `state: enforced`, so a value that is given is the whole value. */
  exact?: boolean | undefined;
  /** Picks the secrets that are rewritten whatever `update_secrets` says, by the keys that lead to them. */
  rotates?: CompareRules['rotates'];
  /** Notes that an object keeps a secret which was not compared. */
  keep(id: unknown, secret: KeptSecret): void;
}

export interface ConvergeOptions {
  associations?: Associations | undefined;
  /** Where to post a new object, if not to its endpoint: `organizations/3/users`. */
  via?: string | undefined;
  /** Looks for a new object again after a lost reply or a lost race. The default goes by its name and parents. */
  find?: (() => Promise<Item | null>) | undefined;
  /** How a new object that has no name, such as a token, reads in a diff. */
  name?: string | undefined;
  /** False keeps stored secrets instead of rewriting them. */
  update_secrets?: boolean | undefined;
  /** An object for the server to copy, instead of creating an empty one. The fields then apply to the copy. */
  copy_from?: Item | null | undefined;
  /** What the server does by itself when it writes the object, so that a check run's later lookups see that too. */
  effects?: ((item: Item) => readonly SideEffect[]) | undefined;
  /** The fields that only this server has, and that are left out, go back to their defaults. */
  enforced?: boolean | undefined;
  /** Lets hosts that are created or deleted at the same moment share one request. */
  batch?: boolean | undefined;
}

/** What one call has done, whatever other calls of the same task do at the same time. */
export interface Converged extends Outcome {
  changed: boolean;
  created: boolean;
}

function rulesOf(writer: Writer, { update_secrets = true }: ConvergeOptions, id?: unknown): CompareRules {
  const { additive: keepSecrets, exact, rotates } = writer;
  return { updateSecrets: update_secrets, keepSecrets, exact, rotates, onKept: (secret) => writer.keep(id, secret) };
}

/** Writes the fields, then the survey and then the associations of an object that exists. */
async function write(
  { view, executor, additive }: Writer,
  endpoint: string,
  item: Item,
  { fields, survey }: { fields?: Values | undefined; survey: Values | undefined },
  { associations, effects }: ConvergeOptions,
): Promise<Converged> {
  if (!fields && !survey && isEmpty(associations)) return { item, response: undefined, changed: false, created: false };
  const updates: Update[] = fields ? [{ ...view.target(endpoint, item), action: 'update', ...fields }] : [];
  // After a rename, the later operations have the new name.
  const target = view.target(endpoint, fields ? expectedRow(view.catalog, endpoint, item, fields) : item);
  if (survey) updates.push({ ...target, action: 'update', ...survey });
  const { operations, members } = await compareAssociations(view, target, item, associations, additive);
  const outcome = await executor.run([...updates, ...operations], { item, members, effects });
  return { ...outcome, changed: updates.length + operations.length > 0, created: false };
}

/** Reads the objects that references leave for others of the same name, so that a diff can tell the two apart. */
async function readNamesakes(view: View, { before, after, links }: Values): Promise<boolean> {
  const left = links.flatMap((field) => {
    const [old, next] = [before[field], after[field]] as (Target | null)[];
    return old?.id && old.key.name === next?.key.name ? [view.find(old.kind, { id: old.id })] : [];
  });
  return (await Promise.all(left)).length > 0;
}

/** The defaults of the fields that an object has set and that no option declares. A secret is never cleared in this way. */
async function extensionDefaults({ catalog, client }: View, endpoint: string, item: Item): Promise<Fields> {
  const kind = catalog.kind(endpoint);
  const set = isBuiltIn(kind, item) ? [] : await extensionsOf(descriptionsOn(client), kind, item);
  const plain = set.filter(({ field, value }) => !secretsIn({ [field]: value }).length);
  return Object.fromEntries(plain.map(({ field, initial }) => [field, initial]));
}

/** Gives an existing object these fields and associations. */
export async function update(
  writer: Writer,
  endpoint: string,
  existing: Item,
  { survey_spec, ...given }: Fields,
  options: ConvergeOptions,
): Promise<Converged> {
  const { view, executor } = writer;
  executor.claim(endpoint, existing);
  const rules = rulesOf(writer, options, existing.id);
  const survey = await compareSurvey(writer, endpoint, existing, survey_spec, rules);
  const resetting = options.enforced && !writer.keepsExtensions;
  const wanted = resetting ? { ...(await extensionDefaults(view, endpoint, existing)), ...given } : given;
  const compare = (): Values => compareFields(view, endpoint, existing, wanted, rules);
  const first = compare();
  const all = (await readNamesakes(view, first)) ? compare() : first;
  const values = await withoutLacking(writer, endpoint, existing, all);
  const fields = isEmpty(values.after) ? undefined : values;
  if (fields) await concealAnswers(writer, expectedRow(view.catalog, endpoint, existing, fields), fields);
  return write(writer, endpoint, existing, { fields, survey }, options);
}

/** Converges an object's relations alone. */
export function associate(
  writer: Writer,
  endpoint: string,
  item: Item,
  associations: Associations,
): Promise<Converged> {
  return write(writer, endpoint, item, { survey: undefined }, { associations });
}

async function copy(
  writer: Writer,
  endpoint: string,
  source: Item,
  fields: Fields,
  options: ConvergeOptions,
): Promise<Converged> {
  const { view, executor } = writer;
  const { key } = view.target(endpoint, { ...source, name: fields.name });
  const operation = { action: 'copy', kind: endpoint, key, source: view.target(endpoint, source) } as const;
  const { item } = await executor.run([operation], { item: source, effects: options.effects });
  const outcome = await update(writer, endpoint, item, fields, { ...options, effects: undefined });
  return { ...outcome, changed: true, created: true };
}

/** Creates an object. If someone else has just done so, theirs is updated instead. */
export async function create(
  writer: Writer,
  endpoint: string,
  given: Fields,
  options: ConvergeOptions,
): Promise<Converged> {
  if (options.copy_from) return copy(writer, endpoint, options.copy_from, given, options);
  const { view, executor } = writer;
  const { associations, via, find, effects, batch } = options;
  const { survey_spec, ...wanted } = withoutUndefined(given);
  const rules = rulesOf(writer, options);
  const survey = await compareSurvey(writer, endpoint, null, survey_spec, rules);
  const all = compareFields(view, endpoint, {}, wanted, rules);
  // An empty text is no difference, but it has to be sent, or the server would use its own default.
  Object.assign(
    all.after,
    filterValues(wanted, (value, field) => value === '' && !(field in all.after)),
  );
  const values = await withoutLacking(writer, endpoint, {}, all);
  const draft = expectedRow(view.catalog, endpoint, {}, values);
  await concealAnswers(writer, draft, values);
  const target = view.target(endpoint, { name: options.name, ...draft });
  const subject = { item: draft, relations: Object.keys(associations ?? {}), find, effects, batch };
  let made: Outcome;
  try {
    made = await executor.run([{ ...target, action: 'create', ...values, via }], subject);
  } catch (error) {
    if (error instanceof AlreadyExists)
      return update(writer, endpoint, error.existing, given, { ...options, effects: undefined });
    throw error;
  }
  await warnOfIgnored(writer, endpoint, made.item, values);
  const { item } = await write(writer, endpoint, made.item, { survey }, { associations });
  return { item, response: made.response, changed: true, created: true };
}

/** Deletes an object. The operation records the object's fields, so that an apply notices if they have changed. */
export async function remove(
  writer: Writer,
  endpoint: string,
  item: Item,
  { batch }: ConvergeOptions,
): Promise<Converged> {
  const { view, executor, sparing } = writer;
  const kind = view.catalog.kind(endpoint);
  const recorded = [...kind.fields, ...Object.keys(kind.references), ...(kind.guards ?? [])];
  const before = filterValues(item, (_, field) => recorded.includes(field));
  const holder = sparing && kind.deletedByDetaching ? holderOf(kind) : undefined;
  const via = holder && `${holder.endpoint}/${item[holder.field]}/${endpoint}`;
  const outcome = await executor.run([{ ...view.target(endpoint, item), action: 'delete', before, via }], {
    item,
    batch,
  });
  return { ...outcome, changed: true, created: false };
}
