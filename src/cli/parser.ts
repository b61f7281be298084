import yargs, { type Argv, type ParserConfigurationOptions } from 'yargs';
import { flagError } from './flag-errors.ts';
import type { Flag } from './spellings.ts';

/** Names and values stay as they were typed, because each flag's declared type decodes its value later. */
const CONFIGURATION: Partial<ParserConfigurationOptions> = {
  'boolean-negation': false,
  'camel-case-expansion': false,
  'dot-notation': false,
  'nargs-eats-options': true,
  'parse-numbers': false,
  'parse-positional-numbers': false,
  'populate--': true,
  'strip-aliased': true,
};

/** A yargs instance that does not print, end the process or depend on the locale. */
export function createParser(configuration: Partial<ParserConfigurationOptions> = {}): Argv {
  return (
    yargs([])
      .scriptName('towerkit')
      .parserConfiguration({ ...CONFIGURATION, ...configuration })
      .detectLocale(false)
      // With its own help option, yargs would take the name in `get team help` for a request for help.
      .help(false)
      .version(false)
      .fail(false)
  );
}

/**
 * A yargs instance that refuses a line which does not fit these flags. Each flag takes one value, since `respell` gives
 * a switch its own.
 */
export function flagParser(flags: readonly Flag[], configuration: Partial<ParserConfigurationOptions> = {}): Argv {
  const parser = createParser(configuration);
  for (const { spellings } of flags) parser.option(spellings[0] ?? '', { alias: spellings.slice(1), nargs: 1 });
  return parser.strictOptions().fail((message) => {
    throw flagError(message, flags);
  });
}
