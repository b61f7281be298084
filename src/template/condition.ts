import type { Location } from '../base/errors.ts';
import { Vaulted } from '../base/vault.ts';
import { locate, Unsafe } from '../base/yaml.ts';
import { fail, TemplateError } from './errors.ts';
import { holds } from './evaluate.ts';
import { codeEscape, pythonText, replaceEach, repr } from './python/text.ts';
import { isTruthy } from './python/values.ts';
import { contextOf, placed, runProgram } from './run.ts';
import { Scope } from './scope.ts';
import type { Expression, Program } from './syntax/nodes.ts';
import { isTemplate, parseBareExpression, parseExpandedExpression, parseTemplate } from './syntax/parse.ts';
import { type Context, type Variables, within } from './variables.ts';

const LITERAL = /^\s*([Tt]rue|[Ff]alse|[Nn]one|-?\d+(\.\d+)?)?\s*$/;

/** The quote that is open after `text`, given the one that was open before it. */
function quoteAfter(text: string, open: string): string {
  let quote = open;
  for (const [mark] of text.matchAll(/\\.?|['"]/gs)) {
    if (mark === quote) quote = '';
    else if (mark === '\\') fail('a backslash cannot stand just before braces in a condition.');
    else if (!quote && mark.length === 1) quote = mark;
  }
  return quote;
}

/** Runs a part of a template, and tells whether its value may hold anything that the user did not write. */
async function trace(program: Program, context: Context): Promise<{ value: unknown; isData: boolean }> {
  const read = { data: false };
  const value = await runProgram({ ...program, finalBreaks: 0 }, within(context, { ...context.run, read }));
  return { value, isData: read.data };
}

/**
 * Ansible 2.16 expands the braces in a condition and reads the result as the expression. So does this, except that
 * data is written as a literal and cannot become code.
 */
async function expressionFrom(text: string, context: Context): Promise<string> {
  const program = parseTemplate(text);
  const simple = program.body.every(({ kind }) => kind === 'text' || kind === 'output');
  const parts = simple ? program.body.map((statement) => [statement]) : [program.body];
  let [expression, quote] = ['', ''];
  for (const [index, body] of parts.entries()) {
    const { value, isData } = await trace({ ...program, body }, context);
    const [next] = parts[index + 1] ?? [];
    const piece = context.run.meter.run(() => {
      if (quote && body[0]?.kind !== 'text')
        return replaceEach(pythonText(value ?? ''), /['"\\]/g, ([mark]) => codeEscape(mark));
      if (typeof value !== 'string') return repr(value);
      const asksIfDefined = next?.kind === 'text' && /^\s+is\s+(not\s+)?(un)?defined\b/.test(next.text);
      if (!isData || LITERAL.test(value) || (asksIfDefined && /^[\w.]+$/.test(value))) return value;
      return fail(
        'braces in this condition give text from a result, fact or lookup, which is never run as an expression. Leave the braces out.',
      );
    });
    if (next) quote = quoteAfter(piece, quote);
    expression += piece;
  }
  return expression;
}

/** Whether a condition is a template that gives the expression. */
export function needsExpanding(text: string): boolean {
  if (!isTemplate(text)) return false;
  try {
    return parseTemplate(text).body.some(({ kind }) => kind !== 'text');
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    // `'{{' in text` is no template, and a sound expression.
    return text.trimStart().startsWith('{');
  }
}

async function holdsOne(when: unknown, variables: Variables, location: Location | undefined): Promise<boolean> {
  if (when === undefined || when === null) return true;
  const text = when instanceof Vaulted ? when.reveal() : when instanceof Unsafe ? when.value : when;
  if (typeof text !== 'string') return isTruthy(text);
  try {
    const context = contextOf(variables);
    const isUnsafe = when instanceof Unsafe;
    const expands = !isUnsafe && needsExpanding(text);
    const expression = expands ? await expressionFrom(text, context) : text;
    if (!expression.trim()) return !text.trim();
    const program = (expands || isUnsafe ? parseExpandedExpression : parseBareExpression)(expression);
    return await holds((program.body[0] as { value: Expression }).value, Scope.of(program, context));
  } catch (error) {
    throw placed(error, '', location);
  }
}

/** `when`, `until`, `that` and the like: a boolean, an expression, or a list that must all hold. Absent or empty is true. */
export async function condition(when: unknown, variables: Variables, location?: Location): Promise<boolean> {
  if (!Array.isArray(when)) return holdsOne(when, variables, location);
  for (const [index, one] of when.entries())
    if (!(await condition(one, variables, locate(when, index) ?? location))) return false;
  return true;
}
