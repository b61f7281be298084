import { randomInt } from 'node:crypto';
import { dig } from '../../base/paths.ts';
import { type Fields, filterValues, isMap } from '../../base/values.ts';
import { decodeOptions, toBoolean, toText } from '../../params/index.ts';
import { evaluate, type Variables } from '../../template/index.ts';
import { INTEGER, TEXT } from '../kinds.ts';
import { listOf } from '../model.ts';
import { splitArguments, splitPair } from '../words.ts';
import { defineLookup, type LookupPlugin, refuse } from './lookup.ts';

/** Has the evaluator build a list, so that its limits on size and work hold. */
async function built(expression: string, values: Fields, variables: Variables): Promise<unknown[]> {
  return (await evaluate(expression, variables.withData(values))) as unknown[];
}

function subelements([parents, key, flags = {}]: unknown[]): unknown[] {
  if (typeof key !== 'string' || !(isMap(parents) || Array.isArray(parents)))
    refuse('it takes a list or map, and the name of a key.');
  if (dig(parents, 'skipped')) return [];
  const path = key.split('.');
  return Object.values(parents).flatMap((parent) => {
    const members = dig(parent, ...path);
    if (dig(parent, 'skipped') || (members === undefined && toBoolean(dig(flags, 'skip_missing') ?? false))) return [];
    if (!Array.isArray(members))
      refuse(members === undefined ? `an item has no "${key}".` : `"${key}" must be a list.`);
    const rest = path.length === 1 && isMap(parent) ? filterValues(parent, (_, name) => name !== key) : parent;
    return members.map((member) => [rest, member]);
  });
}

const SEQUENCE = { start: INTEGER, end: INTEGER, count: INTEGER, stride: INTEGER, format: TEXT };

/** `start=1 end=9 stride=2 format=x%d`, or `1-9/2:x%d` for short. */
function sequenceOptions(term: string): Fields {
  const [whole, start, end, stride, format] = /^(?:(\w+)-)?(\w+)(?:\/(\w+))?(?::(.+))?$/.exec(term.trim()) ?? [];
  const pairs = whole
    ? Object.entries({ start, end, stride, format })
    : splitArguments(term).map(({ text }) => splitPair(text) ?? refuse(`"${text}" is not key=value.`));
  return Object.fromEntries(
    pairs.map(([key, value]) => [key, key !== 'format' && /^0[xob]/.test(String(value)) ? Number(value) : value]),
  );
}

const sequence: LookupPlugin = async (terms, options, { variables }) => {
  const lists: unknown[][] = [];
  for (const term of terms.length ? terms : ['']) {
    const rules = { exclusive: [['end', 'count']], needs: [{ oneOf: ['end', 'count'] }] };
    const given = { ...options, ...sequenceOptions(toText(term)) };
    const {
      start = 1,
      stride = 1,
      count = 0,
      end = start + (count - 1) * stride,
      format = '%d',
    } = decodeOptions(SEQUENCE, given, rules);
    if (given.end !== undefined && (end - start) * stride < 0)
      refuse(`it cannot count from ${start} to ${end} in steps of ${stride}.`);
    const numbers = stride
      ? await built('range(start, stop, stride)', { start, stop: end + Math.sign(stride), stride }, variables)
      : [];
    const texts: unknown[] = [];
    for (const number of numbers) texts.push(await built('format % number', { format, number }, variables));
    lists.push(texts);
  }
  return lists.flat();
};

function combining(filter: string): LookupPlugin {
  return defineLookup({}, (terms, _, { variables }) => {
    const [first = refuse('it needs at least one list.'), ...rest] = terms.map(listOf);
    return built(`first | ${filter}(*rest) | map('list') | list`, { first, rest }, variables);
  });
}

const product = combining('product');

/** The lookups that `with_` loops use to shape their items. */
export const LIST_LOOKUPS: Record<string, LookupPlugin> = {
  sequence,
  subelements: defineLookup({}, subelements),
  list: defineLookup({}, (terms) => terms),
  items: defineLookup({}, (terms) => terms.flat()),
  flattened: defineLookup({}, (terms) => terms.flat(Infinity)),
  indexed_items: defineLookup({}, (terms) => terms.flat().map((item, index) => [index, item])),
  random_choice: defineLookup({}, (terms) => (terms.length ? [terms[randomInt(terms.length)]] : [])),
  together: combining('zip_longest'),
  nested: async (...call) => ((await product(...call)) as unknown[][]).map((items) => items.flat()),
  dict: defineLookup({}, (terms) =>
    terms.flatMap((term) =>
      Object.entries(isMap(term) ? term : refuse('it takes maps.')).map(([key, value]) => ({ key, value })),
    ),
  ),
};
