import { TaskError } from '../../base/errors.ts';
import { own } from '../../base/values.ts';
import { toText } from '../../params/index.ts';
import { variable } from '../../template/index.ts';
import { patternOf } from '../inventory/patterns.ts';
import { ANY } from '../kinds.ts';
import { runProcess } from '../process.ts';
import { defineLookup, type LookupContext, type LookupPlugin } from './lookup.ts';

async function outputsOf(terms: unknown[], { options: { runner }, scope }: LookupContext): Promise<string[]> {
  const { env, signal } = runner.options;
  const outputs: string[] = [];
  for (const term of terms) {
    const { rc, stdout, stderr } = await runProcess(['/bin/sh', '-c', toText(term)], {
      cwd: scope.play.directory,
      env,
      signal,
    });
    runner.invalidate();
    if (rc) throw new TaskError(`The command of a lookup ended with ${rc}. ${stderr}`.trim());
    outputs.push(stdout.trimEnd());
  }
  return outputs;
}

/** Lookups of the environment, variables and commands. */
export const SURROUNDING_LOOKUPS: Record<string, LookupPlugin> = {
  env: defineLookup({ default: ANY }, (terms, { default: fallback = '' }, { options }) =>
    terms.map((term) => own(options.runner.options.env, toText(term).trim().split(/\s/)[0] ?? '') ?? fallback),
  ),

  vars: defineLookup({ default: ANY }, async (terms, { default: fallback }, { variables }) => {
    const values: unknown[] = [];
    for (const name of terms.map(toText))
      values.push(variables.has(name) || fallback === undefined ? await variable(name, variables) : fallback);
    return values;
  }),

  varnames: defineLookup({}, (terms, _, { variables }) =>
    terms
      .map((term) => patternOf(toText(term)))
      .flatMap((pattern) => variables.names().filter((name) => pattern.test(name))),
  ),

  pipe: defineLookup({}, (terms, _, context) => outputsOf(terms, context)),

  lines: defineLookup({}, async (terms, _, context) =>
    (await outputsOf(terms, context)).flatMap((text) => (text ? text.split(/\r?\n/) : [])),
  ),
};
