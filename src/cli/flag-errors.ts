import { InputError, type Problem } from '../base/errors.ts';
import { didYouMean } from '../base/suggest.ts';
import { REFUSE } from './respell.ts';
import { dashed, type Flag, kebab } from './spellings.ts';

/** A flag that yargs reports, as it was typed. It ends at a space, since a secret may follow inside the same quotes. */
export function typedFlag(key: string): string {
  const [flag = ''] = `--${key}`.split(/\s/);
  return key.length === 1 ? `-${key}` : flag.replace(REFUSE, '');
}

function unknownFlag(typed: string, flags: readonly Flag[]): Problem {
  const name = kebab(typed.replace(/^-+/, ''));
  const known = flags.flatMap(({ spellings, param }) =>
    param.kind === 'boolean' ? spellings.flatMap((spelling) => [spelling, `no-${spelling}`]) : spellings,
  );
  const hint = known.includes(name) ? ` Did you mean "${name}"?` : didYouMean(name, known);
  return { path: [typed], message: `unknown flag.${name.length > 1 ? hint.replace('"', '"--') : ''}` };
}

/** Rewords a message of yargs, so that it names the flag with its dashes and says how to put it right. */
export function flagError(message: string, flags: readonly Flag[]): InputError {
  const [, unknown] = /^Unknown arguments?: (.*)/s.exec(message) ?? [];
  if (unknown) return new InputError(unknown.split(', ').map((key) => unknownFlag(typedFlag(key), flags)));
  const [, bare] = /^Not enough arguments following: (.*)/.exec(message) ?? [];
  if (!bare) return new InputError(message);
  return new InputError(`${dashed(bare)}: needs a value. If that begins with a dash, write ${dashed(bare)}=VALUE.`);
}
