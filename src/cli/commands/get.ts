import { InputError } from '../../base/errors.ts';
import { hide } from '../../base/hide.ts';
import { dig } from '../../base/paths.ts';
import { didYouMean } from '../../base/suggest.ts';
import { type Fields, filterValues, isEmpty, isMap, toJson } from '../../base/values.ts';
import type { Catalog } from '../../catalog/index.ts';
import { p } from '../../params/index.ts';
import { defineCommand } from '../command.ts';
import { EXIT } from '../exit.ts';
import { bounded, serverFlags } from '../flags.ts';
import type { Output } from '../output.ts';
import { type Filters, read } from '../read.ts';

/** Up to here, logging in with each request is cheaper than making a token and revoking it. */
const BASIC_REQUESTS = 5;

function filtersOf(given: readonly string[] = []): Filters {
  const filters = new Map<string, string[]>();
  for (const text of given) {
    const [, key, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
    if (!key) throw new InputError(`--filter: must be FIELD=VALUE, not "${text}".`);
    filters.set(key, [...(filters.get(key) ?? []), value]);
  }
  return filters;
}

/** What tells the rows apart: their id, name, parents and status. */
function defaultColumns(catalog: Catalog, rows: Fields[]): string[] {
  const { nameField, parents } = catalog.ofType(rows[0]?.type) ?? catalog.kind('');
  const kinds = new Set(rows.map(({ type }) => type)).size > 1 ? ['type'] : [];
  const wanted = ['id', ...kinds, nameField, ...Object.keys(parents), 'status', 'finished', 'description'];
  const filled = wanted.filter((column) => rows.some((row) => !isEmpty(row[column])));
  if (filled.length > 1) return filled;
  const simple = filterValues(rows[0] ?? {}, (value, key) => typeof value !== 'object' && key !== 'url');
  return Object.keys(simple).slice(0, 6);
}

const fieldOf = (row: Fields, column: string): unknown => dig(row, ...column.split('.'));

/** A reference reads as the name of what it points to. */
function cellOf(row: Fields, column: string): string {
  const value = dig(row, 'summary_fields', column, 'name') ?? fieldOf(row, column) ?? '';
  return typeof value === 'string' ? value : toJson(value);
}

function checkColumns(columns: string[], rows: Fields[]): void {
  const unknown = columns.filter((column) => rows.every((row) => !Object.hasOwn(row, column.split('.')[0] ?? '')));
  if (!rows.length || !unknown.length) return;
  const hint = (column: string): string => didYouMean(column, Object.keys(rows[0] ?? {}));
  throw new InputError(
    unknown.map((column) => ({ path: ['--columns'], message: `no field "${column}".${hint(column)}` })),
  );
}

function show(catalog: Catalog, found: unknown, format: string, columns: string[] | undefined, output: Output): void {
  const rows = [found].flat().filter(isMap);
  if (columns) checkColumns(columns, rows);
  const pick = (row: unknown): unknown =>
    columns && isMap(row) ? Object.fromEntries(columns.map((column) => [column, fieldOf(row, column) ?? null])) : row;
  const picked = Array.isArray(found) ? found.map(pick) : pick(found);
  if (format === 'json') output.json(picked);
  else if (typeof found === 'string') output.job(found);
  else if (format === 'yaml') output.yaml(picked);
  else if (isMap(found) && !columns)
    output.yaml(filterValues(found, (_, key) => !/^(related|summary_fields)$/.test(key)));
  else if (rows.length) {
    const shown = columns ?? defaultColumns(catalog, rows);
    output.table([
      shown.map((name) => name.toUpperCase()),
      ...rows.map((row) => shown.map((name) => cellOf(row, name))),
    ]);
  } else if (isEmpty(found)) output.note('Nothing was found.');
  else output.yaml(found);
}

export const command = defineCommand({
  words: 'ENDPOINT [NAME]',
  details: 'ENDPOINT is a kind of object, such as teams, or a path of the API. NAME picks one object by name or id.',
  flags: {
    filter: p.strings({
      aliases: ['f'],
      help: "A filter of the server's API, as FIELD=VALUE, such as status=failed or organization=Default. May be repeated.",
    }),
    columns: p.strings({ help: 'Fields to show, such as id,name,summary_fields.created_by.username.' }),
    limit: bounded(p.integer({ help: 'Stop after this many objects.' }), 1, Number.MAX_SAFE_INTEGER),
    output: p.choice(['table', 'json', 'yaml'], {
      aliases: ['o', 'format'],
      help: 'How to print the result. The default is a table.',
    }),
    ...serverFlags,
  },
  examples: [
    ['teams', 'List every team'],
    ['team Ops -f organization=Default -o yaml', 'Show one in full'],
    ['jobs -f status=failed -f order_by=-id --limit 10', 'List the latest failures'],
    ['settings/jobs --json', 'Read any other path of the API'],
  ],
  async run(context, { flags, words: [endpoint = '', name] }): Promise<number> {
    const { output } = context;
    const format = flags.output ?? (flags.json ? 'json' : 'table');
    if (flags.json && format !== 'json') throw new InputError(`--json: cannot be combined with --output ${format}.`);
    output.jsonOnly = format === 'json';
    const wanted = { name, filters: filtersOf(flags.filter), limit: flags.limit };
    const runner = await context.runner({}, { basicRequests: BASIC_REQUESTS });
    const found = await read((await runner.open({})).view, endpoint, wanted);
    // Programs read JSON and YAML, and may write the values back, so those are exactly what the server gave.
    const exact = format !== 'table';
    show(
      runner.catalog,
      exact ? found : hide(found),
      format,
      flags.columns?.flatMap((text) => text.split(',').map((column) => column.trim())),
      exact ? output.revealing() : output,
    );
    return EXIT.ok;
  },
});
