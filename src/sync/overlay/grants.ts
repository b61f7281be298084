// An item of roles or assignments may stand for many grants. An overlay that revokes one of them leaves the others.
import { type Fields, filterValues, isEmpty, isMap } from '../../base/values.ts';
import type { Catalog } from '../../catalog/index.ts';
import type { Draft } from '../drafts.ts';
import { type Identity, identityOfRef, includes } from './identity.ts';
import { type Shape, valueIn } from './merge.ts';

type Side = 'role' | 'grantee' | 'object';

const isAbsent = (item: unknown): boolean => isMap(item) && item.state === 'absent';

function sideOf(option: string): Side | undefined {
  if (/^(roles?|role_definition)$/.test(option)) return 'role';
  if (/^(user|team)(s|_ansible_id)?$/.test(option)) return 'grantee';
  return ['state', 'lookup_organization', 'loop_delay'].includes(option) ? undefined : 'object';
}

/** An item for a single grant, with what tells it from other grants. */
interface Grant {
  item: Fields;
  identity: Identity;
}

/** An item as one item for each role, grantee and object. */
function grantsIn(item: Fields, shape: Shape, catalog: Catalog): Grant[] {
  const home = identityOfRef('organization', valueIn(item, 'lookup_organization', shape) ?? undefined);
  let grants: Grant[] = [{ item: filterValues(item, (_, key) => !sideOf(shape.optionOf(key))), identity: {} }];
  for (const side of ['role', 'grantee', 'object']) {
    const choices = Object.entries(item).flatMap(([key, value]): Grant[] => {
      const option = shape.optionOf(key);
      if (sideOf(option) !== side || isEmpty(value)) return [];
      const param = shape.params[option];
      const endpoint = (param?.element ?? param)?.endpoint ?? '';
      // `lookup_organization` says nothing about a role, or about what is in no organization, such as a user.
      const homeless = catalog.has(endpoint) ? !('organization' in catalog.kind(endpoint).references) : side === 'role';
      return [value].flat().map((ref) => {
        const said = Object.entries({ ...(!homeless && home), ...identityOfRef('name', ref), endpoint });
        const identity = Object.fromEntries(said.map(([part, text]) => [`${side}.${part}`, text]));
        return { item: { [key]: Array.isArray(value) ? [ref] : ref }, identity };
      });
    });
    // An empty side, such as `users: []`, means nobody or nothing. It must not match whatever other grants have there.
    if (!choices.length) choices.push({ item: {}, identity: { [side]: null } });
    grants = grants.flatMap(({ item: before, identity }) =>
      choices.map((one) => ({ item: { ...before, ...one.item }, identity: { ...identity, ...one.identity } })),
    );
  }
  return grants;
}

/** The items without the grants that an overlay's item revokes, or without the revocations of what it grants. */
export function withoutOverruled(drafts: readonly Draft[], patch: Fields, shape: Shape, catalog: Catalog): Draft[] {
  const overruled = grantsIn(patch, shape, catalog).map(({ identity }) => identity);
  return drafts.flatMap((draft) => {
    if (!isMap(draft.item) || isAbsent(draft.item) === isAbsent(patch)) return [draft];
    const all = grantsIn(draft.item, shape, catalog);
    const kept = all.filter(({ identity }) => !overruled.some((one) => includes(identity, one)));
    return kept.length < all.length ? kept.map(({ item }) => ({ ...draft, item })) : [draft];
  });
}
