import { secretsIn } from '../../base/hide.ts';
import { valueAt } from '../../base/paths.ts';
import { type Fields, filterValues, isMap, mapValues, own } from '../../base/values.ts';
import { connectionParams } from '../../config/index.ts';
import { checkTask, type Module, type Observer, type Outputs } from '../../core/index.ts';
import {
  type Args,
  type Checked,
  checkOptions,
  decodeOptions,
  type Param,
  type Params,
  type Rules,
  spellingsOf,
} from '../../params/index.ts';
import { withGatewayVariables } from '../gateway-environment.ts';
import type { Inclusion } from '../inclusion.ts';
import type { Service } from '../names.ts';
import type { Shown } from '../options.ts';
import type { ActionContext } from './context.ts';

export type { ActionContext };

interface Traits {
  /** The option that takes text without a key. With `only`, any other `k=v` is part of that text. */
  freeForm?: { option: string; only?: readonly string[] };
  /** Options that hold conditions, and so reach the action as they were written. */
  expressions?: readonly string[];
  /** Further options that reach the action as they were written, with their templates unexpanded. */
  verbatim?: readonly string[];
  /** The keys of its options are names of variables, and may be templates. */
  namesVariables?: boolean;
  /** Reads the value of a `k=v` pair. */
  readWord?: (word: string) => unknown;
  /** References in its options are passed on as they are, not resolved first. */
  keepsReferences?: boolean;
  /** It works on the files or processes of its host, which must therefore be this machine. */
  local?: boolean;
  /** The server may change while it runs, so the cache is dropped afterwards. */
  disturbs?: boolean;
  /** Where its `ansible_facts` go, if not among the host's facts. */
  sets?: 'assigned' | 'included';
  /** What is printed without `-v`. */
  shows?: (args: Fields) => Shown;
  /** It stands for many tasks with tags of their own, so it always runs and chooses among them. */
  choosesByTags?: boolean;
  /** It is a configuration role that applies lists. In a syntax check it validates them instead. */
  configures?: boolean;
  /** It is a role, and these are its default variables. */
  defaults?: Fields;
  /** It only controls the flow of the run, so the recap does not count it. */
  steers?: boolean;
  /** It runs other tasks, which do not take over its keywords. */
  includes?: boolean;
  /** Names the file or role whose tasks replace this one before the run. `entry` is the task as written. */
  imports?: (args: Fields, entry: Fields) => Inclusion;
}

/** What a task can do: a module of the collection, or one of Ansible's own. */
export interface Action extends Traits {
  module?: Module;
  /** The action group of a module. */
  service?: Service;
  spellings: ReadonlyMap<string, string>;
  check(args: Fields): Checked;
  /** A failure is a `TowerError`, or a result with `failed`. */
  run(args: Fields, context: ActionContext): Promise<Fields>;
}

interface Declaration<P extends Params> extends Traits {
  /** An action that declares no options accepts any, unchecked. */
  params?: P;
  rules?: Rules;
  /** Options of Ansible's that are not supported. */
  refuses?: readonly string[];
  run(args: Args<P>, context: ActionContext): Fields | Promise<Fields>;
}

export function defineAction<P extends Params>({
  params,
  rules,
  refuses = [],
  run,
  ...traits
}: Declaration<P>): Action {
  return {
    ...traits,
    spellings: spellingsOf(params ?? {}),
    check(args: Fields): Checked {
      const checked = params ? checkOptions(params, args, rules) : { args, problems: [], warnings: [] };
      for (const problem of checked.problems)
        if (refuses.includes(String(problem.path?.[0]))) problem.message = 'this option is not supported.';
      return checked;
    },
    async run(given: Fields, context: ActionContext): Promise<Fields> {
      const { env, check, step } = context;
      const args = (
        traits.keepsReferences ? given : await context.run.runner.resolve(given, {}, { env, check })
      ) as Fields;
      const result = await run(params ? decodeOptions(params, args, rules) : (args as Args<P>), context);
      const outputs = step.entry.outputs as Outputs | undefined;
      if (!outputs || result.skipped || result.failed) return result;
      return { ...result, outputs: mapValues(outputs, ([keyword, ...path]) => valueAt(result, path, keyword)) };
    },
  };
}

export function moduleAction(module: Module, service: Service): Action {
  const spellings = new Map([...spellingsOf(connectionParams), ...spellingsOf(module.params)]);
  const isSecret = (_: unknown, key: string): boolean => {
    const name = spellings.get(key) ?? key;
    return Boolean((own(module.params, name) ?? own<Param>(connectionParams, name))?.secret);
  };
  return {
    module,
    service,
    spellings,
    check: (args) => checkTask(module, args),
    async run(args: Fields, { run, step, check, env, signal, observer, detach }: ActionContext): Promise<Fields> {
      // A task with a bad option ends before the module sees its secrets, and its loop item is printed all the same.
      const { secrets } = run.runner;
      const secret = filterValues(args, isSecret);
      secrets.add(filterValues(secret, (value) => !isMap(value)));
      secrets.suspect(secretsIn(args));
      // In the background, the next task begins only once this one just waits, so that writes keep their order.
      const waiting: Observer = { progress: (what) => what !== undefined && detach?.(false) };
      const outputs = step.entry.outputs as Outputs | undefined;
      try {
        return await run.runner.run(module, args, {
          check,
          env: service === 'gateway' ? withGatewayVariables(env, run.env) : env,
          outputs,
          observer: detach ? waiting : observer,
          signal,
        });
      } catch (error) {
        // The module may have failed before it learnt which members of a map are the secret ones.
        secrets.addWhole(secret);
        throw error;
      }
    },
  };
}
