import { own } from '../../base/values.ts';
import { readNumber } from '../python/numbers.ts';
import type { Application, Arguments, Expression } from './nodes.ts';
import type { Tokens } from './tokens.ts';

const CONSTANTS: Record<string, boolean | null> = {
  true: true,
  True: true,
  false: false,
  False: false,
  none: null,
  None: null,
};
const LOGIC = [['or'], ['and']];
const ARITHMETIC = [['+', '-'], ['~'], ['*', '/', '//', '%'], ['**']];
const COMPARISONS = ['==', '!=', '<', '<=', '>', '>=', 'in'];
const LOOKUPS = ['lookup', 'query', 'q'];
/** Filters that are given the name of a filter or test, and where it stands among their arguments. */
const DELEGATES: Record<string, ['filter' | 'test', number]> = {
  map: ['filter', 0],
  select: ['test', 0],
  reject: ['test', 0],
  selectattr: ['test', 1],
  rejectattr: ['test', 1],
};

export function literal(value: unknown): Expression {
  return { kind: 'literal', value };
}

/** Expressions with commas between them and no brackets around, which make a tuple. */
export function parseTuple(tokens: Tokens, member = parseExpression): Expression {
  const first = member(tokens);
  if (tokens.word() !== ',') return first;
  const items = [first];
  while (tokens.skip(',') && tokens.peek().type !== 'close' && tokens.word() !== ')') items.push(member(tokens));
  return { kind: 'tuple', items };
}

export function parseExpression(tokens: Tokens): Expression {
  return tokens.nested(() => {
    let yes = parseLogic(tokens);
    while (tokens.skip('if')) {
      tokens.deepen();
      yes = {
        kind: 'choice',
        yes,
        test: parseLogic(tokens),
        no: tokens.skip('else') ? parseExpression(tokens) : undefined,
      };
    }
    return yes;
  });
}

/** An expression that stops at `if`, which in the head of a loop starts its filter. */
export function parseLogic(tokens: Tokens): Expression {
  return parseBinary(tokens, LOGIC, 0, parseNot);
}

function parseBinary(
  tokens: Tokens,
  levels: string[][],
  level: number,
  operand: (tokens: Tokens) => Expression,
): Expression {
  const operators = levels[level];
  if (!operators) return operand(tokens);
  let left = parseBinary(tokens, levels, level + 1, operand);
  while (operators.includes(tokens.word())) {
    tokens.deepen();
    const operator = tokens.next().value;
    left = {
      kind: 'binary',
      operator,
      left,
      right: tokens.nested(() => parseBinary(tokens, levels, level + 1, operand)),
    };
  }
  return left;
}

function parseNot(tokens: Tokens): Expression {
  if (tokens.skip('not')) return { kind: 'unary', operator: 'not', operand: tokens.nested(() => parseNot(tokens)) };
  const operand = (): Expression => parseBinary(tokens, ARITHMETIC, 0, parseFiltered);
  const first = operand();
  const rest: [string, Expression][] = [];
  for (;;) {
    const negated = tokens.word(1) === 'in' && tokens.skip('not');
    if (!COMPARISONS.includes(tokens.word())) return rest.length ? { kind: 'compare', first, rest } : first;
    rest.push([(negated ? 'not ' : '') + tokens.next().value, operand()]);
  }
}

function parseFiltered(tokens: Tokens): Expression {
  let subject = parseSigned(tokens);
  for (; ; tokens.deepen()) {
    if (tokens.skip('|')) subject = { kind: 'filter', subject, ...parseFilter(tokens) };
    else if (tokens.skip('is')) subject = parseTest(tokens, subject);
    else return subject;
  }
}

function parseSigned(tokens: Tokens): Expression {
  if (tokens.word() !== '-' && tokens.word() !== '+') return parsePostfix(tokens);
  return { kind: 'unary', operator: tokens.next().value, operand: tokens.nested(() => parseSigned(tokens)) };
}

function parseUse(tokens: Tokens, kind: 'filter' | 'test'): string {
  const { line, type } = tokens.peek();
  if (type !== 'name') tokens.unexpected(`the name of a ${kind}`);
  let name = tokens.name();
  while (tokens.skip('.')) name += `.${tokens.name()}`;
  tokens.uses.push({ kind, name, line });
  return name;
}

function noteLiteralUse(tokens: Tokens, kind: 'filter' | 'test' | 'lookup', name: Expression | undefined): void {
  if (name?.kind !== 'literal' || typeof name.value !== 'string') return;
  tokens.uses.push({ kind, name: name.value, line: tokens.peek().line });
}

export function parseFilter(tokens: Tokens): Application {
  const name = parseUse(tokens, 'filter');
  const args = tokens.skip('(') ? parseArguments(tokens) : { positional: [], named: [] };
  const delegate = own(DELEGATES, name.replace('ansible.builtin.', ''));
  if (delegate) noteLiteralUse(tokens, delegate[0], args.positional[delegate[1]]);
  return { name, args };
}

function parseTest(tokens: Tokens, subject: Expression): Expression {
  const negated = tokens.skip('not');
  const name = parseUse(tokens, 'test');
  const { type, value } = tokens.peek();
  const bare =
    type === 'name'
      ? !['and', 'or', 'if', 'else', 'is'].includes(value)
      : type === 'string' || type === 'number' || ['[', '{'].includes(tokens.word());
  const args = tokens.skip('(')
    ? parseArguments(tokens)
    : { positional: bare ? [parsePostfix(tokens)] : [], named: [] };
  const operand: Expression = { kind: 'test', subject, name, args };
  return negated ? { kind: 'unary', operator: 'not', operand } : operand;
}

function parseArguments(tokens: Tokens): Arguments {
  const args: Arguments = { positional: [], named: [] };
  tokens.separated(')', () => {
    if (!args.spread && tokens.skip('*')) args.spread = parseExpression(tokens);
    else if (!args.spreadNamed && tokens.skip('**')) args.spreadNamed = parseExpression(tokens);
    else if (tokens.word(1) === '=') {
      const name = tokens.name();
      tokens.next();
      args.named.push([name, parseExpression(tokens)]);
    } else if (args.named.length || args.spread) tokens.fail('an argument without a name follows one with a name.');
    else args.positional.push(parseExpression(tokens));
  });
  return args;
}

function parseCall(tokens: Tokens, callee: Expression): Expression {
  const isLookup = callee.kind === 'name' && LOOKUPS.includes(callee.name);
  const outer = tokens.insideLookup;
  tokens.insideLookup ||= isLookup && !tokens.isExpanded;
  const args = parseArguments(tokens);
  tokens.insideLookup = outer;
  if (isLookup) noteLiteralUse(tokens, 'lookup', args.positional[0]);
  return { kind: 'call', callee, args };
}

function parseDotted(tokens: Tokens, subject: Expression): Expression {
  if (tokens.peek().type === 'number') return { kind: 'member', subject, key: parsePrimary(tokens) };
  const name = tokens.name();
  if (!tokens.skip('(')) return { kind: 'member', subject, key: literal(name) };
  tokens.methods.add(name);
  return { kind: 'method', subject, name, args: parseArguments(tokens) };
}

function parseSubscript(tokens: Tokens, subject: Expression): Expression {
  if (tokens.word() === ']') tokens.unexpected('an index');
  const bound = (): Expression => ([':', ']'].includes(tokens.word()) ? literal(null) : parseExpression(tokens));
  const key = bound();
  const bounds = [key];
  while (bounds.length < 3 && tokens.skip(':')) bounds.push(bound());
  tokens.expect(']');
  return bounds.length > 1 ? { kind: 'slice', subject, bounds } : { kind: 'member', subject, key };
}

function parsePostfix(tokens: Tokens): Expression {
  let subject = parsePrimary(tokens);
  return tokens.nested(() => {
    for (; ; tokens.deepen()) {
      if (tokens.skip('.')) subject = parseDotted(tokens, subject);
      else if (tokens.skip('[')) subject = parseSubscript(tokens, subject);
      else if (tokens.skip('(')) subject = parseCall(tokens, subject);
      else return subject;
    }
  });
}

function parseString(tokens: Tokens): Expression {
  let text = '';
  while (tokens.peek().type === 'string') text += tokens.next().value;
  const holds = (start: string, end: string): boolean =>
    text.includes(start) && text.includes(end, text.indexOf(start));
  if (!tokens.insideLookup || !(holds('{{', '}}') || holds('{%', '%}'))) return literal(text);
  tokens.embedded.push(text);
  return { kind: 'embedded', text };
}

function parsePrimary(tokens: Tokens): Expression {
  const { type } = tokens.peek();
  if (type === 'string') return parseString(tokens);
  if (type === 'number') return literal(readNumber(tokens.next().value));
  if (type === 'name') {
    const name = tokens.name();
    return Object.hasOwn(CONSTANTS, name) ? literal(CONSTANTS[name]) : { kind: 'name', name };
  }
  if (tokens.skip('[')) return { kind: 'list', items: tokens.separated(']', () => parseExpression(tokens)) };
  if (tokens.word(1) !== '{' && tokens.skip('{')) {
    const pair = (): [Expression, Expression] => {
      const key = parseExpression(tokens);
      tokens.expect(':');
      return [key, parseExpression(tokens)];
    };
    return { kind: 'dict', pairs: tokens.separated('}', pair) };
  }
  if (!tokens.skip('(')) tokens.unexpected('a value');
  const inner: Expression = tokens.word() === ')' ? { kind: 'tuple', items: [] } : parseTuple(tokens);
  tokens.expect(')');
  return inner;
}
