import { InputError } from '../../base/errors.ts';
import type { Fields } from '../../base/values.ts';
import { type Args, decodeOptions, type Params } from '../../params/index.ts';
import type { Variables } from '../../template/index.ts';
import type { Scope } from '../model.ts';
import type { PlaybookOptions } from '../options.ts';

/** The task that a lookup serves. */
export interface Caller {
  options: PlaybookOptions;
  scope: Scope;
  /** What the task's `environment` adds. */
  environment(variables: Variables): Promise<Record<string, string>>;
}

export interface LookupContext extends Caller {
  variables: Variables;
}

type Found = unknown[] | string;

/** Terms and options arrive expanded. The result is data, and a bare string stays one even through `query()`. */
export type LookupPlugin = (terms: unknown[], options: Fields, context: LookupContext) => Found | Promise<Found>;

export function defineLookup<P extends Params>(
  params: P,
  run: (terms: unknown[], options: Args<P>, context: LookupContext) => Found | Promise<Found>,
): LookupPlugin {
  return (terms, options, context) => run(terms, decodeOptions(params, options), context);
}

export function refuse(message: string): never {
  throw new InputError(message);
}
