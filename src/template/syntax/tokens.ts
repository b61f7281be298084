import { checkDepth } from '../limits.ts';
import { syntaxError, type Token } from './lexer.ts';
import type { Use } from './nodes.ts';

const DESCRIPTIONS: Partial<Record<Token['type'], string>> = {
  string: 'a string',
  number: 'a number',
  close: 'the end of the expression',
  end: 'the end of the template',
};

/** The parser's place in the tokens, and what it has noted so far. */
export class Tokens {
  readonly uses: Use[] = [];
  readonly embedded: string[] = [];
  readonly methods = new Set<string>();
  insideLookup = false;
  #index = 0;
  #depth = 0;

  constructor(
    private readonly all: readonly Token[],
    /** The text came out of a template, so any braces in its strings are data. */
    readonly isExpanded: boolean,
  ) {}

  peek(ahead = 0): Token {
    return this.all[Math.min(this.#index + ahead, this.all.length - 1)] as Token;
  }

  next(): Token {
    const token = this.peek();
    this.#index++;
    return token;
  }

  /** The operator or name that stands here, or nothing. */
  word(ahead = 0): string {
    const { type, value } = this.peek(ahead);
    return type === 'name' || type === 'operator' ? value : '';
  }

  skip(word: string): boolean {
    const found = this.word() === word;
    if (found) this.next();
    return found;
  }

  expect(word: string): void {
    if (!this.skip(word)) this.unexpected(`"${word}"`);
  }

  name(): string {
    return this.peek().type === 'name' ? this.next().value : this.unexpected('a name');
  }

  close(): void {
    if (this.peek().type !== 'close') this.unexpected('an operator or the end of the expression');
    this.next();
  }

  unexpected(wanted: string): never {
    const { type, value } = this.peek();
    const hint = value === '{' && this.word(1) === '{' ? ' Braces do not nest: name the variable without them.' : '';
    return this.fail(`expected ${wanted}, found ${DESCRIPTIONS[type] ?? `"${value}"`}.${hint}`);
  }

  fail(reason: string): never {
    return syntaxError(reason, this.peek().line);
  }

  /** Parses members, separated by commas, up to and including `end`. */
  separated<T>(end: string, member: () => T): T[] {
    const members: T[] = [];
    while (!this.skip(end)) {
      members.push(member());
      if (this.word() !== end && !this.skip(',')) this.unexpected(`"," or "${end}"`);
    }
    return members;
  }

  /** Counts a level of the tree until the enclosing `nested` ends. Each link of a chain is one too. */
  deepen(): void {
    checkDepth(++this.#depth, 'the template');
  }

  nested<T>(parse: () => T): T {
    const depth = this.#depth;
    this.deepen();
    const result = parse();
    this.#depth = depth;
    return result;
  }
}
