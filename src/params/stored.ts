import type { Param, Params } from './param.ts';

/** The options that set one of the server's fields or relations, each with the server's name for that. */
export function storedParams(params: Params): { name: string; field: string; param: Param }[] {
  return Object.entries(params).flatMap(([name, param]) =>
    param.field === false ? [] : [{ name, field: param.field ?? name, param }],
  );
}
