import { isAbsolute, relative } from 'node:path';
import { formatLocation, type Location } from '../../base/errors.ts';
import { hide, hideInResult } from '../../base/hide.ts';
import { Reference } from '../../base/references.ts';
import { isInput, mapPlaces, placeOf } from '../../base/secret-rule.ts';
import { isStandIn } from '../../base/secret-texts.ts';
import { HIDDEN, type Secrets, textOf } from '../../base/secrets.ts';
import { type Fields, filterValues, isEmpty, mapLeaves, toJson } from '../../base/values.ts';
import type { Event, PlayOutline, ResultEvent, Summary } from '../../playbook/index.ts';
import { notApplied } from '../../sync/index.ts';
import { pythonText } from '../../template/index.ts';
import type { Context } from '../context.ts';
import type { Colour, Output } from '../output.ts';

const WIDTH = 80;
const LOOKS = {
  ok: ['ok', 'green'],
  changed: ['changed', 'yellow'],
  skipped: ['skipping', 'cyan'],
  failed: ['failed', 'red'],
} as const satisfies Record<string, [string, Colour]>;

/** A loop's item or a fact may hold secrets that no module has seen, such as the inputs for a credential of any type. */
function hideInData(data: unknown, secrets: Secrets): unknown {
  return mapPlaces(data, placeOf(), (leaf, place) =>
    secrets.has(leaf) || (isInput(place) && !isStandIn(textOf(leaf))) ? HIDDEN : hide(leaf, place),
  );
}

/** A name or an item may come from the server, and must not pass for a line of results. */
function oneLine(text: string): string {
  return text.replaceAll('\n', '\\n');
}

/** A result as it may be printed. What `debug` was asked to show is hidden only if it is known to be a secret. */
function visible({ result, shown, part }: ResultEvent, secrets: Secrets): Fields {
  const { ansible_loop_var: item, ansible_index_var: index } = result;
  const ofLoop = [item, index, 'ansible_loop_var', 'ansible_index_var', 'ansible_loop'];
  const own = filterValues(
    result,
    (_, key) => !(part === 'item' && ofLoop.includes(key)) && !(part === 'loop' && key === 'results'),
  );
  if (shown) return own;
  return {
    ...hideInResult(own),
    ...('ansible_facts' in own && { ansible_facts: hideInData(own.ansible_facts, secrets) }),
  };
}

/** Prints a run as ansible-playbook does, and gathers it for `--json`. */
export class PlaybookPrinter {
  readonly #output: Output;
  readonly #plays: { name: string; tasks: { name: string; location: string; hosts: Fields }[] }[] = [];
  #items: Fields[] = [];

  constructor(
    private readonly context: Context,
    private readonly verbosity: number,
  ) {
    this.#output = context.output;
  }

  print(event: Event): void {
    const output = this.#output;
    if (output.jsonOnly) this.#gather(event);
    if (event.type === 'warning') output.warn(event.message);
    else if (event.type === 'note') output.line(event.message, 'cyan');
    else if (event.type === 'included') {
      const item = event.label === undefined ? '' : ` => ${this.#item(event.label)}`;
      output.line(`included: ${event.what} for ${event.hosts.join(', ')}${item}`, 'cyan');
    } else if (event.type === 'result') this.#result(event);
    else
      this.#banner(
        `${event.type === 'play' ? 'PLAY' : event.handler ? 'RUNNING HANDLER' : 'TASK'} [${event.name.trim()}]`,
      );
    if (event.type === 'task' && this.verbosity > 1) output.line(`task path: ${this.#place(event.location)}`, 'dim');
  }

  finish({ stats, outputs, customStats, skips, error, stopped }: Summary): void {
    const output = this.#output;
    if (stopped) output.note(`Error: ${error?.message}`, 'red');
    if (!isEmpty(customStats)) this.#banner('CUSTOM STATS');
    for (const [owner, values] of Object.entries(customStats))
      output.line(`${owner.replace('_run', 'RUN')}: ${toJson(hide(values))}`);
    this.#banner('PLAY RECAP');
    for (const host of isEmpty(stats) ? ['localhost'] : Object.keys(stats).sort())
      output.recap(stats[host] ?? {}, host);
    if (skips.length) output.line(notApplied(skips), 'yellow');
    if (!output.jsonOnly) return;
    const changed = Object.values(stats).some((counts) => counts.changed);
    const ending = { changed, failed: Boolean(error), ...(stopped && { msg: error?.message }) };
    output.json({
      ...ending,
      stats,
      outputs: hide(outputs),
      custom_stats: hide(customStats),
      skips,
      plays: this.#plays,
    });
  }

  #place({ file, line }: Location): string {
    const near = isAbsolute(file) ? relative(this.context.io.cwd, file) : file;
    return formatLocation({ file: near.startsWith('..') ? file : near, line });
  }

  #banner(title: string): void {
    // Hidden first, or the stars would tell a secret's length.
    const text = `${oneLine(this.context.secrets.redact(title))} `;
    this.#output.line(`\n${text.padEnd(Math.max(WIDTH, text.length + 3), '*')}`);
  }

  #gather(event: Event): void {
    const tasks = this.#plays.at(-1)?.tasks;
    if (event.type === 'play') this.#plays.push({ name: event.name, tasks: [] });
    if (event.type === 'task') tasks?.push({ name: event.name, location: this.#place(event.location), hosts: {} });
    const task = tasks?.at(-1);
    if (event.type !== 'result' || !task) return;
    const result = {
      ...visible(event, this.context.secrets),
      ...(event.status === 'failed' && { failed: true }),
      ...(event.ignored && { ignored: true }),
    };
    if (event.part === 'item') this.#items.push({ ...result, item: hideInData(event.label, this.context.secrets) });
    else
      [task.hosts, this.#items] = [
        { ...task.hosts, [event.host]: { ...result, ...(event.part === 'loop' && { results: this.#items }) } },
        [],
      ];
  }

  #result(event: ResultEvent): void {
    const { host, status, part, label, result } = event;
    const output = this.#output;
    const [word, colour] = LOOKS[status];
    const failed = status === 'failed';
    if (!event.shown && Array.isArray(result.changes) && (event.diff || failed))
      output.changes(result.changes, { fields: event.diff });
    if (part !== 'loop' || status === 'skipped') {
      const item = part === 'item' ? this.#item(label) : '';
      const head = failed
        ? item
          ? `failed: [${host}] ${item}`
          : `fatal: [${host}]: FAILED!`
        : `${word}: [${host}]${item && ` => ${item}`}`;
      output.line(failed || event.shown || this.verbosity ? `${head} => ${this.#details(event)}` : head, colour);
      if (failed) output.line(`    at ${this.#place(event.location)}`, colour);
    }
    if (event.ignored) output.line('...ignoring', 'cyan');
  }

  #item(label: unknown): string {
    const plain = mapLeaves(hideInData(label, this.context.secrets), (leaf) =>
      leaf instanceof Reference ? String(leaf) : leaf,
    );
    return `(item=${oneLine(pythonText(this.context.secrets.redact(plain)))})`;
  }

  #details(event: ResultEvent): string {
    const unsaid = event.shown === 'message' ? ['failed', 'changed'] : ['failed', 'skipped', 'changes', 'warnings'];
    const entries = Object.entries(this.context.secrets.redact(visible(event, this.context.secrets))).filter(
      ([key]) => !unsaid.includes(key),
    );
    const sorted = Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
    return event.shown || this.verbosity > 2 ? JSON.stringify(sorted, null, 4) : toJson(sorted);
  }
}

/** What `--syntax-check` and `--list-tasks` print. */
export function printOutline(output: Output, files: readonly string[], plays: readonly PlayOutline[]): void {
  output.line(`\nplaybook: ${files.join(', ')}`);
  for (const [index, { name, hosts, tags, tasks }] of plays.entries()) {
    output.line(`\n  play #${index + 1} (${hosts}): ${name}\tTAGS: [${tags.join(', ')}]\n    tasks:`);
    for (const task of tasks) output.line(`      ${task.name}\tTAGS: [${task.tags.join(', ')}]`);
  }
  if (output.jsonOnly) output.json({ changed: false, failed: false, plays });
}
