import jmespath from 'jmespath';
import { InputError, messageOf } from '../../base/errors.ts';
import { isMap, leavesOf, mapLeaves, mapValues, Numeral, Timestamp } from '../../base/values.ts';
import { parseAllData, parseData } from '../../base/yaml.ts';
import { fail } from '../errors.ts';
import { repeat, spend } from '../limits.ts';
import { readJson, writeJson } from '../python/json.ts';
import { toPlain } from '../python/plain.ts';
import { type Builtin, type Builtins, choice, define } from '../python/signature.ts';
import { asInteger, asText, isTruthy, iterate, known } from '../python/values.ts';
import { writeYaml } from '../python/yaml.ts';

/** Python's encoder takes these too. They change nothing for the values that a template can hold. */
const IDLE_JSON_OPTIONS = 'allow_nan? check_circular? skipkeys? vault_to_text? preprocess_unsafe?';

function jsonFilter(defaultIndent: number | null, sorted: boolean, escaped: RegExp): Builtin {
  const signature = `value indent? sort_keys? separators? ensure_ascii? ${IDLE_JSON_OPTIONS}`;
  return define(signature, (value, indent = defaultIndent, sortKeys = sorted, given, ascii = true) => {
    const separators = iterate(given ?? [indent === null ? ', ' : ',', ': ']).map(asText);
    if (separators.length !== 2) fail('separators must be a pair.');
    return writeJson(value, {
      indent: indent === null || typeof indent === 'string' ? indent : repeat(' ', asInteger(indent)),
      separators,
      sortKeys: isTruthy(sortKeys),
      escaped: isTruthy(ascii) ? escaped : undefined,
    });
  });
}

function yamlFilter(defaultIndent: number, defaultFlow: boolean | null): Builtin {
  const signature = 'value indent? width? sort_keys? default_flow_style? default_style? explicit_start? explicit_end?';
  return define(signature, (value, step, limit, sortKeys = true, flow = defaultFlow, quote, start, end) => {
    const wanted = asInteger(step ?? defaultIndent);
    const indent = wanted > 1 && wanted < 10 ? wanted : 2;
    const width = asInteger(limit ?? 80);
    const style = {
      indent,
      width: width < 0 ? Infinity : width > indent * 2 ? width : 80,
      sortKeys: isTruthy(sortKeys),
      flow: flow === null ? null : isTruthy(flow),
      quote: isTruthy(quote) ? choice(quote, 'default_style', ['"', "'", '|']) : null,
    };
    return writeYaml(value, style, isTruthy(start)) + (isTruthy(end) ? '...\n' : '');
  });
}

/** As in Ansible, what is not text passes as it is. */
function yamlReader(parse: (text: string) => unknown, none: unknown): Builtin {
  return define('data', (data) => {
    if (typeof data !== 'string') return data ?? toPlain(none);
    spend(data.length);
    try {
      return toPlain(parse(data));
    } catch (error) {
      throw error instanceof InputError ? fail(error.message) : error;
    }
  });
}

/** The most that a query can multiply its input by: each list, map or call in it can repeat it once a member. */
function growthOf(query: string): number {
  const members: number[] = [];
  let growth = 1;
  for (const [mark] of query.matchAll(/(['"`])(?:\\.|(?!\1).)*\1|[[{(,)}\]]/gs)) {
    if ('[{('.includes(mark)) members.push(1);
    else if (mark === ',') members.push((members.pop() ?? 1) + 1);
    else if (mark.length === 1) growth *= members.pop() ?? 1;
  }
  return growth;
}

/** The library reads inherited properties too, so only JSON is let out. */
function onlyJson(value: unknown): unknown {
  spend(1);
  if (Array.isArray(value)) return Array.from(value, onlyJson);
  if (isMap(value))
    return Object.getPrototypeOf(value) === null && 'isPrototypeOf' in value ? null : mapValues(value, onlyJson);
  return ['string', 'number', 'boolean'].includes(typeof value) ? value : null;
}

function jsonQuery(data: unknown, query: unknown): unknown {
  const json = mapLeaves(toPlain(data), (leaf) =>
    leaf instanceof Numeral || leaf instanceof Timestamp ? leaf.toJSON() : known(leaf),
  );
  const size = leavesOf(json).reduce((sum: number, leaf) => sum + 1 + String(leaf).length / 16, 1);
  spend((size * growthOf(asText(query))) / 4 + asText(query).length);
  let found: unknown;
  try {
    found = jmespath.search(json, asText(query));
  } catch (error) {
    fail(`${messageOf(error).replace(/\.$/, '')}.`);
  }
  return onlyJson(found);
}

export const FORMAT_FILTERS: Builtins = {
  from_json: define('a', (text) => readJson(asText(text))),
  from_yaml: yamlReader(parseData, null),
  from_yaml_all: yamlReader(parseAllData, []),
  json_query: define('data expr', jsonQuery),
  to_json: jsonFilter(null, false, /[^ -~]/g),
  to_nice_json: jsonFilter(4, true, /[^ -~]/g),
  to_nice_yaml: yamlFilter(4, false),
  to_yaml: yamlFilter(2, null),
  tojson: jsonFilter(null, true, /[^ -~]|[<>&']/g),
};
