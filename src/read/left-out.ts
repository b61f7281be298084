import { type Item, nameOf, wordsOf } from '../base/items.ts';
import { groupBy } from '../base/lists.ts';
import { dig } from '../base/paths.ts';
import { isEmpty } from '../base/values.ts';
import { holderOf, isBuiltIn, type Kind } from '../catalog/index.ts';
import { uncarriedOf } from './extensions.ts';
import { seesEverything } from './login.ts';
import type { Reader } from './reader.ts';

const MAX_NAMED = 5;

/** The description of a token that a run makes for itself, and revokes at its end. */
const RUN_TOKEN = /^towerkit [\da-f-]{36}$/;

/** Warns that `output`, such as `An export`, lacks these objects, if there are any. */
export function warnLeftOut(reader: Reader, output: string, what: string, objects: readonly (Item | string)[]): void {
  const names = objects.map((one) => (typeof one === 'string' ? one : `"${nameOf(one)}"`)).sort();
  const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '';
  if (names.length) reader.server.warn(`${output} leaves out ${what} ${names.slice(0, MAX_NAMED).join(', ')}${more}.`);
}

/** Warns of what the server has made for these objects and would make anew, such as webhook keys. */
export function warnOfGenerated(reader: Reader, output: string, { generated }: Kind, rows: readonly Item[]): void {
  if (generated)
    warnLeftOut(reader, output, `the ${generated.what} that the server made for`, rows.filter(generated.has));
}

/** Warns of what is set on these objects and towerkit cannot set, such as Ascender's conditional edges between nodes. */
export async function warnOfUncarried(
  reader: Reader,
  output: string,
  kind: Kind,
  rows: readonly Item[],
): Promise<void> {
  const holder = holderOf(kind);
  const found = rows.map(async (row) => {
    const within = holder?.endpoint !== 'organizations' && dig(row, 'summary_fields', holder?.field ?? '');
    const title = `"${nameOf(row)}"${within ? ` in "${nameOf(within)}"` : ''}`;
    return (await uncarriedOf(reader, kind, row)).map((field) => ({ field, title }));
  });
  for (const [field, objects] of groupBy((await Promise.all(found)).flat(), (one) => one.field)) {
    const titles = objects.map(({ title }) => title);
    warnLeftOut(reader, output, `${field}, which towerkit cannot set, of the ${wordsOf(kind.endpoint)}`, titles);
  }
}

/**
 * Warns that a login may not see everything. Given the `kinds` that an output of the whole server has no place for, it
 * also warns of what people have made of those, and of tokens and the subscription, which no output holds.
 */
export async function warnOfServer(reader: Reader, output: string, kinds?: readonly Kind[]): Promise<void> {
  const { server, catalog } = reader;
  const [me] = await reader.list('me');
  if (me && !seesEverything(me))
    server.warn(`${output} leaves out whatever this login, which is no superuser, cannot see.`);
  if (!kinds) return;
  const listed = kinds.filter((kind) => catalog.has(kind.endpoint) && kind.fields.length);
  await Promise.all(
    listed.map(async (kind) => {
      const made = (await reader.list(kind.endpoint)).filter((row) => !isBuiltIn(kind, row));
      warnLeftOut(reader, output, `the ${wordsOf(kind.endpoint)}`, made);
    }),
  );
  const [tokens, config] = await Promise.all([
    reader.list('tokens'),
    reader.permitted('config', server.get_endpoint('config')),
  ]);
  const owners = new Set(
    tokens
      .filter((row) => !RUN_TOKEN.test(String(row.description)))
      .map((row) => `"${nameOf(dig(row, 'summary_fields', 'user'))}"`),
  );
  warnLeftOut(reader, output, 'the tokens of', [...owners]);
  const license = dig(config?.body, 'license_info');
  if (!isEmpty(license) && dig(license, 'license_type') !== 'open')
    server.warn(`${output} leaves out the subscription.`);
}
