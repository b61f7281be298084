import { messageOf } from '../../base/errors.ts';
import { type Fields, isMap, toJson } from '../../base/values.ts';
import { parseData } from '../../base/yaml.ts';
import { typed } from './replies.ts';
import { type Action, type Field, type Reply, text } from './schema.ts';
import { update } from './writes.ts';

/** JSON is tried first, since YAML 1.1 reads `1e3` as text, unless it would misspell `1.0` or a long integer. */
function parseText(source: string): unknown {
  try {
    return /\.0+\b|\d{16}/.test(source) ? parseData(source) : JSON.parse(source);
  } catch {
    return parseData(source);
  }
}

const parse = (value: unknown): unknown => (typeof value === 'string' ? parseText(value) : value) ?? {};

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

/** Keeps `1.0` and very large integers as they were written. */
export const exactJson = (value: unknown): Reply => typed(200, 'application/json', toJson(value));

const replace: Action['PUT'] = (call, row) => {
  update({ ...call, body: { variables: toJson(call.body) } }, row);
  return exactJson(call.body);
};

export const VARIABLE_DATA: Action = {
  GET: (_, row) => exactJson(variablesOf(row.variables)),
  PUT: replace,
  PATCH: replace,
};
