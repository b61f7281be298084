import {
  Deferred,
  didYouMean,
  dig,
  type Fields,
  filterValues,
  InputError,
  isEmpty,
  isMap,
  type Param,
  type Problem,
  p,
  type TowerModule,
} from '../../src/kit.ts';

const help = 'A setting.';
const integer = p.integer({ help, nullable: true });

/** By the type that the server declares. A setting of any other type is text. */
const KINDS = new Map<unknown, Param>([
  ['boolean', p.boolean({ help, nullable: true })],
  ['integer', integer],
  ['field', integer],
  ['float', p.number({ help, nullable: true })],
  ['number', p.number({ help, nullable: true })],
  ['list', p.list(p.raw({ help }), { help })],
  ['nested object', p.map({ help })],
]);

export function isSecretSetting(name: string): boolean {
  return /_(PASSWORD|SECRET|PRIVATE_KEY)$/i.test(name);
}

/** Features of AWX 24.6.1 that other controllers lack or leave to the gateway, with the names of their settings. */
const FEATURES: Readonly<Record<string, RegExp>> = {
  'LDAP login': /^AUTH_LDAP_/,
  'SAML or social login': /^(SOCIAL_AUTH|SAML)_/,
  'RADIUS login': /^RADIUS_/,
  'TACACS+ login': /^TACACSPLUS_/,
  'OAuth 2 provider': /^OAUTH2_PROVIDER$/,
  'tokens for external users': /^ALLOW_OAUTH2_FOR_EXTERNAL_USERS$/,
  'password rules': /^LOCAL_PASSWORD_MIN_/,
  'preview of the new UI': /^UI_NEXT$/,
};

/** The feature that a setting belongs to, if the server has none of that feature's settings. */
function lackingFeature(name: string, stored: Fields): string | undefined {
  const lacks = (pattern: RegExp): boolean =>
    pattern.test(name) && !Object.keys(stored).some((one) => pattern.test(one));
  return Object.entries(FEATURES).find(([, pattern]) => lacks(pattern))?.[0];
}

/** These can be `null`, although their default is `{}`. */
const NULLABLE = /^SOCIAL_AUTH_SAML_\w+_ATTR$/;

/** A gateway may describe its settings only for PUT, and may call a list or a number just a `field`. */
function typeOf(name: string, actions: unknown, stored: unknown): unknown {
  const type = dig(actions, 'GET', name, 'type') ?? dig(actions, 'PUT', name, 'type') ?? 'field';
  if (type !== 'field' || stored === null || (typeof stored === 'number' && dig(actions, 'GET'))) return type;
  return Array.isArray(stored) ? 'list' : isMap(stored) ? 'nested object' : typeof stored?.valueOf();
}

/** The server takes `null` or `""` only for a setting that has it as its default, so both clear one to its empty default. */
function decode(name: string, actions: unknown, value: unknown, stored: unknown): unknown {
  const [type, initial] = [typeOf(name, actions, stored), dig(actions, 'PUT', name, 'default')];
  const clears = value === '' || (value === null && !NULLABLE.test(name));
  if (clears && initial !== undefined && isEmpty(initial)) return initial;
  if (value === null || value instanceof Deferred) return value;
  if (type === 'list' && isMap(value)) throw new InputError('must be a list, not a map.');
  return (KINDS.get(type) ?? p.string({ help })).decode(value, { path: [], problems: [], warnings: [] });
}

/**
 * Those of the given settings that would change, each in its own type.
 * The server would ignore one that is unknown or read-only, so these are refused. The settings of a feature that it
 * lacks altogether are no typos, and get a warning.
 */
export async function decodeSettings(
  module: TowerModule,
  endpoint: string,
  stored: Fields,
  given: Fields,
  pathOf: (name: string) => string[],
): Promise<Fields> {
  const differs = (name: string, value: unknown): boolean =>
    module.compare_fields(endpoint, stored, { [name]: value }).length > 0;
  const problems: Problem[] = [];
  const decoded: Fields = {};
  let actions: unknown;
  for (const [name, value] of Object.entries(given)) {
    const refuse = (why: string): unknown => problems.push({ path: pathOf(name), message: `${name} ${why}` });
    if (!Object.hasOwn(stored, name)) {
      const feature = endpoint === 'settings' && lackingFeature(name, stored);
      if (feature) module.warn_unchecked('setting', `This server has no ${feature}, so ${name} is not applied.`);
      else refuse(`is not a setting of this server.${didYouMean(name, Object.keys(stored))}`);
    } else if (differs(name, value) && !(value === null && isSecretSetting(name))) {
      // The description of the settings takes the server over a second, so it is read only when one may change.
      actions ??= dig((await module.options_endpoint(`${endpoint}/all`)).body, 'actions');
      try {
        decoded[name] = decode(name, actions, value, stored[name]);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        refuse(error.message);
      }
      const readOnly = dig(actions, 'PUT') && (!dig(actions, 'PUT', name) || dig(actions, 'PUT', name, 'read_only'));
      if (readOnly && differs(name, decoded[name])) refuse("is read-only, or is fixed in the server's own files.");
    }
  }
  if (problems.length) throw new InputError(problems);
  return filterValues(decoded, (value, name) => differs(name, value));
}
