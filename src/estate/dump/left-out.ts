import { type Item, wordsOf } from '../../base/items.ts';
import { dig } from '../../base/paths.ts';
import { holderOf, isBuiltIn, type Kind } from '../../catalog/index.ts';
import {
  describeAssignment,
  kindAssigned,
  type Reader,
  warnLeftOut,
  warnOfGenerated,
  warnOfServer,
} from '../../read/index.ts';
import type { Estate } from '../index.ts';

const DUMP = 'A dump';

/** The hosts and groups that inventory sources made. A sync makes them again, but not what people changed on them. */
async function warnOfImported(estate: Estate): Promise<void> {
  const inventories = await estate.objects(estate.catalog.kind('inventories'));
  const filled = inventories.filter(({ row }) => !row.kind && row.has_inventory_sources).map(({ row }) => row);
  warnLeftOut(estate.reader, DUMP, 'the hosts and groups that sources import, and any edits to them, in', filled);
}

/** The assignments that the older roles API does not show, and that `controller_roles` therefore lacks. */
async function warnOfAssignments(estate: Estate): Promise<void> {
  const { reader, catalog } = estate;
  const titles: string[] = [];
  for (const type of ['user', 'team'])
    for (const row of await reader.list(`role_${type}_assignments`)) {
      const kind = kindAssigned(catalog, row);
      const [resource] = kind ? await estate.anywhere(kind.endpoint, { id: Number(row.object_id) }) : [];
      const [grantee] = await estate.anywhere(`${type}s`, { id: Number(row[type]) });
      const definition = dig(row, 'summary_fields', 'role_definition') as Item;
      const grants = (await grantee?.grants()) ?? [];
      const shown = resource
        ? grants.some((grant) => grant.resource?.kind === resource.kind && grant.resource.row.id === resource.row.id)
        : grantee?.row.is_system_auditor;
      const wanted = resource ? estate.covers(resource) : !estate.organizations;
      if (wanted && !(shown && isBuiltIn(catalog.kind('role_definitions'), definition)))
        titles.push(describeAssignment(row));
    }
  warnLeftOut(reader, DUMP, 'the role assignments', titles);
}

/** What people have added to built-in objects or changed on them, such as a schedule of a management job. */
async function warnOfTouched(reader: Reader, kind: Kind): Promise<void> {
  const { catalog } = reader;
  const holder = holderOf(kind);
  const inBuiltIn = (row: Item): boolean =>
    catalog.launching(dig(row, 'summary_fields', holder?.field ?? '', 'unified_job_type'))?.isBuiltIn === true;
  const touched = (await reader.list(kind.endpoint)).filter(
    (row) => inBuiltIn(row) && (dig(row, 'summary_fields', 'modified_by') ?? dig(row, 'summary_fields', 'created_by')),
  );
  warnLeftOut(reader, DUMP, `the added or changed ${wordsOf(kind.endpoint)} of management jobs`, touched);
}

/** Warns of everything that is not built in and that a dump of these kinds leaves out. */
export async function warnOfOmissions(estate: Estate, dumped: readonly Kind[]): Promise<void> {
  const { reader, catalog, organizations } = estate;
  const generated = dumped.map(async (kind) => {
    const rows = kind.generated ? (await estate.objects(kind)).map(({ row }) => row) : [];
    warnOfGenerated(reader, DUMP, kind, rows);
  });
  const others = catalog.kinds.filter((kind) => !dumped.includes(kind) && !kind.inline);
  await Promise.all([
    ...generated,
    warnOfImported(estate),
    warnOfAssignments(estate),
    warnOfServer(reader, DUMP, organizations ? undefined : others),
    ...(organizations ? [] : [warnOfTouched(reader, catalog.kind('schedules'))]),
  ]);
}
