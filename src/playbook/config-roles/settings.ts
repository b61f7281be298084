import { InputError } from '../../base/errors.ts';
import { UNKNOWN } from '../../base/unknown.ts';
import type { Runner } from '../../core/index.ts';
import { connectionOf, Reader } from '../../sync/index.ts';
import type { Variables } from '../../template/index.ts';
import type { ActionContext } from '../actions/action.ts';

/** Which collection a role belongs to: `infra.aap_configuration`, or one of those before it. */
export type Through = 'current' | 'older';

async function read<T>(variables: Variables, work: (reader: Reader) => Promise<T>): Promise<T> {
  const reader = new Reader(variables);
  const value = await work(reader);
  if (reader.problems.length) throw new InputError(reader.problems);
  return value;
}

/** A variable's value, unless it has none or only a real run would know it. */
export function optional<T>(name: string, variables: Variables, decode: (value: unknown) => T): Promise<T | undefined> {
  return read(variables, (reader) =>
    reader.setting([name], (value) => (value === UNKNOWN ? undefined : decode(value))),
  );
}

/** A run on the server that `controller_hostname` and the other variables of the connection name. */
export async function runnerOf({ run, variables }: ActionContext, through: Through): Promise<Runner> {
  return run.runner.fork({ batch: true }, await read(variables, (reader) => connectionOf(reader, through)));
}
