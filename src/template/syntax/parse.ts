import type { Fields } from '../../base/values.ts';
import { explainOverflow } from '../limits.ts';
import { Lexer, type Token } from './lexer.ts';
import type { Program } from './nodes.ts';
import { DEFAULT_SETTINGS, HEADER, settingsOf } from './settings.ts';
import { parseStatements } from './statements.ts';
import { Tokens } from './tokens.ts';

const MAX_CACHED_CHARACTERS = 1_000_000;

export function isTemplate(text: string): boolean {
  return text.includes('{') && (/\{[{%#]/.test(text) || text.startsWith(HEADER));
}

export function countFinalBreaks(text: string): number {
  let count = 0;
  while (text[text.length - 1 - count] === '\n') count++;
  return count;
}

function programOf(lex: () => Token[], isExpanded = false): Program {
  try {
    const tokens = new Tokens(lex(), isExpanded);
    const { uses, embedded, methods } = tokens;
    return { body: parseStatements(tokens), uses, embedded, methods, finalBreaks: 0, newline: '\n' };
  } catch (error) {
    throw explainOverflow(error);
  }
}

function parse(text: string, options: Fields, isFile: boolean): Program {
  const whole = text.replace(/\r\n?/g, '\n');
  const header = whole.startsWith(HEADER) ? (/^.*\n?/.exec(whole)?.[0] ?? '') : '';
  const settings = settingsOf(options, header.slice(HEADER.length));
  const source = whole.slice(header.length);
  const body = source.endsWith('\n') && !settings.keep_trailing_newline ? source.slice(0, -1) : source;
  const lexer = new Lexer(body, settings, isFile, header ? 2 : 1);
  return {
    ...programOf(() => lexer.template()),
    finalBreaks: countFinalBreaks(source),
    newline: settings.newline_sequence,
  };
}

function cached(build: (text: string) => Program): (text: string) => Program {
  const programs = new Map<string, Program>();
  let characters = 0;
  return (text) => {
    let program = programs.get(text);
    if (!program) {
      program = build(text);
      characters += text.length;
      if (characters > MAX_CACHED_CHARACTERS) {
        programs.clear();
        characters = text.length;
      }
      programs.set(text, program);
    }
    return program;
  };
}

/** A value in YAML. */
export const parseTemplate = cached((text) => parse(text, {}, false));

function parseExpression(text: string, isExpanded: boolean): Program {
  return programOf(() => new Lexer(text, DEFAULT_SETTINGS, true).expression(), isExpanded);
}

/** An expression without braces, as a program that outputs it. */
export const parseBareExpression = cached((text) => parseExpression(text, false));

/** The same for an expression that a template gave. */
export const parseExpandedExpression = cached((text) => parseExpression(text, true));

export function parseFile(text: string, options: Fields): Program {
  return parse(text, options, true);
}
