import { unescape as percentDecode } from 'node:querystring';
import { own } from '../../base/values.ts';
import { noSuchPage } from './replies.ts';
import type { Row, Store } from './schema.ts';

type Part = { table: string; field: string; row: Row | undefined };

/** The fields of a named URL, in the groups that `++` separates. */
function partsOf(store: Store, table: string, row?: Row): Part[][] {
  const { naming = [], fields } = store.model(table);
  const target = (field: string): string | undefined => own(fields, field)?.table;
  return [
    naming.filter((field) => !target(field)).map((field) => ({ table, field, row })),
    ...naming.filter(target).flatMap((field) => partsOf(store, String(target(field)), store.follow(row, field))),
  ];
}

const textOf = ({ row, field }: Part): string => String(row?.[field] ?? '');

export function namedUrl(store: Store, row: Row): string {
  const spell = (part: Part): string =>
    textOf(part)
      .replace(/[;/?:@=&[\]]/g, encodeURIComponent)
      .replaceAll('+', '[+]');
  return partsOf(store, row.table, row)
    .map((group) => group.map(spell).join('+'))
    .join('++');
}

export function namedUrlFormat(store: Store, table: string): string {
  const spell = (part: Part): string =>
    `<${part.table === table ? '' : `${store.model(part.table).type}.`}${part.field}>`;
  return partsOf(store, table)
    .map((group) => group.map(spell).join('+'))
    .join('++');
}

/** A name may be escaped twice, and may hold a bare `%`. */
const unescapePart = (part: string): string => part.replace(/(%[\da-f]{2})+/gi, (run) => percentDecode(run));

export function findByNamedUrl(store: Store, table: string, segment: string): Row | undefined {
  const { naming: [field] = [] } = store.model(table);
  const groups = segment.replaceAll('[+]', '%2B').split('++');
  // Job templates were once named without their organization, and still can be.
  const bare = table === 'job_templates' && groups.length === 1;
  if (!field || (!bare && groups.length !== partsOf(store, table).length)) noSuchPage();
  const wanted = groups.flatMap((group) => group.split('+')).map(unescapePart);
  return store.where(table, { [field]: wanted[0] }).find((row) => {
    const parts = partsOf(store, table, row).flat();
    return bare || (parts.length === wanted.length && parts.every((part, index) => textOf(part) === wanted[index]));
  });
}
