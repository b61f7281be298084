import type { Problem } from '../../base/errors.ts';
import { wordsOf } from '../../base/items.ts';
import { dig } from '../../base/paths.ts';
import { type Catalog, endpointsOf, holderOf, type Kind } from '../../catalog/index.ts';
import { kindOf } from '../../core/index.ts';
import { isKnown, type Mention, mentionsOf } from '../../params/index.ts';
import { problemAt } from '../entry.ts';
import { type Decoded, nameIn, placeOf } from '../names.ts';

interface Declared extends Decoded {
  kind: Kind;
}

const isAbsent = ({ args }: Decoded): boolean => args.state === 'absent';

/** The objects that the files declare or delete, by endpoint and name. */
class Objects {
  readonly #byName = new Map<string, Declared[]>();

  constructor(all: readonly Decoded[]) {
    for (const one of all) {
      const kind = kindOf(one.entry.module);
      const option = one.entry.module.resource?.identity[0];
      if (!kind || !option) continue;
      const names = [one.args[option], one.args[`new_${option}`]].flatMap((name) => nameIn(name) ?? []);
      for (const key of endpointsOf(kind).flatMap((endpoint) => names.map((name) => `${endpoint}/${name}`))) {
        if (!this.#byName.get(key)?.push({ ...one, kind })) this.#byName.set(key, [{ ...one, kind }]);
      }
    }
  }

  named(endpoint: string | undefined, name: string | undefined): Declared[] {
    return name === undefined ? [] : (this.#byName.get(`${endpoint}/${name}`) ?? []);
  }

  /** The organization that an entry's object is in, if the entry says so, or that of its project or holder does. */
  homeOf({ entry, args }: Decoded): unknown {
    const kind = kindOf(entry.module);
    if (!kind) return args.lookup_organization;
    if (kind.endpoint === 'organizations') return args.name;
    const field = kind.organizationFrom ?? holderOf(kind)?.field ?? '';
    const [holder, another] = this.named(kind.references[field], nameIn(args[field])).filter((one) => !isAbsent(one));
    const inherited = holder && !another && holder.kind !== kind ? this.homeOf(holder) : undefined;
    return args.organization ?? dig(args[field], 'organization') ?? inherited;
  }
}

/** Whether a reference means this object of its name. It is undefined if the reference does not say where to look. */
function means({ ref }: Mention, user: Decoded, { kind, args }: Declared, objects: Objects): boolean | undefined {
  const type = dig(ref, 'type') ?? (kind.launches && user.args.unified_job_template_type);
  if (dig(ref, 'id') !== undefined || !isKnown([ref, type]) || (type && type !== kind.type)) return false;
  // What a role lists are the objects that it is on, and says nothing of where names are sought.
  const around = user.entry.module.resource ? user.args : {};
  const verdicts = [...new Set([...Object.keys(kind.parents), 'organization'])].map((field) => {
    if (args[field] === undefined || (field === 'organization' && !holderOf(kind))) return true;
    const sought = dig(ref, field) ?? (field === 'organization' ? objects.homeOf(user) : around[field]);
    if (sought === undefined) return field === 'organization' ? undefined : true;
    return nameIn(sought) !== undefined && nameIn(sought) === nameIn(args[field]);
  });
  return verdicts.includes(false) ? false : verdicts.includes(undefined) ? undefined : true;
}

/** References to what the same files delete. One that may mean a namesake in another organization is only a warning. */
export function usesOfDeleted(catalog: Catalog, all: readonly Decoded[]): Record<'problems' | 'warnings', Problem[]> {
  const found = { problems: [] as Problem[], warnings: [] as Problem[] };
  if (!all.some(isAbsent)) return found;
  const objects = new Objects(all);
  const organizations = new Set(all.flatMap((one) => nameIn(objects.homeOf(one)) ?? []));
  for (const user of all.filter((one) => !isAbsent(one))) {
    for (const mention of mentionsOf(user.entry.module.params, user.args)) {
      const { endpoint, ref, path } = mention;
      // A node that is itself deleted uses nothing, and the edges between nodes are the workflow's to check.
      if (catalog.kind(endpoint).inline || dig(user.args, ...path.slice(0, 2), 'state') === 'absent') continue;
      const namesakes = objects.named(endpoint, nameIn(ref));
      if (!namesakes.some(isAbsent)) continue;
      const candidates = namesakes.filter((one) => means(mention, user, one, objects) !== false);
      const [deletion] = candidates;
      if (!deletion || !candidates.every(isAbsent)) continue;
      const sure = means(mention, user, deletion, objects) ?? organizations.size < 2;
      const what = `the ${wordsOf(deletion.kind.type)} "${nameIn(ref)}", which ${placeOf(deletion.entry)} deletes.`;
      const problem = problemAt(user.entry, { path, message: `${sure ? 'refers' : 'may refer'} to ${what}` });
      found[sure ? 'problems' : 'warnings'].push(problem);
    }
  }
  return found;
}
