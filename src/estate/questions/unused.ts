import { type Item, organizationOf, wordsOf } from '../../base/items.ts';
import { dig } from '../../base/paths.ts';
import { own } from '../../base/values.ts';
import { type Catalog, endpointsOf, holderOf, isBuiltIn, type Kind } from '../../catalog/index.ts';
import type { Runner } from '../../core/index.ts';
import { hasStatus, type Query } from '../../http/index.ts';
import { isInternal } from '../../read/index.ts';
import {
  type Answer,
  ask,
  byTitle,
  describe,
  type NamedObject,
  type Question,
  type QuestionOptions,
} from './question.ts';

export interface Unused extends Answer {
  objects: NamedObject[];
}

/** A reference or relation in which objects of the kind `from` have others. */
interface Link {
  from: Kind;
  field: string;
  /** Where the others are listed. */
  endpoint: string;
  /** The filter on the others that follows the link backwards. */
  filter: string | undefined;
}

/** The objects for which no use was found. Without `sure`, a use may be hidden from the login. */
interface Search {
  rows: Item[];
  sure: boolean;
}

/** The ways in which an object of a kind can be used. Holding something, as an inventory holds hosts, is not one. */
function linksTo(catalog: Catalog, kind: Kind): Link[] {
  return catalog.kinds.flatMap((from) => {
    const references = Object.entries(from.references).filter(([field]) => field !== holderOf(from)?.field);
    const relations = isInternal(catalog, from, kind) ? [] : Object.entries(from.relations);
    return [...references, ...relations.map(([field, { endpoint }]) => [field, endpoint] as const)]
      .filter(([, endpoint]) => catalog.has(from.endpoint) && endpointsOf(kind).includes(endpoint))
      .map(([field, endpoint]) => ({ from, field, endpoint, filter: own(from.reverseFilters ?? {}, field) }));
  });
}

/** The ids that a link leads to, found by reading every object that may have it. */
async function idsThrough({ estate: { reader } }: Question, { from, field, endpoint }: Link): Promise<unknown[]> {
  const rows = await reader.list(from.endpoint);
  if (field in from.references) return rows.map((row) => row[field]);
  const members = await Promise.all(rows.map((row) => reader.members(from.endpoint, row, field, endpoint)));
  return members.flat().map(({ id }) => id);
}

/**
 * The objects that match `query` and that none of these links leads to. One request follows all links that have a
 * filter, and the server counts uses there that the login cannot see.
 */
async function unlinked(question: Question, kind: Kind, links: readonly Link[], query: Query): Promise<Search> {
  const filters = links.flatMap(({ filter }) => (filter ? [[`${filter}__isnull`, true] as const] : []));
  let rows: Item[];
  try {
    rows = await question.estate.reader.list(kind.endpoint, { ...query, ...Object.fromEntries(filters) });
  } catch (error) {
    // An older server lacks some of the filters.
    if (!filters.length || !hasStatus(error, 400)) throw error;
    return unlinked(
      question,
      kind,
      links.map((link) => ({ ...link, filter: undefined })),
      query,
    );
  }
  const others = rows.length ? links.filter(({ filter }) => !filter) : [];
  const used = new Set((await Promise.all(others.map((link) => idsThrough(question, link)))).flat());
  return { rows: rows.filter(({ id }) => !used.has(id)), sure: !question.partial || !others.length };
}

/** Leaves out the objects that hold something which is used, such as an inventory whose source a workflow runs. */
async function withoutUsedParts(question: Question, kind: Kind, search: Search): Promise<Search> {
  const { catalog, reader } = question.estate;
  let { rows, sure } = search;
  for (const part of catalog.heldBy(kind)) {
    const links = linksTo(catalog, part);
    if (!links.length || !rows.length) continue;
    const [all, idle] = await Promise.all([reader.list(part.endpoint), unlinked(question, part, links, {})]);
    const idleIds = new Set(idle.rows.map(({ id }) => id));
    const holders = new Set(all.filter(({ id }) => !idleIds.has(id)).map((row) => row[holderOf(part)?.field ?? '']));
    rows = rows.filter(({ id }) => !holders.has(id));
    sure &&= idle.sure;
  }
  return { rows, sure };
}

/** Those of `rows` whose `otherUses` the login would see. It sees all in an organization that it may change. */
async function judgeable({ estate, partial }: Question, { otherUses }: Kind, rows: Item[]): Promise<Item[]> {
  if (!partial || !otherUses || !rows.length) return rows;
  const organizations = otherUses.withinOrganization ? await estate.reader.list('organizations') : [];
  const administered = organizations.filter((row) => dig(row, 'summary_fields', 'user_capabilities', 'edit'));
  return rows.filter((row) => administered.some(({ id }) => id === organizationOf(row)));
}

async function unusedOf(question: Question, kind: Kind): Promise<Item[]> {
  const { estate, organization, server } = question;
  if (organization && !('organization' in kind.references)) return [];
  const query = organization ? { organization: organization.id } : {};
  const found = await unlinked(question, kind, linksTo(estate.catalog, kind), query);
  const made = found.rows.filter((row) => !isBuiltIn(kind, row));
  const { rows, sure } = await withoutUsedParts(question, kind, { ...found, rows: made });
  const judged = sure ? await judgeable(question, kind, rows) : [];
  if (judged.length < rows.length)
    server.warn(`Some ${wordsOf(kind.endpoint)} are left out, because this login cannot see all that may use them.`);
  const uses = judged.length ? await kind.otherUses?.find(judged, server) : [];
  const used = new Set(uses?.map(({ of }) => of));
  return judged.filter(({ id }) => !used.has(id));
}

/** The objects that nothing refers to, of the kinds that are made to be used by others. */
export function unused(runner: Runner, options: QuestionOptions = {}): Promise<Unused> {
  return ask(runner, options, 'objects that it cannot see may be unused too', async (question) => {
    const kinds = question.estate.catalog.kinds.filter(({ listedIfUnused }) => listedIfUnused);
    const lists = kinds.map(async (kind) =>
      Promise.all((await unusedOf(question, kind)).map((row) => describe(question, { kind, row }))),
    );
    return { objects: (await Promise.all(lists)).flat().sort(byTitle) };
  });
}
