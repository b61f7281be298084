import { type Fields, mapValues } from '../base/values.ts';
import { fail, UndefinedError } from './errors.ts';
import { isCatchable, Lazy } from './lazy.ts';
import { join } from './limits.ts';
import { toPlain } from './python/plain.ts';
import { choice } from './python/signature.ts';
import { asText, isTruthy, OMIT, Undefined } from './python/values.ts';
import type { Context } from './variables.ts';

const STEPS_PER_LOOKUP = 200;
/** Stands in for `default=undef()`, since only data is handed to a lookup. */
const NO_DEFAULT = OMIT.replace('omit', 'none');

async function runLookup(args: unknown[], named: Fields, context: Context): Promise<unknown> {
  const { wantlist, errors = 'strict', allow_unsafe, ...options } = named;
  const { meter, read } = context.run;
  if (isTruthy(allow_unsafe)) fail('allow_unsafe is not supported: what a lookup gives is never expanded.');
  if (!args.length) fail('a lookup needs a name.');
  const onError = choice(errors, 'errors', ['strict', 'warn', 'ignore']);
  const plainOption = (value: unknown, key: string): unknown =>
    key === 'default' && value instanceof Undefined ? NO_DEFAULT : toPlain(value);
  meter.spend(STEPS_PER_LOOKUP);
  read.data = true;
  let found: unknown[] | string;
  try {
    const name = asText(args[0]);
    const lookup = context.host.lookup ?? fail(`the lookup "${name}" cannot be used here.`);
    const [terms, plainOptions] = meter.run(
      () => [toPlain(args.slice(1)) as unknown[], mapValues(options, plainOption)] as const,
    );
    found = (await new Lazy(
      await lookup(name, terms, plainOptions, context),
      false,
      context,
      name,
    ).force()) as typeof found;
  } catch (error) {
    if (error instanceof UndefinedError) return new Undefined(() => error.reason, error.location);
    if (onError === 'strict' || !isCatchable(error)) throw error;
    if (onError === 'warn') context.host.warn?.(`The lookup "${args[0]}" failed, which is ignored: ${error.message}`);
    return isTruthy(wantlist) ? [] : null;
  }
  if (found.includes(NO_DEFAULT)) return options.default;
  if (typeof found === 'string') return meter.run(() => asText(found));
  meter.spend(found.length);
  if (isTruthy(wantlist) || !found.length) return found;
  if (found.every((item) => typeof item === 'string')) return meter.run(() => join(found, ','));
  return found.length === 1 ? found[0] : found;
}

const query: typeof runLookup = (args, named, context) => runLookup(args, { ...named, wantlist: true }, context);

export const LOOKUPS: Record<string, typeof runLookup> = { lookup: runLookup, query, q: query };
