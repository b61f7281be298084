import { messageOf } from '../../base/errors.ts';
import { type Fields, isMap, toJson } from '../../base/values.ts';
import { readVariables } from '../../base/variables.ts';
import { ok } from './replies.ts';
import { type Action, type Field, text } from './schema.ts';
import { update } from './writes.ts';

const parse = (value: unknown): unknown => (typeof value === 'string' ? readVariables(value) : value) ?? {};

/** Variables that passed `checkVariables`, whether given as a map or as YAML or JSON text. */
export function variablesOf(value: unknown): Fields {
  return parse(value) as Fields;
}

export function checkVariables(value: unknown): string | undefined {
  try {
    // AWX knows no `!unsafe` here. Renamed, it fails as a tag and is harmless inside a text.
    const strict = typeof value === 'string' ? value.replaceAll('!unsafe', '!unsafe-text') : value;
    return isMap(parse(strict)) ? undefined : 'Must hold a map of variables.';
  } catch (error) {
    return `Must be JSON or YAML: ${messageOf(error)}`;
  }
}

export const VARIABLES: Field = text({ check: checkVariables });

const replace: Action['PUT'] = (call, row) => {
  update({ ...call, body: { variables: toJson(call.body) } }, row);
  return ok(call.body);
};

export const VARIABLE_DATA: Action = {
  GET: (_, row) => ok(variablesOf(row.variables)),
  PUT: replace,
  PATCH: replace,
};
