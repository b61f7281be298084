import { type Fields, mapValues } from '../base/values.ts';
import type { Modules, Runner } from '../core/index.ts';
import { getRows } from './get.ts';
import { pullOn } from './pull.ts';
import { QUESTIONS } from './questions.ts';
import type { Endpoints, Row } from './types/rows.ts';

/**
 * The connection's methods that came after release 0.2.0. Each gives way to a user's module of its name, so adding one
 * here breaks no program. A function takes the connection's runner, and then the arguments of the method.
 */
const EXTRAS = {
  get: getRows,
  pull: pullOn,
  ...QUESTIONS,
};

type MethodsOf<Functions> = {
  [Name in keyof Functions]: Functions[Name] extends (runner: Runner, ...args: infer Args) => infer Returned
    ? (...args: Args) => Returned
    : never;
};

/** Only `get` has a type of its own, since its rows depend on the user's modules. */
export interface Extras<Own extends Modules> extends MethodsOf<Omit<typeof EXTRAS, 'get'>> {
  /** Every object of an endpoint, such as `hosts`, that matches the server's filters. A parent may be named. */
  get<Endpoint extends Endpoints<Own> | (string & Record<never, never>)>(
    endpoint: Endpoint,
    filter?: Fields,
  ): Promise<Row<Endpoint, Own>[]>;
}

/** Those methods, for one connection. */
export function extrasOn(runner: Runner, check: boolean | undefined): Fields {
  // A connection in check mode edits no file either.
  const pull: typeof pullOn = (_, source, options) =>
    pullOn(runner, source, { ...options, check: options?.check ?? check });
  return mapValues<(runner: Runner, ...args: never[]) => unknown, unknown>({ ...EXTRAS, pull }, (method) =>
    method.bind(null, runner),
  );
}
