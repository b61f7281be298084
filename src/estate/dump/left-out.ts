import type { Item } from '../../base/items.ts';
import { dig } from '../../base/paths.ts';
import { assignmentKinds, CONTROLLER, holderOf, type Kind, kindAssigned } from '../../catalog/index.ts';
import { type Reader, warnLeftOut, warnOfGenerated, warnOfServer, warnOfUncarried } from '../../read/index.ts';
import type { Estate } from '../index.ts';

const DUMP = 'A dump';

/** The hosts and groups that inventory sources made. A sync makes them again, but not what people changed on them. */
async function warnOfImported(estate: Estate): Promise<void> {
  const inventories = await estate.objects(estate.catalog.kind('inventories'));
  const filled = inventories.filter(({ row }) => !row.kind && row.has_inventory_sources).map(({ row }) => row);
  warnLeftOut(estate.reader, DUMP, 'the hosts and groups that sources import, and any edits to them, in', filled);
}

/** The gateway also keeps the roles on objects that towerkit has no module for, such as the hub's namespaces. */
async function warnOfForeignRoles({ reader, catalog }: Estate, dumped: readonly Kind[]): Promise<void> {
  const kinds = assignmentKinds(catalog).filter(
    ({ service, assigns }) => service !== CONTROLLER && dumped.includes(catalog.kind(assigns.definitions)),
  );
  const rows = (await Promise.all(kinds.map(({ endpoint }) => reader.where(endpoint, {})))).flat();
  const types = rows.flatMap((row) =>
    row.content_type && !kindAssigned(catalog, row) ? String(row.content_type) : [],
  );
  warnLeftOut(reader, DUMP, 'the roles that are assigned on objects of the type', [...new Set(types)]);
}

/** What people have added to built-in objects or changed on them, such as a schedule of a management job. */
export async function touchedInBuiltIn(reader: Reader, kind: Kind): Promise<Item[]> {
  const { catalog } = reader;
  const holder = holderOf(kind);
  const inBuiltIn = (row: Item): boolean =>
    catalog.launching(dig(row, 'summary_fields', holder?.field ?? '', 'unified_job_type'))?.isBuiltIn === true;
  return (await reader.where(kind.endpoint, {})).filter(
    (row) => inBuiltIn(row) && (dig(row, 'summary_fields', 'modified_by') ?? dig(row, 'summary_fields', 'created_by')),
  );
}

/** Warns of everything that is not built in and that a dump of these kinds leaves out. */
export async function warnOfOmissions(estate: Estate, dumped: readonly Kind[]): Promise<void> {
  const { reader, catalog, organizations } = estate;
  const generated = dumped.map(async (kind) => {
    const rows = kind.generated ? (await estate.objects(kind)).map(({ row }) => row) : [];
    warnOfGenerated(reader, DUMP, kind, rows);
  });
  const written = catalog.kinds.filter((kind) => dumped.includes(kind) || kind.inline);
  const uncarried = written.map(async (kind) => {
    const rows = (await estate.objects(kind)).map(({ row }) => row);
    await warnOfUncarried(reader, DUMP, kind, rows);
  });
  const others = catalog.kinds.filter((kind) => !dumped.includes(kind) && !kind.inline);
  await Promise.all([
    ...generated,
    ...uncarried,
    warnOfImported(estate),
    organizations ? undefined : warnOfForeignRoles(estate, dumped),
    warnOfServer(reader, DUMP, organizations ? undefined : others),
  ]);
  const schedules = organizations ? [] : await touchedInBuiltIn(reader, catalog.kind('schedules'));
  warnLeftOut(reader, DUMP, 'the added or changed schedules of management jobs', schedules);
}
