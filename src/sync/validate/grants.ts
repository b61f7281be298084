import type { Problem } from '../../base/errors.ts';
import { type Catalog, roleOptionOf } from '../../catalog/index.ts';
import { isKnown, type Mention, mentionsOf } from '../../params/index.ts';
import { type ConfigEntry, problemAt } from '../entry.ts';
import { type Decoded, nameIn, placeOf, spellingOf } from '../names.ts';

const isGrantee = ({ path }: Mention): boolean => /^(user|team)s?$/.test(String(path[0]));

/** Roles that such an object does not have, and roles that the files both grant and revoke. */
export function grantProblems(catalog: Catalog, all: readonly Decoded[]): Problem[] {
  const roles = all.filter(({ entry, args }) => entry.kind === 'role' && typeof args.role === 'string');
  const granted = new Map<string, ConfigEntry>();
  const problems: Problem[] = [];
  for (const { entry, args } of ['present', 'absent'].flatMap((state) =>
    roles.filter((one) => one.args.state === state),
  )) {
    const { lookup_organization: home, ...joined } = args;
    const mentions = mentionsOf(entry.module.params, joined);
    const grantees = mentions.filter(isGrantee);
    for (const resource of mentions.filter((one) => !isGrantee(one))) {
      const kind = catalog.kind(resource.endpoint);
      const message = `${roleOptionOf(kind)} have no role ${args.role}, only ${kind.roles?.join(', ')}.`;
      if (kind.roles?.includes(String(args.role)) === false)
        problems.push(problemAt(entry, { path: ['role'], message }));
      for (const grantee of grantees.filter(({ ref }) => isKnown([ref, resource.ref, home]))) {
        const sides = [grantee, resource].map(({ endpoint, ref }) => [endpoint, spellingOf(ref)]);
        const key = JSON.stringify([args.role, sides, spellingOf(home)]);
        const grant = granted.get(key);
        if (args.state === 'present') granted.set(key, grant ?? entry);
        else if (grant)
          problems.push(
            problemAt(entry, {
              message: `revokes a role of "${nameIn(grantee.ref)}" that ${placeOf(grant)} grants. Remove one of the two items.`,
            }),
          );
      }
    }
  }
  return problems;
}
