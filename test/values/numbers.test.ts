import { parseJson, readJson, writeJson } from '../../src/base/json.ts';
import { Numeral, toJson } from '../../src/base/values.ts';
import { readVariables } from '../../src/base/variables.ts';
import { parseData, parseYaml, toYaml } from '../../src/base/yaml.ts';
import { same } from '../../src/diff/index.ts';

test.each([
  ['[1187654321098765431,-9007199254740993,9007199254740991]'],
  ['{"a":1.0,"b":-0.0,"c":1e+16,"d":0.1}'],
  ['{"text":"say \\": 1.0, or 12345678901234567890","n":2.0}'],
  ['{"__proto__":{"n":2.0}}'],
  ['["\\\\",2.0,"\\",3.0,",4.0]'],
])('%s is written as it was read', (text) => {
  expect(writeJson(readJson(text))).toBe(text);
});

test.each([['{"a": 01234567890123456789}'], ['{1.0: 2.0}'], ['[1.0, "open]'], ['']])('%s is not JSON', (text) => {
  expect(readJson(text)).toBeUndefined();
});

test("a reply's own measurements stay plain numbers, and the user's values keep their spelling", () => {
  const row = '{"elapsed": 3.0, "summary_fields": {"last_job": {"elapsed": 0.0}}, "extra_data": {"elapsed": 3.0}}';
  const read = {
    elapsed: 3,
    summary_fields: { last_job: { elapsed: 0 } },
    extra_data: { elapsed: new Numeral('3.0') },
  };
  expect(parseJson(row)).toEqual(read);
  expect(parseJson(`{"results": [${row}]}`)).toEqual({ results: [read] });
});

test.each([
  [
    '{"gain": 2.0, "step": 5e-05, "big": 1E16, "far": Infinity}',
    '{"gain": 2.0, "step": 0.00005, "big": 1e+16, "far": Infinity}',
  ],
  ['{gain: 2.0, step: 5e-05, small: 5.0e-05}', '{"gain": 2.0, "step": "5e-05", "small": 0.00005}'],
  ['1.0: a\n12345678901234567890: b\n2040-01-02: c', '{"1.0": "a", "12345678901234567890": "b", "2040-01-02": "c"}'],
  ['a: |\n  one\nb: |\n  two # three', '{"a": "one\\n", "b": "two # three"}'],
  ['a: |\n  one\nb: two', '{"a": "one\\n", "b": "two"}'],
  ['---', '{}'],
])('the variables %j mean %s', (text, meaning) => {
  expect(toJson(readVariables(text))).toBe(meaning);
});

test.each([
  [
    '{"step": 5e-05, "far": [1E3, -2.5e3], "quoted": "5e-05"}',
    '{"step": 0.00005, "far": [1000.0, -2500.0], "quoted": "5e-05"}',
  ],
  ['{"n": 1e3, "int": 7, "dot": 1.5}', '{"n": 1000.0, "int": 7, "dot": 1.5}'],
  ['{step: 5e-05}', '{"step": "5e-05"}'],
])('in a flag or a file, %s means %s', (text, meaning) => {
  expect(toJson(parseData(text))).toBe(meaning);
  expect(toJson(parseYaml(text, 'vars.json', { vault: undefined }))).toBe(meaning);
});

test('a float stays a float in YAML', () => {
  const text = toYaml(readJson('[1.0, 5e-05, 1e-07, 1e16, 1e30]'));
  expect(text).toBe('- 1.0\n- 0.00005\n- 1.0e-7\n- 1.0e+16\n- 1.0e+30\n');
  expect(toJson(parseData(text))).toBe('[1.0, 0.00005, 1e-7, 1e+16, 1e+30]');
});

test.each([
  ['[1.0]', '[1]', false],
  ['[1.0]', '[1.00]', true],
  ['[9007199254740993]', '[9007199254740992]', false],
  ['[1e16]', '[10000000000000000]', true],
  ['[NaN]', '[NaN]', true],
  ['{"a": null}', '{"a": ""}', false],
  ['{"a": []}', '{"a": {}}', false],
  ['{"a": null}', '{}', false],
])('%s and %s are the same: %s', (a, b, expected) => {
  expect(same(readJson(a), readJson(b))).toBe(expected);
});
