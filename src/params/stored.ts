import { isEmpty, isMap } from '../base/values.ts';
import type { Param, Params } from './param.ts';

const BLANKS: Partial<Record<Param['kind'], unknown>> = {
  string: '',
  integer: 0,
  boolean: false,
  list: [],
  map: {},
  ref: null,
};

/** The options that set one of the server's fields or relations, each with the server's name for that. */
export function storedParams(params: Params): { name: string; field: string; param: Param }[] {
  return Object.entries(params).flatMap(([name, param]) =>
    param.field === false ? [] : [{ name, field: param.field ?? name, param }],
  );
}

/** What an object has for an option that was never set. It is undefined for a choice that has to be made. */
export function defaultOf({ kind, choices, initial, nullable, noDefault }: Param): unknown {
  if (noDefault) return undefined;
  if (nullable) return null;
  return initial ?? (!choices || choices.some((choice) => choice === BLANKS[kind]) ? BLANKS[kind] : undefined);
}

/** True if an object that has this value is as if the option had never been set. */
export function isDefault(value: unknown, param: Param): boolean {
  const initial = param.default ?? param.initial;
  if (value === undefined || value === null || (isMap(value) && isEmpty(value))) return true;
  if (param.noDefault) return false;
  if (initial !== undefined) return value === initial;
  return !param.nullable && (isEmpty(value) || value === false || value === 0);
}
