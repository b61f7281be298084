import {
  didYouMean,
  dig,
  type Fields,
  InputError,
  isMap,
  type Param,
  type Problem,
  p,
  type TowerModule,
  taskOf,
} from '../../src/kit.ts';

const help = 'A setting.';
const integer = p.integer({ help, nullable: true });

/** By the type that the server declares. A setting of any other type is text. */
const KINDS = new Map<unknown, Param>([
  ['boolean', p.boolean({ help, nullable: true })],
  ['integer', integer],
  ['field', integer],
  ['float', p.number({ help, nullable: true })],
  ['list', p.list(p.raw({ help }), { help })],
  ['nested object', p.map({ help })],
]);

export function isSecretSetting(name: string): boolean {
  return /_(PASSWORD|SECRET|PRIVATE_KEY)$/.test(name);
}

function decode(type: unknown, value: unknown): unknown {
  if (value === null) return null;
  if (type === 'list' && isMap(value)) throw new InputError('must be a list, not a map.');
  return (KINDS.get(type) ?? p.string({ help })).decode(value, { path: [], problems: [], warnings: [] });
}

/** The given settings in their own types. The server would ignore an unknown or read-only one, so those are refused. */
export async function decodeSettings(
  module: TowerModule,
  stored: Fields,
  given: Fields,
  pathOf: (name: string) => string[],
): Promise<Fields> {
  const task = taskOf(module);
  const differs = (name: string, value: unknown): boolean =>
    task.compare('settings', stored, { [name]: value }).fields.length > 0;
  const problems: Problem[] = [];
  const decoded: Fields = {};
  let actions: unknown;
  for (const [name, value] of Object.entries(given)) {
    const refuse = (why: string): unknown => problems.push({ path: pathOf(name), message: `${name} ${why}` });
    if (!Object.hasOwn(stored, name)) {
      refuse(`is not a setting of this server.${didYouMean(name, Object.keys(stored))}`);
    } else if (differs(name, value)) {
      // The description of the settings takes the server over a second, so it is read only when one may change.
      actions ??= dig((await task.connection.client.request('OPTIONS', 'settings/all')).body, 'actions');
      try {
        decoded[name] = decode(dig(actions, 'GET', name, 'type'), value);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        refuse(error.message);
      }
      const readOnly = dig(actions, 'PUT') && !dig(actions, 'PUT', name);
      if (readOnly && differs(name, decoded[name])) refuse("is read-only, or is fixed in the server's own files.");
    }
  }
  if (problems.length) throw new InputError(problems);
  return decoded;
}
