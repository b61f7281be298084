// Reads organizations, teams and users. The gateway says which there are, and the controller adds its own fields.
import { nameOf } from '../../base/items.ts';
import { dig } from '../../base/paths.ts';
import { type Fields, filterValues, isEmpty } from '../../base/values.ts';
import { readPage } from '../paging.ts';
import type { Item, Page, Query, Reply } from '../types.ts';
import { filtersOf, queryFrom } from './address.ts';
import { type Bridge, CATCHING_UP } from './bridge.ts';
import { ansibleIdOf, isStandIn, type Shared, STAND_IN } from './directory.ts';
import { incoming } from './references.ts';
import { standInRoles } from './role-ids.ts';

/** The fields that the gateway owns and copies to the controller. */
export const COPIED: Record<Shared, readonly string[]> = {
  organizations: ['name', 'description'],
  teams: ['name', 'description', 'organization'],
  users: ['username', 'email', 'first_name', 'last_name'],
};

/** A user's fields that only the gateway has, or that AAP 2.5 does not copy. */
export const ACCOUNT = [
  'is_superuser',
  'is_platform_auditor',
  'authenticators',
  'authenticator_uid',
  'associated_authenticators',
];

/** What the controller's own fields will be once an object has arrived there. */
const INITIAL: Record<Shared, Fields> = {
  organizations: { max_hosts: 0, default_environment: null },
  teams: {},
  users: { is_superuser: false, is_system_auditor: false },
};

/** The gateway's row for an object, and the controller's. */
type Pair = [original: Item, copy: Item | undefined];

const only = (row: Fields, fields: readonly string[]): Fields => filterValues(row, (_, name) => fields.includes(name));

function standIn({ roles, platform }: Bridge, endpoint: Shared, original: Item): Item {
  const id = STAND_IN + original.id;
  const object_roles = endpoint === 'users' ? undefined : standInRoles(endpoint, original.id);
  const summary_fields = { resource: dig(original, 'summary_fields', 'resource'), object_roles };
  const url = `${platform.roots.controller}${endpoint}/${id}/`;
  const row = { id, type: endpoint.slice(0, -1), url, ...INITIAL[endpoint], summary_fields };
  roles.learn(endpoint, row);
  return row;
}

/** Gives each of the gateway's rows as the controller would, with the gateway's own id under `summary_fields.gateway`. */
export async function merged(bridge: Bridge, endpoint: Shared, pairs: Pair[]): Promise<Item[]> {
  if (endpoint === 'teams')
    await incoming(
      bridge.directory,
      'gateway',
      { organization: 'organizations' },
      pairs.map(([original]) => original),
    );
  return pairs.map(([original, copy = standIn(bridge, endpoint, original)]) => {
    const gateway = { id: original.id, ...only(original, ACCOUNT) };
    const row = { ...copy, ...only(original, COPIED[endpoint]) };
    const summary_fields: Fields = { ...(copy.summary_fields as Fields), gateway };
    // A login may see a team at the gateway and not its organization.
    if (endpoint === 'teams' && !original.organization) row.organization = copy.organization;
    else if (endpoint === 'teams') summary_fields.organization = dig(original, 'summary_fields', 'organization');
    if (endpoint === 'users') {
      // On AAP 2.5 a user stays a superuser at the controller after the gateway has taken the right away.
      row.is_superuser = Boolean(original.is_superuser || copy.is_superuser);
      Object.assign(gateway, { has_password: original.password !== 'Password Disabled' });
    }
    return { ...row, summary_fields };
  });
}

/** The same filters for the gateway, or undefined if one is about something that only the controller knows. */
async function filtersAtGateway({ directory }: Bridge, endpoint: Shared, filters: Query): Promise<Query | undefined> {
  const query: Query = {};
  for (const [key, value] of Object.entries(filters)) {
    const [field = ''] = key.replace(/^(or__|not__)+/, '').split('__');
    const ids = String(value).split(',').map(Number);
    if (key === 'organization' && endpoint === 'teams' && ids.every(Number.isInteger)) {
      query[key] = await directory.find('gateway', 'organizations', ids[0]);
      if (!query[key]) return undefined;
    } else if ((key === 'id' || key === 'id__in') && ids.some(isStandIn))
      query.id__in = [0, ...(await directory.translate(endpoint, ids, 'controller', 'gateway')).values()].join();
    else if (key === 'resource__ansible_id' || (field !== 'organization' && COPIED[endpoint].includes(field)))
      query[key] = value;
    else return undefined;
  }
  return query;
}

const byAnsibleId = (rows: readonly Item[]): Map<unknown, Item> => new Map(rows.map((row) => [ansibleIdOf(row), row]));

/** Those of the controller's rows that the gateway does not show, less what has surely been deleted there. */
async function withoutLeftovers(bridge: Bridge, endpoint: Shared, rows: Item[]): Promise<Item[]> {
  if (!rows.length || !(await bridge.seesEverything())) return rows;
  for (const row of rows) {
    const what = `${endpoint.slice(0, -1)} "${nameOf(row)}"`;
    bridge.warnOnce(`The ${what} counts as deleted, because only the controller still has it. ${CATCHING_UP}`);
  }
  return [];
}

/**
 * One page of the controller's list. Its last page also has what only the gateway finds with those filters or, if given,
 * what `alsoListed` reads there.
 */
export async function listShared(
  bridge: Bridge,
  endpoint: Shared,
  search: URLSearchParams,
  alsoListed?: () => Promise<Item[]>,
): Promise<Page> {
  const { directory } = bridge;
  const filters = filtersOf(search);
  const page = await readPage(bridge.send, `controller:${endpoint}`, queryFrom(search));
  directory.learn('controller', endpoint, page.results);
  const query = page.next || alsoListed ? undefined : await filtersAtGateway(bridge, endpoint, filters);
  const found = query ? await directory.list('gateway', endpoint, query) : page.next ? [] : await alsoListed?.();
  const [matches, copies] = [byAnsibleId(found ?? []), byAnsibleId(page.results)];
  const others = (service: string, rows: Item[]): Promise<Map<unknown, Item>> =>
    directory
      .having(
        service,
        endpoint,
        'resource__ansible_id',
        rows.flatMap((row) => ansibleIdOf(row) ?? []),
      )
      .then(byAnsibleId);

  const unmatched = page.results.filter((row) => !matches.has(ansibleIdOf(row)));
  // The earlier pages of a whole list have given every object that the controller has.
  const missed = (found ?? []).filter(
    (row) => !copies.has(ansibleIdOf(row)) && !(isEmpty(filters) && !alsoListed && directory.hasCopy(endpoint, row)),
  );
  const [originals, late] = await Promise.all([others('gateway', unmatched), others('controller', missed)]);
  const pairs = page.results.flatMap((copy): Pair[] => {
    // A row that the gateway has but did not find matched only with values that are out of date.
    const original = matches.get(ansibleIdOf(copy)) ?? (query ? undefined : originals.get(ansibleIdOf(copy)));
    return original ? [[original, copy]] : [];
  });
  const alone = unmatched.filter((row) => !originals.has(ansibleIdOf(row)));
  const rows = [
    ...(await merged(bridge, endpoint, [...pairs, ...missed.map((row): Pair => [row, late.get(ansibleIdOf(row))])])),
    ...(await withoutLeftovers(bridge, endpoint, alone)),
  ];
  const places = new Map(page.results.map(({ id }, index) => [id, index]));
  const results = rows.sort((a, b) => (places.get(a.id) ?? places.size) - (places.get(b.id) ?? places.size));
  // The reader of a list takes a count that changes between pages as a sign that it has missed rows.
  const paged = page.next || search.has('page');
  return { ...page, count: paged ? page.count : page.count + results.length - page.results.length, results };
}

/** One object, by the controller's id or named URL. */
export async function readShared(bridge: Bridge, endpoint: Shared, key: string): Promise<Reply<Item>> {
  const { directory, send } = bridge;
  if (isStandIn(key)) {
    const { body: original } = await send<Item>('GET', `gateway:${endpoint}/${Number(key) - STAND_IN}`);
    const [body] = await merged(bridge, endpoint, [[original, await bridge.copyOf(endpoint, original)]]);
    return { status: 200, body: body as Item };
  }
  const reply = await send<Item>('GET', `controller:${endpoint}/${key}`);
  directory.learn('controller', endpoint, [reply.body]);
  const [original] = await directory.having(
    'gateway',
    endpoint,
    'resource__ansible_id',
    [ansibleIdOf(reply.body) ?? []].flat(),
  );
  const [body = reply.body] = original ? await merged(bridge, endpoint, [[original, reply.body]]) : [];
  return { ...reply, body };
}
