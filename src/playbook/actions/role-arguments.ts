import { InputError } from '../../base/errors.ts';
import { dig } from '../../base/paths.ts';
import { type Fields, isMap, mapValues, own } from '../../base/values.ts';
import { checkOptions, type Param, p } from '../../params/index.ts';
import { variable } from '../../template/index.ts';
import { PLAIN } from '../kinds.ts';
import { listOf } from '../model.ts';
import { type Action, defineAction } from './action.ts';

const KINDS = { str: p.string, path: p.string, int: p.integer, float: p.number, bool: p.boolean, dict: p.map };

function paramOf(spec: unknown, type = dig(spec, 'type')): Param {
  const given = {
    ...PLAIN,
    required: dig(spec, 'required') === true,
    aliases: listOf(dig(spec, 'aliases')).map(String),
  };
  const [choices, options] = [dig(spec, 'choices'), dig(spec, 'options')];
  if (type === 'list') return p.list(paramOf(spec, dig(spec, 'elements') ?? 'raw'), given);
  if (isMap(options))
    return p.object(
      mapValues(options, (member) => paramOf(member)),
      given,
    );
  if (Array.isArray(choices) && type !== 'bool') return p.choice(choices.map(String), given);
  return (own<(options: typeof given) => Param>(KINDS, String(type)) ?? p.raw)(given);
}

/** Checks a role's variables against the options of its `argument_specs`. */
export function validateArguments(options: Fields): Action {
  const params = mapValues(options, (spec) => paramOf(spec));
  return defineAction({
    async run(_, { variables }) {
      const given: [string, unknown][] = [];
      for (const name of Object.keys(params))
        if (variables.has(name)) given.push([name, await variable(name, variables)]);
      const { problems } = checkOptions(params, Object.fromEntries(given));
      if (problems.length) throw new InputError(problems);
      return { msg: 'The arg spec validation passed' };
    },
  });
}
