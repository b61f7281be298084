import type { Path } from '../base/paths.ts';
import { type Fields, isMap, own } from '../base/values.ts';
import type { Param, Params, Ref } from './param.ts';

/** One place where decoded options name another object. */
export interface Mention {
  path: Path;
  endpoint: string;
  ref: Ref;
}

function mentionsIn(param: Param, value: unknown, path: Path): Mention[] {
  const { element, members, endpoint } = param;
  if (element && Array.isArray(value))
    return value.flatMap((member, index) => mentionsIn(element, member, [...path, index]));
  if (members && isMap(value)) return mentionsOf(members, value, path);
  const named = typeof value === 'string' || typeof value === 'number' || isMap(value);
  return endpoint && named ? [{ path, endpoint, ref: value }] : [];
}

export function mentionsOf(params: Params, args: Fields, path: Path = []): Mention[] {
  return Object.entries(args).flatMap(([name, value]) => {
    const param = own(params, name);
    return param ? mentionsIn(param, value, [...path, name]) : [];
  });
}
