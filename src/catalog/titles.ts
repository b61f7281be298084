import { isPending } from '../base/items.ts';
import { dig } from '../base/paths.ts';
import { type Fields, isMap, toJson } from '../base/values.ts';
import { GRANTEES } from './assignments.ts';
import type { Catalog } from './catalog.ts';
import type { Target } from './keys.ts';
import { holderOf, type Kind } from './kind.ts';

/** The keys of an object's holders, from the nearest to its organization, each with its kind. */
function holdersIn(catalog: Catalog, kind: Kind, key: Fields): { kind: Kind; key: Fields }[] {
  const holder = holderOf(kind);
  const parent = holder && key[holder.field];
  if (!holder || !isMap(parent)) return [];
  const of = catalog.ofType(parent.type) ?? catalog.kind(holder.endpoint);
  return [{ kind: of, key: parent }, ...holdersIn(catalog, of, parent)];
}

/** The name of the object that holds a target, such as a host's inventory, if that is known. */
export function holderNameOf(catalog: Catalog, { kind, key }: Target): string | undefined {
  const [holder] = holdersIn(catalog, catalog.kind(kind), key);
  return holder?.key[holder.kind.nameField] as string | undefined;
}

/** The name of the organization that a target is in, if that is known. A role or assignment is where its object is. */
export function organizationNameOf(catalog: Catalog, { kind, key }: Target): string | undefined {
  const { resource, object } = key;
  if (isMap(object)) return dig(object, 'organization', 'name') as string | undefined;
  const holders = isMap(resource)
    ? holdersIn(catalog, catalog.ofType(resource.type) ?? catalog.kind(''), resource)
    : holdersIn(catalog, catalog.kind(kind), key);
  return holders.find((holder) => holder.kind.endpoint === 'organizations')?.key.name as string | undefined;
}

/** `"Inventory Use" on inventory "Servers" in Acme for team "Ops" in Acme`, from the key of an assignment. */
export function titleOfAssignment(catalog: Catalog, key: Fields): string {
  const title = (type: unknown, part: Fields): string =>
    titleOfTarget(catalog, { kind: catalog.ofType(type)?.endpoint ?? '', key: part, id: part.id as number });
  const grantee = GRANTEES.find((type) => type in key) ?? '';
  const on = isMap(key.object) ? title(key.object.type, key.object) : 'the whole system';
  return `${toJson(dig(key, 'role_definition', 'name'))} on ${on} for ${title(grantee, key[grantee] as Fields)}`;
}

/**
 * Names an object so that no other could be meant: `host "app1" in Main in Acme`, `schedule "Nightly" in job_template
 * Deploy in Acme` or `credential "Login" in Acme (Machine)`. A `noun` takes the place of the type.
 */
export function titleOfTarget(catalog: Catalog, { kind: endpoint, key, id }: Target, noun?: string): string {
  const kind = catalog.kind(endpoint);
  if (isMap(key.role_definition) && 'object' in key) return `${noun ?? kind.type} ${titleOfAssignment(catalog, key)}`;
  const holder = holderOf(kind)?.field ?? '';
  const places = holdersIn(catalog, kind, key).map((one) => {
    const words = [one.key.type, one.key[one.kind.nameField] ?? `id ${one.key.id}`];
    return ` in ${words.filter(Boolean).join(' ')}`;
  });
  const details = Object.keys(kind.parents).flatMap((field) =>
    field === holder ? [] : (dig(key, field, 'name') ?? []),
  );
  // Objects that are in no organization, such as personal credentials, may share a name.
  if (key[holder] === null && id !== undefined && !isPending(id)) details.push(`id ${id}`);
  const name = toJson(String(key[kind.nameField] ?? id ?? ''));
  return `${noun ?? kind.type.replace('o_auth2_', '')} ${name}${places.join('')}${details.length ? ` (${details.join(', ')})` : ''}`;
}
