import {
  type Fields,
  holderOf,
  type Item,
  type Kind,
  leavesOf,
  type Reader,
  warnLeftOut,
  warnOfGenerated,
  warnOfServer,
  wordsOf,
} from '../../src/kit.ts';

export const EXPORT = 'An export';

/** The kinds for which the format of `awx export` has no place. Labels have one wherever they are used. */
function unexported({ catalog }: Reader): Kind[] {
  const nested = catalog.kinds.flatMap(({ exportsWith = [] }) => exportsWith);
  return catalog.kinds.filter(({ endpoint, exportAs }) => !exportAs && ![...nested, 'labels'].includes(endpoint));
}

/** Warns of what belongs to these objects and is not exported with them, such as a credential's input sources. */
export async function warnOfParts(reader: Reader, kind: Kind, rows: readonly Item[]): Promise<void> {
  warnOfGenerated(reader, EXPORT, kind, rows);
  for (const held of reader.catalog.heldBy(kind).filter((one) => rows.length && unexported(reader).includes(one))) {
    const holders = new Set((await reader.list(held.endpoint)).map((row) => row[holderOf(held)?.field ?? '']));
    warnLeftOut(
      reader,
      EXPORT,
      `the ${wordsOf(held.endpoint)} of`,
      rows.filter(({ id }) => holders.has(id)),
    );
  }
}

/** Warns of what the login cannot see and, for an export of the `whole` server, of all that has no place in one. */
export async function warnOfRest(reader: Reader, whole: boolean, assets: Fields): Promise<void> {
  await warnOfServer(reader, EXPORT, whole ? unexported(reader).filter((kind) => !holderOf(kind)) : undefined);
  if (!whole) return;
  const texts = new Set(leavesOf(assets));
  const unused = (await reader.list('labels')).filter(({ name }) => !texts.has(name));
  warnLeftOut(reader, EXPORT, 'the unused labels', unused);
  const settings = await reader.permitted('settings', reader.server.get_endpoint('settings/changed'));
  const changed = (settings?.body ?? { id: 0 }) as Item;
  const serverMade = reader.catalog.kind('settings').serverFields?.(changed) ?? [];
  warnLeftOut(
    reader,
    EXPORT,
    'the settings',
    Object.keys(settings?.body ?? {}).filter((name) => !serverMade.includes(name)),
  );
}
