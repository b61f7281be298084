import { InputError } from '../../base/errors.ts';
import { isMap, own } from '../../base/values.ts';
import { p, toBoolean } from '../../params/index.ts';
import { condition, evaluate, expand, UndefinedError, type Variables } from '../../template/index.ts';
import { ANY, FLAG, INTEGER, PLAIN, REQUIRED, TEXT } from '../kinds.ts';
import { listOf } from '../model.ts';
import { defineAction } from './action.ts';

/** A variable and its keys: all that text which a template gave may say, as it could have come from the server. */
const PATH = /^\s*\w+(\.\w+|\[(-?\d+|'[^'\\]*'|"[^"\\]*")\])*\s*$/;

export const debug = defineAction({
  params: { msg: ANY, var: TEXT, verbosity: INTEGER },
  rules: { exclusive: [['msg', 'var']] },
  keepsReferences: true,
  shows: () => 'message',
  async run({ msg = 'Hello world!', var: name, verbosity = 0 }, { run, step, variables }) {
    if (verbosity > (run.options.verbosity ?? 0))
      return { skipped: true, skipped_reason: 'Verbosity threshold not met.' };
    if (!name) return { msg };
    const asWritten = step.call?.layers.some((layer) => isMap(layer) && layer.var === name);
    if (!asWritten && !PATH.test(String(name))) {
      throw new InputError([
        { path: ['var'], message: 'takes the name of a variable, without braces. Use msg to show a value.' },
      ]);
    }
    try {
      return { [name]: await evaluate(name, variables) };
    } catch (error) {
      if (!(error instanceof UndefinedError)) throw error;
      return { [name]: 'VARIABLE IS NOT DEFINED!' };
    }
  },
});

export const fail = defineAction({
  params: { msg: ANY },
  keepsReferences: true,
  run: ({ msg = 'Failed as requested from task' }) => ({ failed: true, msg }),
});

/** `that` as a list. One whole template may give the list, which would otherwise pass just for not being empty. */
async function assertionsOf(that: unknown, variables: Variables): Promise<unknown[]> {
  if (typeof that !== 'string' || !/^\s*\{\{.*\}\}\s*$/s.test(that)) return listOf(that);
  const name = that.trim().slice(2, -2).trim();
  const layer = variables.layerOf(name);
  const written = layer?.isSource && own(layer.values, name);
  if (Array.isArray(written)) return written;
  const given = await expand(that, variables);
  if (!Array.isArray(given)) return typeof given === 'boolean' ? [given || that] : [that];
  if (given.every((member) => typeof member !== 'string')) return given;
  throw new InputError([
    { path: ['that'], message: 'gives text from a result or fact, which is never run as a condition.' },
  ]);
}

export const assert = defineAction({
  params: { that: p.raw(REQUIRED), fail_msg: p.raw({ ...PLAIN, aliases: ['msg'] }), success_msg: ANY, quiet: FLAG },
  expressions: ['that'],
  keepsReferences: true,
  shows: ({ quiet }) => (toBoolean(quiet ?? false) ? undefined : 'result'),
  async run({ that, fail_msg, success_msg }, { variables }) {
    for (const assertion of await assertionsOf(that, variables)) {
      if (await condition(assertion, variables)) continue;
      return { failed: true, assertion, evaluated_to: false, msg: fail_msg ?? 'Assertion failed' };
    }
    return { msg: success_msg ?? 'All assertions passed' };
  },
});
