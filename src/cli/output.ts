import { stripVTControlCharacters } from 'node:util';
import picocolors from 'picocolors';
import type { Secrets } from '../base/secrets.ts';
import { printable } from '../base/terminal.ts';
import { toYaml } from '../base/yaml.ts';
import type { Change } from '../diff/index.ts';
import { renderChanges } from '../diff/render.ts';
import type { Io, Sink } from './io.ts';
import type { Progress } from './progress.ts';

export type Colour = 'green' | 'yellow' | 'red' | 'cyan' | 'magenta' | 'blue' | 'bold' | 'dim';

/** Ansible's counts. There, `ok` includes the tasks that changed something. */
export type Recap = Partial<Record<keyof typeof RECAP, number>>;

const RECAP = {
  ok: 'green',
  changed: 'yellow',
  unreachable: 'red',
  failed: 'red',
  skipped: 'cyan',
  rescued: 'green',
  ignored: 'magenta',
} as const;
const SIGNS = { '+': 'green', '-': 'red', '~': 'yellow', '>': 'cyan' } as const;
const colours = picocolors.createColors(true);

/** The only way to the streams. All text has its secrets hidden and its control characters spelt out. */
export class Output {
  /** Standard output is kept for `json`, and lines for people go to standard error. */
  jsonOnly = false;
  /** The same, for `document`. */
  documentOnly = false;
  readonly #warned = new Set<string>();

  constructor(
    private readonly io: Io,
    private readonly secrets: Pick<Secrets, 'redact'>,
    private readonly progressLine: Progress,
  ) {}

  /** A result, for people. */
  line(text = '', colour?: Colour): void {
    this.#write(this.#results, `${this.#paint(this.#results, text, colour)}\n`);
  }

  /** Text that brings its own newlines, such as a YAML document. */
  text(text: string): void {
    this.#write(this.#results, this.#paint(this.#results, text));
  }

  /** Part of a job's output. Its own colours are dropped, as they cannot be told from other terminal commands. */
  job(text: string): void {
    this.text(stripVTControlCharacters(text).replaceAll('\r\n', '\n'));
  }

  /** A result, for programs. */
  json(value: unknown): void {
    this.#write(this.io.stdout, `${printable(JSON.stringify(this.secrets.redact(value), null, 2))}\n`);
  }

  /** A result whose secrets were hidden before it was laid out. To hide them again could damage its markup. */
  document(text: string): void {
    this.#write(this.io.stdout, printable(text));
  }

  yaml(value: unknown): void {
    this.text(toYaml(JSON.parse(JSON.stringify(this.secrets.redact(value)))));
  }

  /** Aligned columns. The first row is the heading. */
  table(rows: readonly (readonly string[])[]): void {
    const cells = rows.map((row) => row.map((cell) => printable(this.secrets.redact(cell)).replace(/[\n\t]+/g, ' ')));
    const widths = cells[0]?.map((_, column) =>
      cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
    );
    for (const [index, row] of cells.entries()) {
      const line = row.map((cell, column) => cell.padEnd(widths?.[column] ?? 0)).join('  ');
      this.line(line.trimEnd(), index ? undefined : 'bold');
    }
  }

  /** A diff or, without `fields`, one line for each object. */
  changes(changes: readonly Change[], { fields = true } = {}): void {
    const shown = this.secrets.redact(fields ? changes : changes.map((change) => ({ ...change, fields: [] })));
    const paint = (sign: keyof typeof SIGNS, line: string): string => this.#paint(this.#results, line, SIGNS[sign]);
    for (const line of renderChanges(shown, paint)) this.#write(this.#results, `${line}\n`);
  }

  /** The line that ends a run. */
  recap(counts: Recap, host = 'localhost'): void {
    const cells = Object.entries(RECAP).map(([name, colour]) => {
      const count = counts[name as keyof Recap] ?? 0;
      return this.#paint(this.#results, `${name}=${String(count).padEnd(4)}`, count ? colour : undefined);
    });
    const line = `${this.#paint(this.#results, host.padEnd(26))} : ${cells.join(' ')}`;
    this.#write(this.#results, `${line.trimEnd()}\n`);
  }

  /** A line on standard error. */
  note(text: string, colour?: Colour): void {
    this.#write(this.io.stderr, `${this.#paint(this.io.stderr, text, colour)}\n`);
  }

  /** Says each warning once. */
  readonly warn = (message: string): void => {
    if (!this.#warned.has(message)) this.note(`Warning: ${message}`, 'magenta');
    this.#warned.add(message);
  };

  /** Names the current step in the progress line of a terminal. Undefined means that the step is over. */
  progress(text: string | undefined): void {
    if (this.progressLine.enabled) this.progressLine.say(text && this.#paint(this.io.stderr, text));
  }

  /** The same streams with no secret hidden, for one that the user asked to see. */
  revealing(): Output {
    const output = new Output(this.io, { redact: (value) => value }, this.progressLine);
    return Object.assign(output, { jsonOnly: this.jsonOnly });
  }

  get #results(): Sink {
    return this.jsonOnly || this.documentOnly ? this.io.stderr : this.io.stdout;
  }

  #paint(stream: Sink, text: string, colour?: Colour): string {
    const safe = printable(this.secrets.redact(text));
    const { NO_COLOR, TERM } = this.io.env;
    return colour && stream.isTTY && !NO_COLOR && TERM !== 'dumb' ? colours[colour](safe) : safe;
  }

  #write(stream: Sink, text: string): void {
    if (!stream.destroyed) stream.write(text);
  }
}
