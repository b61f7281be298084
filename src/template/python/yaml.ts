import { isMap, own } from '../../base/values.ts';
import { parseData } from '../../base/yaml.ts';
import { repeat, spend } from '../limits.ts';
import { toPlain } from './plain.ts';
import { codeEscape, pythonText, replaceEach } from './text.ts';

export interface YamlStyle {
  indent: number;
  width: number;
  sortKeys: boolean;
  /** `null` writes only the innermost lists and maps on one line. */
  flow: boolean | null;
  /** `"`, `'` or `|`, for every text. */
  quote: string | null;
}

const UNPRINTABLE = /[^\n\x20-\x7e\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u;
const ESCAPES: Record<string, string> = {
  ...{ '\0': '0', '\x07': 'a', '\b': 'b', '\t': 't', '\n': 'n', '\v': 'v', '\f': 'f', '\r': 'r', '\x1b': 'e' },
  ...{ '"': '"', '\\': '\\', '\x85': 'N', '\u2028': 'L', '\u2029': 'P' },
};
const ESCAPED = new RegExp(`["\\\\\\n]|${UNPRINTABLE.source}`, 'gu');

function readsAsOtherType(text: string): boolean {
  if (!/^([-+.\d][-+\w.: ]*|yes|no|on|off|true|false|null|~|<<|=|)$/i.test(text)) return false;
  spend(20);
  return ['<<', '='].includes(text) || parseData(text) !== text;
}

function quoteFor(text: string, inFlow: boolean): string {
  if (UNPRINTABLE.test(text) || / \n|\n /.test(text)) return '"';
  const special = /^([#,[\]{}&*!|>'"%@` ]|[-?](\s|$)|---|\.\.\.)|:(\s|$)| #| $|\n/.test(text);
  return special || (inFlow && /[,?[\]{}:]/.test(text)) || readsAsOtherType(text) ? "'" : '';
}

function escapeText(text: string): string {
  return replaceEach(text, ESCAPED, ([found]) => {
    const code = codeEscape(found);
    return `\\${own(ESCAPES, found) ?? code[1] + code.slice(2).toUpperCase()}`;
  });
}

const isCollection = (value: unknown): boolean => Array.isArray(value) || isMap(value);

/** Lays YAML out as PyYAML does, since what `to_yaml` gives is compared with what Ansible stored. */
class Emitter {
  #text = '';
  #column = 0;
  /** Whether the line holds only indentation and dashes so far. */
  #fresh = true;

  constructor(private readonly style: YamlStyle) {}

  #write(text: string): void {
    spend(1 + text.length / 8);
    this.#text += text;
    this.#column += text.length;
    this.#fresh &&= !text;
  }

  #break(): void {
    this.#write('\n');
    [this.#column, this.#fresh] = [0, true];
  }

  #indent(column: number): void {
    if (!this.#fresh || this.#column > column) this.#break();
    this.#write(repeat(' ', column - this.#column));
    this.#fresh = true;
  }

  #wrapOr(space: string, indent: number): void {
    if (this.#column > this.style.width) this.#indent(indent);
    else this.#write(space);
  }

  /** Writes text, and turns a single space past the width into a line break. */
  #fold(text: string, indent: number, quote: string): void {
    const gaps = quote === '"' ? /(?<=[^ ]) (?=.)|\n+/gs : /(?<=[^ ]) (?=[^ ])|\n+/g;
    let position = 0;
    for (const { 0: gap, index } of text.matchAll(gaps)) {
      this.#write(text.slice(position, index));
      position = index + gap.length;
      if (gap === ' ') this.#wrapOr(gap, indent);
      else for (let count = 0; count <= gap.length; count++) this.#break();
      if (gap !== ' ') this.#indent(indent);
      if (this.#fresh && text[position] === ' ') this.#write('\\');
    }
    this.#write(text.slice(position));
  }

  #literal(text: string, indent: number): void {
    const ending = !text.endsWith('\n') ? '-' : text === '\n' || text.endsWith('\n\n') ? '+' : '';
    this.#write(`|${/^[ \n]/.test(text) ? this.style.indent : ''}${ending}`);
    for (const [, line = ''] of text.matchAll(/(?!$)([^\n]*)\n?/g)) {
      this.#break();
      if (line) this.#write(repeat(' ', indent) + line);
    }
    this.#break();
  }

  /** `indent` is left out for a key, which stays on one line. */
  #scalar(value: unknown, inFlow: boolean, indent?: number): void {
    if (typeof value !== 'string') {
      const text = pythonText(value)
        .replace(/^(-?\d+)e/, '$1.0e')
        .replace(/inf|nan/, '.$&');
      this.#write(value === null ? 'null' : typeof value === 'boolean' ? String(value) : text);
      return;
    }
    const wanted = this.style.quote;
    if (wanted === '|' && !inFlow && indent && value && !UNPRINTABLE.test(value) && !/ (\n|$)/.test(value)) {
      this.#literal(value, indent);
      return;
    }
    const needed = indent === undefined && value.includes('\n') ? '"' : quoteFor(value, inFlow);
    const quote = needed === '"' || (wanted && wanted !== "'") ? '"' : (wanted ?? needed);
    const body = quote === '"' ? escapeText(value) : quote ? replaceEach(value, /'/g, () => "''") : value;
    this.#write(quote);
    if (indent === undefined) this.#write(body);
    else this.#fold(body, indent, quote);
    this.#write(quote);
  }

  /** `parent` is the indentation of the enclosing collection, and `gap` what parts this node from its key or dash. */
  node(value: unknown, parent = -1, gap = '', inFlow = false, isMapValue = false): void {
    const deeper = Math.max(parent, 0) + this.style.indent;
    if (!isCollection(value)) {
      this.#write(gap);
      this.#scalar(value, inFlow, deeper);
      return;
    }
    const isList = Array.isArray(value);
    const members = Object.entries(value as object);
    if (!isList && this.style.sortKeys) members.sort(([a], [b]) => (a < b ? -1 : 1));
    const flow = inFlow || !members.length || (this.style.flow ?? !members.some(([, member]) => isCollection(member)));
    const indent = flow ? deeper : parent < 0 ? 0 : isList && isMapValue ? parent : deeper;
    if (flow) this.#write(gap + (isList ? '[' : '{'));
    for (const [index, [key, member]] of members.entries()) {
      if (flow && index) this.#write(',');
      if (flow) this.#wrapOr(index ? ' ' : '', indent);
      else this.#indent(indent);
      if (!isList) this.#scalar(key, flow);
      if (!isList || !flow) this.#write(isList ? '-' : ':');
      this.#fresh ||= isList && !flow;
      this.node(member, indent, isList && flow ? '' : ' ', flow, !isList);
    }
    if (flow) this.#write(isList ? ']' : '}');
  }

  document(value: unknown, explicitStart: boolean): string {
    if (explicitStart) this.#write('---');
    this.node(value, -1, explicitStart ? ' ' : '');
    this.#indent(0);
    return this.#text;
  }
}

export function writeYaml(value: unknown, style: YamlStyle, explicitStart: boolean): string {
  return new Emitter(style).document(toPlain(value), explicitStart);
}
