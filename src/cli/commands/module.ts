import { isDeepStrictEqual } from 'node:util';
import { InputError, type Problem } from '../../base/errors.ts';
import { hideInResult } from '../../base/hide.ts';
import { isPending, wordsOf } from '../../base/items.ts';
import { type Fields, filterValues, isEmpty, isMap, toJson } from '../../base/values.ts';
import { locate } from '../../base/yaml.ts';
import { connectionParams } from '../../config/index.ts';
import { checkTask, endpointToAsk, type Module, type Result } from '../../core/index.ts';
import { p, spellingsOf } from '../../params/index.ts';
import { opened, readArgs } from '../args-file.ts';
import { type Command, defineCommand } from '../command.ts';
import type { Context } from '../context.ts';
import { EXIT } from '../exit.ts';
import { inputFlags, serverFlags, taskFlags } from '../flags.ts';
import { commandLine } from '../reference/examples.ts';
import { dashed } from '../spellings.ts';

/** How many requests use the password. A token is faster, but making and revoking one costs two more requests. */
const BASIC_REQUESTS = 5;

const flags = {
  args: p.string({
    help: 'Read the options from this YAML or JSON file, or from standard input with -. Flags override them.',
  }),
  ...taskFlags,
  ...inputFlags,
  ...serverFlags,
};

/** A module may give one object under an old name too, as `token` does. People need to read it only once. */
function withoutRepeats(facts: Fields): Fields {
  const firstName = (fact: Fields): string | undefined =>
    Object.keys(facts).find((name) => isDeepStrictEqual(facts[name], fact));
  return filterValues(facts, (fact, name) => !isMap(fact) || firstName(fact) === name);
}

function show(given: Result, module: Module, { output, flags: { check, diff } }: Context): void {
  const result = module.reveals ? given : (hideInResult(given) as Result);
  const { changed, changes, warnings = [], id, name, type, ...rest } = result;
  const shown = module.reveals ? output.revealing() : output;
  warnings.forEach(output.warn);
  if (output.jsonOnly) {
    shown.json(result);
    return;
  }
  output.changes(changes, { fields: Boolean(diff) });
  const subject = [type && wordsOf(type), name && toJson(name), id !== undefined && !isPending(id) && `(id ${id})`];
  const deleted = changes.some((change) => change.action === 'delete' && change.id === id && change.type === type);
  const status = [deleted ? 'deleted' : changed ? 'changed' : 'ok', subject.filter(Boolean).join(' ')]
    .filter(Boolean)
    .join(': ');
  output.line(check ? `${status} (check mode: nothing was written)` : status, changed ? 'yellow' : 'green');
  if (isMap(rest.ansible_facts)) rest.ansible_facts = withoutRepeats(rest.ansible_facts);
  if (!isEmpty(rest)) shown.yaml(rest);
}

/** Adds to a problem where its option was given: the line of the `--args` file, or the flag. */
function placed(problem: Problem, file: Fields, kept: Fields): Problem {
  const [option, ...rest] = problem.path ?? [];
  if (option === undefined || problem.location) return problem;
  if (Object.hasOwn(kept, option)) return { ...problem, location: locate(file, option, ...rest) };
  return { ...problem, path: [dashed(String(option)), ...rest] };
}

/** The command that runs one task of a module. */
export function commandOf(module: Module): Command {
  const names = spellingsOf({ ...connectionParams, ...module.params });
  return defineCommand({
    flags,
    options: module.params,
    examples: module.examples?.map(({ title, args }) => [commandLine(module, args), title] as const),
    async run(context, invocation): Promise<number> {
      const typed = { ...context.connection, ...invocation.typed };
      const file = invocation.flags.args === undefined ? {} : await readArgs(invocation.flags.args, context);
      const kept = filterValues(file, (_, key) => !Object.hasOwn(typed, names.get(key) ?? key));
      const args = { ...(opened(kept) as Fields), ...typed };
      try {
        // The options are checked before a config file is read or a sandbox is started, so that a typo is reported at once.
        const { problems } = checkTask(module, args);
        // A key or a choice that is not close to a known one may be one that the server has.
        const certain = (problem: Problem): boolean =>
          !endpointToAsk(module, problem) || problem.message.includes('Did you mean');
        if (problems.some(certain)) throw new InputError(problems);
        const runner = await context.runner({}, { basicRequests: BASIC_REQUESTS });
        const result = await runner.run(module, args, { check: context.flags.check, observer: context.observer });
        show(result, module, context);
        return EXIT.ok;
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        const ours = ({ path = [] }: Problem): boolean =>
          names.has(String(path[0])) || Object.hasOwn(kept, path[0] ?? '');
        const problems = error.problems.map((problem) => (ours(problem) ? placed(problem, file, kept) : problem));
        throw Object.assign(new InputError(problems), { result: error.result });
      }
    },
  });
}
