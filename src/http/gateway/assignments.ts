// The controller's `role_user_assignments`, with the gateway's memberships in place of the controller's copies of them.
import { dig } from '../../base/paths.ts';
import type { Fields } from '../../base/values.ts';
import { readPage } from '../paging.ts';
import type { Item, Page, Reply, RequestOptions } from '../types.ts';
import { filtersOf, queryFrom } from './address.ts';
import type { Bridge } from './bridge.ts';
import { STAND_IN } from './directory.ts';
import { ASSIGNMENTS, AUDITOR, definitionName, type Memberships, roleNamed } from './memberships.ts';
import { ruledByGateway } from './older-roles.ts';
import type { Role } from './role-ids.ts';

interface Context {
  bridge: Bridge;
  memberships: Memberships;
}

/** The role that an assignment, or a filter for one, is about, if that is a membership. */
function roleOf(definitions: Map<string, number>, { role_definition, object_id }: Fields): Role | undefined {
  const [name = ''] = [...definitions].find(([, id]) => id === Number(role_definition)) ?? [];
  const role = roleNamed(name);
  return role && { ...role, object: Number(object_id) };
}

function asController(definitions: Map<string, number>, role: Role, row: Item): Item {
  const role_definition = definitions.get(definitionName(role));
  const summary = { ...(dig(row, 'summary_fields', 'role_definition') as Fields), id: role_definition };
  const summary_fields = { ...(row.summary_fields as Fields), role_definition: summary };
  return { ...row, id: STAND_IN + row.id, role_definition, summary_fields };
}

/** Whether a row passes one filter, such as `user=3`, `role_definition__name=Team Admin` or `object_id__isnull=true`. */
function passes(row: Item, key: string, value: string): boolean {
  if (key === 'content_type__model') return row.content_type === `shared.${value}`;
  const [field = '', rest] = key.split('__');
  if (rest === 'isnull') return /^true$/i.test(value) === (row[field] === null);
  if (rest === 'in') return value.split(',').includes(String(row[field]));
  return String(rest ? dig(row, 'summary_fields', field, rest) : row[field]) === value;
}

async function atGateway({ memberships }: Context, definitions: Map<string, number>, filters: Fields): Promise<Item[]> {
  const { user, object_id, role_definition, content_type__model: model } = filters;
  const named = roleOf(definitions, filters);
  if ((role_definition && !named) || (model && !['organization', 'team'].includes(String(model)))) return [];
  const held = await memberships.read({ user: Number(user) || undefined, role: object_id ? named : undefined });
  return held
    .filter((one) => one.service === 'gateway' && definitions.has(definitionName(one)))
    .map((one) => asController(definitions, one, one.row))
    .filter((row) => Object.entries(filters).every(([key, value]) => passes(row, key, String(value))));
}

/** One page of the list. The gateway's rows come at the end of the last. */
export async function listAssignments(context: Context, search: URLSearchParams): Promise<Page> {
  const { bridge, memberships } = context;
  const [page, definitions] = await Promise.all([
    readPage(bridge.send, `controller:${ASSIGNMENTS}`, queryFrom(search)),
    memberships.definitions('controller'),
  ]);
  const filters = filtersOf(search);
  const [isRuled, added] = await Promise.all([
    ruledByGateway(
      bridge,
      page.results.map((row) => roleOf(definitions, row)),
    ),
    page.next ? [] : atGateway(context, definitions, filters),
  ]);
  // Who is an auditor of the platform is for the gateway's own list to say.
  const isAuditor = (row: Item): boolean =>
    !filters.role_definition && row.role_definition === definitions.get(AUDITOR);
  const results = [...page.results.filter((row) => !isRuled(roleOf(definitions, row)) && !isAuditor(row)), ...added];
  const paged = page.next || search.has('page');
  return { ...page, count: paged ? page.count : page.count + results.length - page.results.length, results };
}

/** Undefined for an assignment that is the controller's own. */
export async function createAssignment({ memberships }: Context, options: RequestOptions): Promise<Reply | undefined> {
  const [definitions, body] = [await memberships.definitions('controller'), (options.body ?? {}) as Fields];
  const role = roleOf(definitions, body);
  if (!role?.object || !body.user) return undefined;
  return {
    status: 201,
    body: asController(definitions, role, await memberships.grant(Number(body.user), role, options)),
  };
}
