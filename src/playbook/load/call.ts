import { InputError } from '../../base/errors.ts';
import { Reference } from '../../base/references.ts';
import { isMap } from '../../base/values.ts';
import { Unsafe } from '../../base/yaml.ts';
import { toText } from '../../params/index.ts';
import { isTemplate } from '../../template/index.ts';
import type { Action } from '../actions/action.ts';
import type { Call, TaskStep } from '../model.ts';
import { serviceOf } from '../names.ts';
import { splitArguments, splitPair } from '../words.ts';

/** The text is not quoted back: it may be the second half of a password. */
export const NOT_OPTIONS = 'options must be a map, or key=value pairs with quotes around any value that has spaces.';

/** `action: name k=v` or `action: {module: name, ...}`, as a name and what follows it. */
export function splitAction(value: unknown): [name: string, inline: unknown[]] {
  const { module: line, args, ...options } = isMap(value) ? value : { module: value, args: undefined };
  const name = typeof line === 'string' ? splitArguments(line)[0] : undefined;
  if (!name) throw new InputError('must name a module.');
  return [
    name.text,
    [
      args,
      options,
      String(line)
        .slice(name.start + name.text.length)
        .trimStart(),
    ],
  ];
}

/** Options written on one line. What is no `k=v` option stays together, as the action's free-form text. */
function optionsInLine(line: string, action: Action): unknown[] {
  const { freeForm, readWord = (word: string): unknown => word } = action;
  const pairs: [string, unknown][] = [];
  let [rest, position] = ['', 0];
  for (const { text, start } of splitArguments(line)) {
    const pair = splitPair(text);
    if (!pair || (freeForm?.only && !freeForm.only.includes(pair[0]))) continue;
    pairs.push([pair[0], readWord(pair[1])]);
    rest += line.slice(position, start).replace(/[ \t]+$/, '');
    position = start + text.length;
  }
  rest = pairs.length ? (rest + line.slice(position)).trim() : line;
  const options = Object.fromEntries(pairs);
  if (!rest.trim()) return [options];
  if (freeForm) return [{ ...options, [freeForm.option]: rest }];
  if (isTemplate(rest) && rest.trimStart().startsWith('{')) return [rest.trim(), options];
  throw new InputError(NOT_OPTIONS);
}

function optionsOf(written: unknown, action: Action): unknown[] {
  if (written === null || written === undefined) return [];
  if (isMap(written)) return [written];
  if (typeof written === 'string') return optionsInLine(written, action);
  if (Array.isArray(written)) throw new InputError('options must be a map, not a list. Remove the dashes before them.');
  const opaque = written instanceof Unsafe || written instanceof Reference;
  if (action.freeForm && !(written instanceof Unsafe && isMap(written.value)))
    return [{ [action.freeForm.option]: opaque ? written : toText(written).toLowerCase() }];
  return opaque ? [written] : optionsInLine(toText(written), action);
}

/** An action with the options that a task, its `args` and `module_defaults` give it. */
export function callOf(action: Action, { entry, inline, scope, actionName }: TaskStep): Call {
  // Under towerkit's own name, such as `eda_project`, every module is in the controller's group too.
  const groups = action.module && serviceOf(actionName) !== 'controller' ? (['controller'] as const) : [];
  const defaults = [...groups, action.service, action].map((key) => key && scope.defaults.get(key));
  const given = [...defaults, entry.args].filter((layer) => layer !== undefined && layer !== null);
  return { action, layers: [...given, ...inline.flatMap((written) => optionsOf(written, action))] };
}
