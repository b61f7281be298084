import fc from 'fast-check';
import { isCollection, isMap, isScalar, parseDocument, visit } from 'yaml';

export interface Style {
  indent: number;
  /** Indent a list's dashes under its key. */
  indentSeq: boolean;
  /** Put some short lists and maps in brackets. */
  brackets?: boolean;
  quotes?: 'QUOTE_SINGLE' | 'QUOTE_DOUBLE';
  blankLines?: boolean;
  crlf?: boolean;
  bom?: boolean;
  noFinalNewline?: boolean;
}

export const STYLES: Record<string, Style> = {
  'as a dump': { indent: 2, indentSeq: true },
  'saved on Windows': { indent: 2, indentSeq: false, quotes: 'QUOTE_DOUBLE', crlf: true, bom: true },
  'four spaces and blank lines': { indent: 4, indentSeq: true, blankLines: true, noFinalNewline: true },
  'brackets and quotes': { indent: 3, indentSeq: true, brackets: true, quotes: 'QUOTE_SINGLE', crlf: true },
};

export const commentsIn = (text: string): string[] => text.match(/# note \d+\./g)?.sort() ?? [];

/** The same YAML as a person might have typed it, with numbered comments above and beside its values. */
export function restyled(yaml: string, style: Style, seed: number): string {
  const numbers = fc.sample(fc.nat(), { seed, numRuns: 20 + yaml.length, unbiased: true });
  const oneIn = (count: number) => numbers.pop() % count === 0;
  const note = () => ` note ${numbers.length}.`;
  const document = parseDocument(yaml, { version: '1.1', keepSourceTokens: true, logLevel: 'silent' });
  const inBrackets = (path) => path.some((node) => node.flow);
  visit(document, {
    Node(key, node, path) {
      if (inBrackets(path)) return;
      const isShort =
        isCollection(node) && node.items.every((one: never) => isScalar(one?.value ?? one) || isScalar(one));
      if (style.brackets && isShort && path.length > 3 && oneIn(2)) Object.assign(node, { flow: true });
      const isFirstKey = key === 'key' && isMap(path.at(-2)) && path.at(-2).items[0].key === node;
      const startsLine = typeof key === 'number' || (key === 'key' && !isFirstKey);
      if (startsLine && oneIn(6)) node.commentBefore = note();
      if (startsLine && style.blankLines && (typeof key === 'number' ? key > 0 : oneIn(8))) node.spaceBefore = true;
      if (key === 'key' || !isScalar(node)) return;
      if (oneIn(4)) node.comment = note();
      if (style.quotes && node.type === 'PLAIN' && typeof node.value === 'string' && oneIn(2)) node.type = style.quotes;
    },
  });
  const { indent, indentSeq } = style;
  const text = document.toString({ indent, indentSeq, lineWidth: 0, directives: true }).replace(/^%YAML.*\n/m, '');
  const ended = style.noFinalNewline ? text.trimEnd() : text;
  return (style.bom ? '\ufeff' : '') + (style.crlf ? ended.replaceAll('\n', '\r\n') : ended);
}
