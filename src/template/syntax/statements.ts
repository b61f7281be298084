import { didYouMean } from '../../base/suggest.ts';
import { own } from '../../base/values.ts';
import { literal, parseExpression, parseFilter, parseLogic, parseTuple } from './expressions.ts';
import { syntaxError } from './lexer.ts';
import type { Application, Expression, Macro, Statement, StatementBody, Target } from './nodes.ts';
import type { Tokens } from './tokens.ts';

const REFUSED = ['include', 'import', 'from', 'extends', 'block', 'autoescape', 'do', 'break', 'continue', 'trans'];

function parseTarget(tokens: Tokens): Target {
  const one = (): Target => {
    if (tokens.skip('(')) {
      const inner = tokens.nested(() => parseTarget(tokens));
      tokens.expect(')');
      return inner;
    }
    const name = tokens.name();
    return tokens.skip('.') ? { name, attribute: tokens.name() } : { name };
  };
  const first = one();
  if (tokens.word() !== ',') return first;
  const all = [first];
  while (tokens.skip(',') && ![')', '=', 'in'].includes(tokens.word())) all.push(one());
  return all;
}

/** Closes the tag, and parses up to one of the tags in `ends`, whose name is left to take. */
function parseBody(tokens: Tokens, ...ends: string[]): Statement[] {
  const { line } = tokens.peek();
  tokens.skip(':');
  tokens.close();
  const body = tokens.nested(() => parseStatements(tokens, ends));
  if (tokens.next().type === 'end') syntaxError(`"${ends.at(-1)}" is missing.`, line);
  return body;
}

function parseLastBody(tokens: Tokens, end: string): Statement[] {
  const body = parseBody(tokens, end);
  tokens.next();
  return body;
}

function parseFilters(tokens: Tokens): Application[] {
  const filters: Application[] = [];
  while (tokens.skip('|')) filters.push(parseFilter(tokens));
  return filters;
}

function parseParameters(tokens: Tokens): Macro['parameters'] {
  tokens.expect('(');
  return tokens.separated(')', () => [tokens.name(), tokens.skip('=') ? parseExpression(tokens) : undefined]);
}

const STATEMENTS: Record<string, (tokens: Tokens) => StatementBody> = {
  if(tokens) {
    const branches: [Expression, Statement[]][] = [];
    do branches.push([parseTuple(tokens), parseBody(tokens, 'elif', 'else', 'endif')]);
    while (tokens.skip('elif'));
    if (tokens.name() === 'else') branches.push([literal(true), parseLastBody(tokens, 'endif')]);
    return { kind: 'if', branches };
  },
  for(tokens) {
    const target = parseTarget(tokens);
    tokens.expect('in');
    const items = tokens.nested(() => parseTuple(tokens, parseLogic));
    const filter = tokens.skip('if') ? parseExpression(tokens) : undefined;
    const recursive = tokens.skip('recursive');
    const body = parseBody(tokens, 'else', 'endfor');
    const otherwise = tokens.name() === 'else' ? parseLastBody(tokens, 'endfor') : [];
    return { kind: 'for', target, items, filter, recursive, body, otherwise };
  },
  set(tokens) {
    const target = parseTarget(tokens);
    if (tokens.skip('=')) return { kind: 'set', target, value: parseTuple(tokens) };
    return { kind: 'capture', target, filters: parseFilters(tokens), body: parseLastBody(tokens, 'endset') };
  },
  filter(tokens) {
    const filters = [parseFilter(tokens), ...parseFilters(tokens)];
    return { kind: 'capture', target: undefined, filters, body: parseLastBody(tokens, 'endfilter') };
  },
  with(tokens) {
    const assignments: [Target, Expression][] = [];
    while (tokens.peek().type !== 'close') {
      if (assignments.length) tokens.expect(',');
      const target = parseTarget(tokens);
      tokens.expect('=');
      assignments.push([target, parseExpression(tokens)]);
    }
    return { kind: 'with', assignments, body: parseLastBody(tokens, 'endwith') };
  },
  macro(tokens) {
    const name = tokens.name();
    return { kind: 'macro', name, parameters: parseParameters(tokens), body: parseLastBody(tokens, 'endmacro') };
  },
  call(tokens) {
    const parameters = tokens.word() === '(' ? parseParameters(tokens) : [];
    const call = parseExpression(tokens);
    if (call.kind !== 'call') return tokens.fail('"call" must be followed by a call of a macro.');
    return { ...call, parameters, body: parseLastBody(tokens, 'endcall') };
  },
  print: (tokens) => ({ kind: 'output', value: parseExpression(tokens) }),
};

function parseBlock(tokens: Tokens, ends: readonly string[]): StatementBody {
  const name = tokens.name();
  const parse = own(STATEMENTS, name);
  if (parse) return parse(tokens);
  if (REFUSED.includes(name)) tokens.fail(`the statement "${name}" is not supported.`);
  if (!/^(end|else$|elif$)/.test(name)) {
    tokens.fail(`unknown statement "${name}".${didYouMean(name, [...Object.keys(STATEMENTS), ...ends, 'raw'])}`);
  }
  return tokens.fail(ends.length ? `expected "${ends.at(-1)}", found "${name}".` : `"${name}" closes nothing.`);
}

export function parseStatements(tokens: Tokens, ends: readonly string[] = []): Statement[] {
  const statements: Statement[] = [];
  while (tokens.peek().type !== 'end' && !(tokens.peek().type === 'block' && ends.includes(tokens.word(1)))) {
    const { type, value, line } = tokens.next();
    if (type === 'text') statements.push({ kind: 'text', text: value, line });
    else {
      const body =
        type === 'block' ? parseBlock(tokens, ends) : ({ kind: 'output', value: parseTuple(tokens) } as const);
      tokens.close();
      statements.push({ ...body, line });
    }
  }
  return statements;
}
