import { InputError, TowerError } from '../../base/errors.ts';
import { UnknownError } from '../../base/unknown.ts';
import { own } from '../../base/values.ts';
import { toText } from '../../params/index.ts';
import { FILE_LOOKUPS } from './files.ts';
import type { LookupPlugin } from './lookup.ts';
import { SURROUNDING_LOOKUPS } from './surroundings.ts';

export const unknown: LookupPlugin = () => {
  throw new UnknownError();
};

/** A file that is not there may be a secret that only the job that applies is given. */
const optionalFile =
  (plugin: LookupPlugin): LookupPlugin =>
  async (terms, options, context) => {
    try {
      return await plugin(terms, options, context);
    } catch (error) {
      if (error instanceof InputError || !(error instanceof TowerError)) throw error;
      context.variables.host.warn?.(`${error.message} Its content is not checked.`);
      throw new UnknownError();
    }
  };

/** What takes the place of a lookup while files are validated, which runs no command and writes no file. */
export const OFFLINE_LOOKUPS: Record<string, LookupPlugin> = {
  pipe: unknown,
  lines: unknown,
  password: unknown,
  file: optionalFile(FILE_LOOKUPS.file as LookupPlugin),
  unvault: optionalFile(FILE_LOOKUPS.unvault as LookupPlugin),
  env(terms, options, context) {
    const isSet = (term: unknown): boolean => Boolean(own(context.options.runner.options.env, toText(term).trim()));
    return (terms.every(isSet) ? (SURROUNDING_LOOKUPS.env as LookupPlugin) : unknown)(terms, options, context);
  },
};
