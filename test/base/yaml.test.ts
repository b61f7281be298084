import { InputError } from '../../src/base/errors.ts';
import { env, Reference } from '../../src/base/references.ts';
import { Secrets } from '../../src/base/secrets.ts';
import { Numeral, Timestamp, toJson } from '../../src/base/values.ts';
import { Vault } from '../../src/base/vault.ts';
import { locate, parseData, parseYaml, toYaml, Unsafe } from '../../src/base/yaml.ts';

const read = (text: string, more = {}) => parseYaml(text, 'f.yml', { vault: new Vault([], new Secrets()), ...more });

test.each([
  ['yes', true],
  ['Off', false],
  ['y', 'y'],
  ['0644', 420],
  ['0o17', '0o17'],
  ['089', '089'],
  ['1_000', 1000],
  ['-0x1F', -31],
  ['1:30', 90],
  ['1e3', '1e3'],
  ['1.5e+2', new Numeral('150.0')],
  ['1.25', 1.25],
  ['12345678901234567890', new Numeral('12345678901234567890')],
  ['2030-01-02', new Timestamp('2030-01-02')],
  ['~', null],
])('%s is read as Ansible reads it', (text, value) => {
  expect(parseData(`key: ${text}`)).toEqual({ key: value });
});

test('numbers that JavaScript would misspell keep their spelling in JSON and YAML', () => {
  const value = parseData('{version: 1.0, account: 12345678901234567890}');
  expect(toJson(value)).toBe('{"version": 1.0, "account": 12345678901234567890}');
  expect(toYaml(value)).toBe('version: 1.0\naccount: 12345678901234567890\n');
});

test('written YAML reads back as the same value', () => {
  const value = {
    texts: ['yes', '0644', '1:30', '1.0', '', 'null', '2030-01-02', 'a: b', '<<', 'two\nlines\n'],
    small: 1e-7,
    braces: new Unsafe('{{ kept }}'),
    lines: new Unsafe('{{ a }}\nb\n'),
    secret: env('TOKEN'),
  };
  expect(read(toYaml(value))).toEqual(value);
});

test('keys and list members know their lines', () => {
  const value = read('# note\n\n- name: a\n  # note\n  options:\n    one: 1\n    two: [x,\n      y]\n- plain\n');
  const line = (...path) => locate(value, ...path)?.line;
  expect([line(0), line(0, 'options'), line(0, 'options', 'two'), line(0, 'options', 'two', 1), line(1)]).toEqual([
    3, 5, 7, 8, 9,
  ]);
  expect(line(0, 'options', 'absent')).toBe(6);
});

test('a repeated key wins, with a warning', () => {
  const warnings = [];
  expect(read('a: 1\nb: 2\na: 3\n', { warn: (text) => warnings.push(text) })).toEqual({ a: 3, b: 2 });
  expect(warnings).toEqual(['f.yml:3: "a" is given twice; the last one counts.']);
});

test('tags make references, and only in files that the user wrote', () => {
  expect(read('!lookup [teams, {name: !env TEAM}, id]')).toEqual(
    new Reference('lookup', ['teams', { name: env('TEAM') }, 'id']),
  );
  expect(read('!store a/b', { resolvers: ['store'] })).toEqual(new Reference('store', ['a/b']));
  expect(() => read('a: 1\nb: !evn X')).toThrow('f.yml:2: unknown YAML tag !evn. Did you mean "!env"?');
  expect(() => parseData('a: !env HOME')).toThrow('!env cannot be used here');
});

test('a syntax error gives the line and does not quote the file', () => {
  expect(() => read('a:\n\tpassword: hunter2\n')).toThrow(/^f\.yml:2: (?!.*hunter2).*tabs/s);
});

test('__proto__ is just a key', () => {
  expect(Object.keys(parseData('__proto__: {polluted: 1}'))).toEqual(['__proto__']);
});

test('runaway aliases and nesting are refused', () => {
  const levels = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &k${n + 1} [${`*k${n},`.repeat(9)}]`);
  expect(() => read(['k0: &k0 x', ...levels].join('\n'))).toThrow('aliases');
  expect(() => read('&a [*a]')).toThrow('aliases');
  expect(() => read('['.repeat(5000))).toThrow(InputError);
});

test.each([
  ['password: !Sekrit99', 'begins with !, * or & needs quotes'],
  ['api_token: *Sekrit99', 'begins with !, * or & needs quotes'],
  ['password: Sekrit99: b', 'may need quotes'],
  ['msg: {{ Sekrit99 }}/a', 'must be in quotes'],
])('%s is told to use quotes, and is not repeated', (text, hint) => {
  expect(() => read(text)).toThrow(hint);
  expect(() => read(text)).not.toThrow('Sekrit99');
});

test('a file with too many values is refused before it is all in memory', () => {
  expect(() => read(`[${'[],'.repeat(700_000)}`)).toThrow('f.yml: holds more than the limit');
});
