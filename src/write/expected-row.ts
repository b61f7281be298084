import type { Item } from '../base/items.ts';
import { dig } from '../base/paths.ts';
import { type Fields, filterValues, isEmpty, withoutUndefined } from '../base/values.ts';
import type { Catalog, Target } from '../catalog/index.ts';
import { bodyOf, type Values } from '../diff/index.ts';

/** The row that the server would give back for `base` with these values written, `summary_fields` included. */
export function expectedRow(catalog: Catalog, endpoint: string, base: Fields, values: Values): Item {
  const kind = catalog.kind(endpoint);
  const body = bodyOf(kind, values);
  const row: Fields = { type: kind.type, ...base, ...body };
  const summaries = filterValues((base.summary_fields ?? {}) as Fields, (_, field) => !(field in body));
  for (const field of values.links) {
    const link = values.after[field] as Target | null;
    if (!link || isEmpty(link.key)) continue;
    summaries[field] = { id: link.id, name: catalog.nameOf(link.key, catalog.kind(link.kind)) };
    if (field !== kind.organizationFrom) continue;
    summaries.organization = link.key.organization ?? undefined;
    row.organization = dig(link.key, 'organization', 'id') ?? null;
  }
  return { ...row, summary_fields: withoutUndefined(summaries) } as Fields as Item;
}

/** A template's row once its survey has been written. The row only says whether there is one. */
export function withSurvey(item: Item, survey: unknown): Item {
  return { ...item, summary_fields: { ...(item.summary_fields as Fields), survey: !isEmpty(survey) } };
}
