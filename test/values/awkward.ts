import fc from 'fast-check';
import { readJson } from '../../src/base/json.ts';
import type { Param } from '../../src/params/index.ts';

/** Texts that YAML, Jinja, JSON, a URL or the server's trimming could take for something else. */
const TEXTS = [
  ...[
    '',
    ' ',
    ' padded ',
    'null',
    '~',
    'no',
    'True',
    'None',
    'omit',
    'all',
    '0',
    '0123',
    '0x1F',
    '1_000',
    '1:30',
    '1.0',
  ],
  ...['5e-05', '1e3', '.inf', '12345678901234567890', '2040-01-02', '<<', '=', '[]', '{}', '[a, b]', '{"a": 1}', 'a=1'],
  ...['{{ x }}', '{{', '{% raw %}', '{# x #}', '{  { x }}', '$&', '!env X', '*a', '&a', '- a', 'a: b', 'a #b'],
  ...[
    '---',
    'a,b',
    'a++b',
    '[+]',
    'a/b?c&d',
    '%41',
    "it's",
    '"',
    '\\',
    '\\n',
    'one\ntwo',
    'one\r\ntwo',
    'end\n',
    '\ta\tb',
  ],
  ...['Größe', '😀', 'a\u2028b', '\u00a0a', '\ufeffa', 'a\u0085', 'a\u001f', '\u001b[31m', 'a\u007f', '\u202ea'],
  ...['__proto__', 'constructor', 'toString', 'id', 'name', 'related', 'x'.repeat(300)],
];

const NUMBERS = readJson(
  '[0, -1, 1.0, -0.0, 0.1, 5e-05, 1e-07, 1e16, 1e22, 1.5e300, 9007199254740993, -1187654321098765431, 123456789012345678901234567890]',
) as unknown[];

export const text = fc.constantFrom(...TEXTS);
export const number = fc.constantFrom(...NUMBERS);

/** `fc.dictionary` would not make `__proto__` a key. */
export const mapOf = (member: fc.Arbitrary<unknown>, maxLength = 8) =>
  fc.array(fc.tuple(text, member), { maxLength }).map(Object.fromEntries);

const leaf = fc.oneof(text, number, fc.constantFrom(null, true, false, [], {}, { id: 1, name: 'a', type: 'user' }));
const EVERYTHING = { ...Object.fromEntries(TEXTS.map((one) => [one, one])), NUMBERS };
export const map = fc.oneof(
  { arbitrary: mapOf(fc.oneof(leaf, fc.array(leaf, { maxLength: 3 }), mapOf(leaf, 3))), weight: 3 },
  { arbitrary: fc.constant(EVERYTHING), weight: 1 },
);

const BY_KIND: Partial<Record<Param['kind'], fc.Arbitrary<unknown>>> = {
  string: text,
  integer: fc.constantFrom(0, 1, -1, 99, 2 ** 31 - 1),
  boolean: fc.boolean(),
  list: fc.array(text, { maxLength: 2 }),
  map,
};

/** Values for an option, by its declaration. The server may refuse some of them. */
export function awkwardFor({ kind, choices, nullable }: Param): fc.Arbitrary<unknown> {
  const values = choices ? fc.constantFrom(...choices) : BY_KIND[kind];
  if (!values) throw new Error(`There are no awkward values of the kind ${kind}.`);
  const empty = fc.constantFrom(null, ...(kind === 'string' ? [''] : []));
  return fc.oneof({ arbitrary: values, weight: nullable ? 1 : 6 }, { arbitrary: empty, weight: 1 });
}
