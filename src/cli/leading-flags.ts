import { InputError } from '../base/errors.ts';
import { p } from '../params/index.ts';
import { typedFlag } from './flag-errors.ts';
import { inputFlags, serverFlags, taskFlags, variableFlags } from './flags.ts';
import { flagParser } from './parser.ts';
import { respell } from './respell.ts';
import { findFlag, flagsOf } from './spellings.ts';

/** The flags that may stand before the command's name. */
const LEADING = flagsOf({
  flags: {
    ...serverFlags,
    ...taskFlags,
    ...inputFlags,
    ...variableFlags,
    help: p.boolean({ aliases: ['h'], help: '' }),
    version: p.boolean({ help: '' }),
  },
});

/**
 * Moves the flags that stand before the command's name to just after it, under their full names. The `user` module
 * would otherwise take the login's `--password` for its own.
 */
export function commandFirst(argv: readonly string[]): [name: string | undefined, args: string[]] {
  const line = respell(argv, LEADING);
  const parser = flagParser(LEADING, { 'halt-at-non-option': true, 'boolean-negation': true }).strictOptions(false);
  const { _, $0, '--': unread = [], ...given } = parser.parseSync(line);
  const leading = Object.entries(given).flatMap(([key, values]) =>
    [values].flat().map((value) => {
      // Only the command knows whether it has this switch.
      if (value === false) return `--no-${key}`;
      const flag = typedFlag(key);
      if (!findFlag(LEADING, key))
        throw new InputError(`${flag}: give the command first, as in: towerkit COMMAND ${flag}`);
      return key === 'help' || key === 'version' ? flag : `${flag}=${value}`;
    }),
  );
  const [name, ...rest] = argv.slice(line.length - (unread as string[]).length);
  return name === 'help' ? [rest[0], ['--help', ...leading, ...rest.slice(1)]] : [name, [...leading, ...rest]];
}
