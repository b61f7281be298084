import type { Location } from '../base/errors.ts';
import { fail, TemplateError } from './errors.ts';
import { checkDepth, explainOverflow, join, Meter } from './limits.ts';
import { toPlain } from './python/plain.ts';
import { replace } from './python/string-methods.ts';
import { OMIT } from './python/values.ts';
import { Output, render } from './render.ts';
import { Scope } from './scope.ts';
import type { Program } from './syntax/nodes.ts';
import { countFinalBreaks, parseTemplate } from './syntax/parse.ts';
import { type Context, type Pending, type Run, type Variables, within } from './variables.ts';

const STEPS_PER_TEMPLATE = 10;

/** Begins a run, unless the variables came from a lookup and are part of one. */
export function contextOf(variables: Variables): Context {
  return within(variables, variables.run ?? { meter: new Meter(), read: { data: false }, pending: [] });
}

/** Enters a template. To meet the same one again, with the same variables, is a cycle. */
export function deeper(run: Run, next: Pending): Run {
  const pending = [...run.pending, next];
  const first = pending.findIndex(
    ({ text, layer, name }) => text === next.text && layer === next.layer && name === next.name,
  );
  if (first < run.pending.length) {
    const names = pending.slice(first).flatMap(({ name }) => name ?? []);
    fail(`a ${names.length ? `variable depends on itself: ${names.join(' -> ')}` : 'template expands itself'}.`);
  }
  checkDepth(pending.length, 'variables that use variables');
  run.meter.spend(STEPS_PER_TEMPLATE);
  return { ...run, pending };
}

/** Gives an error the place of the innermost template whose place is known. */
export function placed(thrown: unknown, text: string, location: Location | undefined): unknown {
  const error = explainOverflow(thrown);
  if (!(error instanceof TemplateError) || error.location) return error;
  const line = error.line !== undefined && text.trimEnd().includes('\n') ? `line ${error.line} of the template: ` : '';
  return error.retold(line + error.reason, location);
}

/** Runs a program to its value: native if it printed one thing, and text otherwise or if `asText` says so. */
export async function runProgram(program: Program, context: Context, asText = false): Promise<unknown> {
  const scope = Scope.of(program, context);
  const output = new Output(scope.meter);
  await render(program.body, scope, output);
  return scope.meter.run(() => {
    const value = toPlain(asText ? output.text() : output.value());
    if (typeof value !== 'string' || value === OMIT) return value;
    const missing = program.finalBreaks && program.finalBreaks - countFinalBreaks(value);
    const text = missing > 0 ? join([value, '\n'.repeat(missing)]) : value;
    return program.newline === '\n' ? text : replace(text, '\n', program.newline, -1);
  });
}

/** Expands one text that the user wrote. `name` is that of the variable that holds it. */
export async function runTemplate(
  text: string,
  context: Context,
  location?: Location,
  name?: string,
): Promise<unknown> {
  try {
    return await runProgram(
      parseTemplate(text),
      within(context, deeper(context.run, { text, name, layer: context.top })),
    );
  } catch (error) {
    throw placed(error, text, location);
  }
}
