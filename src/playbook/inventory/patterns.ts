import { InputError } from '../../base/errors.ts';
import { own } from '../../base/values.ts';
import { type Inventory, isLocalName } from './inventory.ts';

/** A shell pattern (`*`, `?`, `[a-c]`) as an expression for a whole name. */
export function globPattern(glob: string): RegExp {
  const translate = (piece: string): string => {
    if (piece.length > 1) return piece.replaceAll('\\', '\\\\').replace(/^\[!/, '[^');
    return piece === '*' ? '.*' : piece === '?' ? '.' : `\\${piece}`;
  };
  return patternOf(`^${glob.replace(/\[[^\]]+\]|[\\^$.*+?()[\]{}|]/g, translate)}$`);
}

export function patternOf(source: string): RegExp {
  try {
    return new RegExp(source, 's');
  } catch {
    throw new InputError(`"${source}" is not a valid pattern.`);
  }
}

function matching(inventory: Inventory, term: string): string[] {
  const [, name, from, range, to] = /^([^~].*)\[(-?\d+)(:(\d*))?\]$/.exec(term) ?? [];
  if (name) {
    const hosts = matching(inventory, name);
    return range ? hosts.slice(Number(from), to ? Number(to) + 1 : undefined) : [hosts.at(Number(from)) ?? []].flat();
  }
  const groups = inventory.members();
  const exact = own(groups, term);
  if (exact) return exact;
  const pattern = term.startsWith('~') ? patternOf(`^(?:${term.slice(1)})`) : globPattern(term);
  const inGroups = Object.entries(groups).flatMap(([group, hosts]) => (pattern.test(group) ? hosts : []));
  const hosts = [...inventory.hosts.keys()];
  const found = [...inGroups, ...hosts.filter((host) => pattern.test(host))];
  // localhost exists even where the inventory does not name it, but is in no group.
  return found.length || !isLocalName(term) ? found : [hosts.find(isLocalName) ?? term];
}

/** The hosts for a pattern such as `web:&live:!web3`. */
export function matchHosts(inventory: Inventory, pattern: string): string[] {
  const split = pattern.includes(',') || isLocalName(pattern) ? pattern.split(',') : pattern.split(/:(?![^[]*\])/);
  const terms = split.map((term) => term.trim()).filter(Boolean);
  const plain = terms.filter((term) => !/^[&!]/.test(term));
  let hosts = [...new Set((plain.length ? plain : ['all']).flatMap((term) => matching(inventory, term)))];
  for (const term of terms.filter((other) => !plain.includes(other))) {
    const named = new Set(matching(inventory, term.slice(1)));
    hosts = hosts.filter((host) => named.has(host) === term.startsWith('&'));
  }
  return hosts;
}
