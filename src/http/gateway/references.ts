import { dig } from '../../base/paths.ts';
import { type Fields, filterValues, isEmpty, isMap, own } from '../../base/values.ts';
import type { Method, Query, Reply, RequestOptions } from '../types.ts';
import { type Address, type Platform, queryFrom, wholePage } from './address.ts';
import type { Bridge } from './bridge.ts';
import { type Directory, isShared, SHARED, type Shared } from './directory.ts';

/** By field, the endpoint of the organization, team or user that it refers to. */
export type Links = Readonly<Record<string, Shared>>;

const ASSIGNMENTS = /^role_(user|team)_assignments$/;

/** The references to translate in a request to the list, an object or its `copy` outside the controller, if any. */
export function linksOf({ service, path }: Address, references: Platform['references']): Links | undefined {
  const endpoint = path.replace(/\/\d+(\/copy)?$/, '');
  if (service === 'controller') return undefined;
  const grantee = service === 'gateway' && ASSIGNMENTS.exec(endpoint)?.[1];
  const declared = { ...references(`${service}:${endpoint}`), ...(grantee && { [grantee]: `${grantee}s` }) };
  const links = filterValues(declared, isShared) as Links;
  return isEmpty(links) ? undefined : links;
}

const isId = (value: unknown): boolean => /^\d+$/.test(String(value));

/** What an assignment's `object_id` refers to, if that is an organization or a team. Other ids are their service's own. */
function objectLink(contentType: unknown): Links {
  const model = /(?:^|\.)(organization|team)$/.exec(String(contentType))?.[1];
  return model ? { object_id: `${model}s` as Shared } : {};
}

/** A body or a query with each reference replaced by what `idOf` gives for it. */
async function outgoing(
  { send }: Bridge,
  links: Links,
  fields: Fields,
  idOf: (endpoint: Shared, id: unknown) => Promise<number | null>,
): Promise<Fields> {
  const { object_id, role_definition, content_type__model, content_type__api_slug } = fields;
  const typeOfRole = async (): Promise<unknown> =>
    isId(role_definition) &&
    (await send<Fields>('GET', `gateway:role_definitions/${role_definition}`)).body.content_type;
  const all = isId(object_id)
    ? { ...links, ...objectLink(content_type__model ?? content_type__api_slug ?? (await typeOfRole())) }
    : links;
  const copy = { ...fields };
  for (const [key, value] of Object.entries(fields)) {
    const endpoint = own(all, key) ?? own(all, key.replace(/_?_id$/, ''));
    if (endpoint && isId(value)) copy[key] = await idOf(endpoint, value);
  }
  return copy;
}

/** Gives rows the controller's ids, in place. */
export async function incoming(directory: Directory, service: string, links: Links, rows: Fields[]): Promise<void> {
  const uses = rows.flatMap((row) =>
    Object.entries({ ...links, ...('object_id' in row && objectLink(row.content_type)) })
      .filter(([field]) => isId(row[field]))
      .map(([field, endpoint]) => ({ row, field, endpoint, id: Number(row[field]) })),
  );
  for (const endpoint of SHARED) {
    const these = uses.filter((use) => use.endpoint === endpoint);
    const ids = await directory.translate(
      endpoint,
      these.map(({ id }) => id),
      service,
      'controller',
    );
    for (const { row, field, id } of these) {
      // An id that is left as it was would be taken for that of another object.
      const found = ids.get(id) ?? 0;
      row[field] = field === 'object_id' ? String(found) : found;
      const summary = dig(row, 'summary_fields', field === 'object_id' ? 'content_object' : field);
      if (isMap(summary)) summary.id = found;
    }
  }
}

/** Sends a request whose references have the controller's ids to another service, and answers in the controller's ids. */
export async function sendTranslated(
  bridge: Bridge,
  { service, path, search }: Address,
  links: Links,
  method: Method,
  options: RequestOptions,
): Promise<Reply> {
  const { directory } = bridge;
  const known = async (endpoint: Shared, id: unknown): Promise<number | null> =>
    (await directory.find(service, endpoint, id)) ?? null;
  const arrived = async (endpoint: Shared, id: unknown): Promise<number> =>
    // An organization that was just made may still be on its way to a service.
    (service !== 'gateway' && (await bridge.poll(() => known(endpoint, id), Boolean))) ||
    directory.idIn(service, endpoint, id);
  const query = (await outgoing(bridge, links, queryFrom(search), known)) as Query;
  // Nothing in a service refers to an object that the service does not have.
  if (method === 'GET' && Object.values(query).includes(null)) return { status: 200, body: wholePage([]) };
  const body = isMap(options.body) ? await outgoing(bridge, links, options.body, arrived) : options.body;
  // What the caller's look-up finds has the controller's ids already.
  let recovered: Reply | undefined;
  const recover = async (): Promise<Reply | undefined> => {
    recovered = await options.recover?.();
    return recovered;
  };
  const reply = await directory.send(method, `${service}:${path}`, {
    ...options,
    query,
    body,
    recover: options.recover && recover,
  });
  if (recovered || !isMap(reply.body) || method === 'OPTIONS') return reply;
  const { results, next } = reply.body;
  await incoming(directory, service, links, Array.isArray(results) ? results : [reply.body]);
  if (!next || !Array.isArray(results)) return reply;
  // The service's own link holds translated ids, which would be translated again.
  const following = new URLSearchParams(search);
  following.set('page', String(Number(search.get('page') ?? 1) + 1));
  return { ...reply, body: { ...reply.body, next: `${service}:${path}/?${following}` } };
}
