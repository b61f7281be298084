import { append } from '../base/lists.ts';
import type { Path } from '../base/paths.ts';
import { type Fields, isMap, own } from '../base/values.ts';
import type { Param, Params, Ref } from './param.ts';

/** One place where decoded options name another object. */
export interface Mention {
  path: Path;
  endpoint: string;
  ref: Ref;
}

function addMentions(found: Mention[], param: Param, value: unknown, path: Path): void {
  const { element, members, endpoint } = param;
  if (element && Array.isArray(value))
    for (const [index, member] of value.entries()) addMentions(found, element, member, [...path, index]);
  else if (members && isMap(value)) append(found, mentionsOf(members, value, path));
  else if (endpoint && (typeof value === 'string' || typeof value === 'number' || isMap(value)))
    found.push({ path, endpoint, ref: value });
}

export function mentionsOf(params: Params, args: Fields, path: Path = []): Mention[] {
  const found: Mention[] = [];
  for (const name of Object.keys(args)) {
    const param = own(params, name);
    if (param?.endpoint || param?.element || param?.members) addMentions(found, param, args[name], [...path, name]);
  }
  return found;
}
