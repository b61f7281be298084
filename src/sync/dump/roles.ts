import type { Fields } from '../../base/values.ts';
import { endpointOfType, type Item, type Module } from '../../core/index.ts';
import { compareText, inOrder, refTo } from './names.ts';
import type { Scope } from './scope.ts';

/** One item for each role that a user or team has, with everything that it is on. */
async function itemsOf(scope: Scope, { params }: Module, holder: Item): Promise<Fields[]> {
  const { reader } = scope;
  // The first list of teams is that of the grantees.
  const optionFor = (endpoint: string): string =>
    Object.keys(params).findLast((name) => params[name]?.element?.endpoint === endpoint) ?? endpoint;
  const grants: { role: string; resource: Item }[] = [];
  for (const { role, resource } of await reader.grants(holder)) {
    if (!role || !resource || !scope.covers(resource)) continue;
    const owning = role === 'admin' && holder.type === 'user' && (await reader.owner(resource))?.id === holder.id;
    if (!owning) grants.push({ role, resource });
  }
  const grantees = `${holder.type}s`;
  const items: Fields[] = [];
  // A credential's roles go only to members of its organization, so those of organizations come first.
  for (const first of [true, false]) {
    const part = grants.filter(({ resource }) => (resource.type === 'organization') === first);
    for (const role of [...new Set(part.map((grant) => grant.role))].sort()) {
      const item: Record<string, unknown[]> = { [grantees]: [await refTo(reader, grantees, holder)] };
      const resources = await inOrder(
        reader,
        part.flatMap((grant) => (grant.role === role ? [grant.resource] : [])),
      );
      for (const resource of resources.sort((a, b) => compareText(String(a.type), String(b.type)))) {
        const endpoint = endpointOfType(resource.type) ?? '';
        const option = optionFor(endpoint);
        item[option] ??= [];
        item[option].push(await refTo(reader, endpoint, resource));
      }
      items.push({ role, ...item });
    }
  }
  return items;
}

export async function rolesOf(scope: Scope, module: Module): Promise<Fields[]> {
  const { reader } = scope;
  const lists = await Promise.all(['users', 'teams'].map(async (list) => inOrder(reader, await reader.list(list))));
  return (await Promise.all(lists.flat().map((holder) => itemsOf(scope, module, holder)))).flat();
}
