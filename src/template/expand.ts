import type { Location } from '../base/errors.ts';
import { TemplateError } from './errors.ts';
import { undefinedVariable } from './evaluate.ts';
import { Lazy } from './lazy.ts';
import { explainOverflow, Meter } from './limits.ts';
import { toPlain } from './python/plain.ts';
import { contextOf, deeper, placed, runProgram, runTemplate } from './run.ts';
import { type Expander, walk } from './source.ts';
import { parseBareExpression, parseFile } from './syntax/parse.ts';
import type { Settings } from './syntax/settings.ts';
import { type Variables, within } from './variables.ts';

/**
 * Expands the templates in what the user wrote, at any depth, to native values. As in Ansible, keys are not expanded.
 * `Unsafe` is unwrapped, `Vaulted` revealed, a `Reference` kept with its arguments expanded. Keys and members that
 * are `omit` are dropped; only the whole result can be `OMIT`. A part with nothing to expand is returned as it is,
 * not copied. The result is data: never pass it to `expand` or `withSource` again.
 */
export function expand(value: unknown, variables: Variables): Promise<unknown> {
  // Each template has its own allowance of work. What they give is kept, so they share one for that.
  const kept = new Meter('the size of the expanded values');
  const keep = (result: unknown): unknown => kept.run(() => toPlain(result));
  const expander: Expander = {
    template: async (text: string, location: Location | undefined) =>
      keep(await runTemplate(text, contextOf(variables), location)),
    variables: async (inner) => keep(await Lazy.of(contextOf(inner)).force()),
    settle: (args) => args,
    visit: () => undefined,
  };
  return walk(value, true, expander);
}

/** One variable, expanded. Throws `UndefinedError` if there is none. */
export async function variable(name: string, variables: Variables): Promise<unknown> {
  const context = contextOf(variables);
  const value = await (Lazy.of(context).member(name) ?? undefinedVariable(name, variables).raise()).force();
  return context.run.meter.run(() => toPlain(value));
}

/** An expression without braces, as in `debug: var=`. */
export async function evaluate(expression: string, variables: Variables): Promise<unknown> {
  try {
    return await runProgram(parseBareExpression(expression), contextOf(variables));
  } catch (error) {
    throw placed(error, '', undefined);
  }
}

/** Named as the template action and lookup name them. A first line `#jinja2: key: value, ...` overrides them. */
export type RenderOptions = { [Name in keyof Settings]?: Settings[Name] | undefined } & {
  /** For messages. */
  file?: string | undefined;
};

/** The text of a template file, rendered to text. */
export async function renderText(
  text: string,
  variables: Variables,
  { file, ...settings }: RenderOptions = {},
): Promise<string> {
  try {
    const context = contextOf(variables);
    const run = deeper(context.run, { text, name: undefined, layer: context.top });
    return (await runProgram(parseFile(text, settings), within(context, run), true)) as string;
  } catch (thrown) {
    const error = explainOverflow(thrown);
    if (!file || !(error instanceof TemplateError) || error.location) throw placed(error, text, undefined);
    throw error.retold(error.reason, { file, line: error.line });
  }
}
