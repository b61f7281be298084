import { isPending } from '../../base/items.ts';
import { dig } from '../../base/paths.ts';
import { type Fields, filterValues, isEmpty, isMap, mapValues, withoutUndefined } from '../../base/values.ts';
import { fateOf, holderOf, type Kind, roleOptionOf, type Target } from '../../catalog/index.ts';
import { type Declaration, fieldOf } from '../../core/index.ts';
import { type Association, type Copy, type Create, formOf, MASK, type Update } from '../../diff/index.ts';
import { type ItemOptions, itemOf } from '../../estate/dump/items.ts';
import { refTo } from '../../estate/dump/names.ts';
import type { Estate, EstateObject } from '../../estate/index.ts';
import { defaultOf, type Ref, storedParams } from '../../params/index.ts';

/** A reference that means an object once every rename has been undone. */
async function refOf(estate: Estate, endpoint: string, key: unknown): Promise<Ref | null> {
  if (!isMap(key)) return null;
  const { catalog } = estate;
  const kind = catalog.ofType(key.type) ?? catalog.kind(endpoint);
  const [object] = isPending(key.id) ? [] : await estate.anywhere(kind.endpoint, { id: key.id as number });
  if (object) return refTo(estate, endpoint, object);
  const ref: Fields = { name: catalog.nameOf(key, kind), ...(typeof key.type === 'string' && { type: key.type }) };
  for (const [field, of] of Object.entries(kind.parents))
    if (key[field] !== undefined) ref[field] = await refOf(estate, of, key[field]);
  return Object.keys(ref).length > 1 ? ref : String(ref.name);
}

const keyOf = (target: unknown): Fields => ({ ...(target as Target).key, id: (target as Target).id });

/** True for a new object that goes when its new holder is deleted. */
export function goesWithHolder(kind: Kind, { key }: Target): boolean {
  const field = holderOf(kind)?.field ?? '';
  return isMap(key[field]) && isPending(key[field].id) && fateOf(kind, field) === 'deleted';
}

/** The item that deletes an object which a plan creates. */
export async function deletionOf(
  estate: Estate,
  { params, resource }: Declaration,
  made: Create | Copy,
): Promise<Fields> {
  const item: Fields = {};
  for (const option of resource?.identity ?? []) {
    const [value, of] = [made.key[fieldOf(params, option)], params[option]?.endpoint];
    if (value !== undefined) item[option] = of ? await refOf(estate, of, value) : value;
  }
  // Without this, the item of an object that is in no organization would also find its namesakes that are in one.
  const { parents, organizationFrom } = estate.catalog.kind(made.kind);
  if (resource?.identity.includes('organization') && 'organization' in parents && !organizationFrom)
    item.organization ??= null;
  // A credential of a user or team is known by that owner.
  for (const owner of ['user', 'team'].filter((option) => params[option] && !item.organization)) {
    const target = made.action === 'create' && made.after[owner];
    if (target)
      Object.assign(item, { organization: undefined, [owner]: await refOf(estate, `${owner}s`, keyOf(target)) });
  }
  return withoutUndefined({ ...item, state: 'absent' });
}

/** The item that takes back a grant or a revocation. There is none if the grantee or the object is new. */
export async function reversalOf(estate: Estate, grant: Association): Promise<Fields[]> {
  const resource = grant.member.key.resource as Fields;
  const kind = estate.catalog.ofType(resource.type);
  if (!kind || isPending(grant.id) || isPending(resource.id)) return [];
  const [object] = await estate.anywhere(kind.endpoint, { id: resource.id as number });
  const role = object && estate.reader.roleName(object.row, grant.member.id);
  if (!role) return [];
  const [grantee, on] = [await refOf(estate, grant.kind, keyOf(grant)), await refTo(estate, kind.endpoint, object)];
  const state = grant.action === 'attach' ? 'absent' : undefined;
  return [withoutUndefined({ role, [grant.kind]: [grantee], [roleOptionOf(kind) ?? '']: [on], state })];
}

/** The item that revokes an assignment which a plan makes. There is none if it goes with something that is new too. */
export async function revocationOf(estate: Estate, { kind, key }: Target): Promise<Fields[]> {
  const { catalog } = estate;
  const parts = filterValues(key, isMap) as Record<string, Fields>;
  if (Object.values(parts).some(({ id }) => isPending(id))) return [];
  const item: Fields = {};
  for (const [option, part] of Object.entries(parts)) {
    const of =
      option === 'role_definition'
        ? catalog.kind(kind).assigns?.definitions
        : catalog.ofType(part.type ?? option)?.endpoint;
    item[option] = await refOf(estate, of ?? '', part);
  }
  return [{ ...item, state: 'absent' }];
}

/** Empty values for the keys that an update adds to a map of secrets, since leaving a secret out would not clear it. */
function clearing(before: unknown, after: unknown): Fields {
  const added = filterValues(isMap(after) ? after : {}, (value, key) => value !== MASK && isEmpty(dig(before, key)));
  return mapValues(added, () => '');
}

/** The item that gives an object what it has now, whether or not these updates have been made. */
export async function restorationOf(
  estate: Estate,
  declaration: Declaration,
  object: EstateObject,
  updates: readonly Update[],
  omits: NonNullable<ItemOptions['omits']>,
): Promise<Fields> {
  const { params, resource } = declaration;
  const item = await itemOf(estate, declaration, object, { wholeKeys: true, omits });
  const [naming = 'name'] = resource?.identity ?? [];
  const renaming: Fields = {};
  for (const { before, after } of updates)
    for (const { name, field, param } of storedParams(params).filter((one) => one.field in after)) {
      // A task looks for its object under the new name too, so this also works if the rename never happened.
      if (name === naming) Object.assign(renaming, { [name]: after[field], [`new_${name}`]: item[name] });
      // A dump leaves out the empty entries of such a map, and has those of any other.
      else if (param.secret && formOf(object.kind, field).padded)
        item[name] = { ...clearing(before[field], after[field]), ...(item[name] as Fields) };
      else if (/^(map|string)$/.test(param.kind) && !param.secret && !param.nullable) item[name] ??= defaultOf(param);
    }
  // A template follows its project to another organization. Only its id finds it both before and after that.
  const homes = updates.map(({ after }) => dig(after, object.kind.organizationFrom ?? '', 'key', 'organization', 'id'));
  if (homes.some((home) => home !== undefined && home !== object.organization))
    Object.assign(renaming, { [naming]: object.row.id, [`new_${naming}`]: item[naming], organization: undefined });
  return withoutUndefined({ ...renaming, ...item, ...renaming, state: 'enforced' });
}
