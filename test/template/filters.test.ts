import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { parseData } from '../../src/base/yaml.ts';
import { evaluate, expand } from '../../src/template/index.ts';
import { scope } from './scope.ts';

const hosts = [
  { name: 'b', zone: 'EU', tags: ['x'] },
  { name: 'a', zone: 'us', tags: [] },
  { name: 'C', zone: 'eu', tags: ['x', 'y'] },
];
const variables = scope({ hosts, day: "{{ '2024-03-02 12:00:00' | to_datetime }}" });
const text = (expression) => expand(`{{ (${expression}) | string }}`, variables);

// The expected values are ansible-core's.
test.each([
  ["[2.675 | round(2), 0.125 | round(2), 1250 | round(-2), 5 | round(0, 'ceil')]", '[2.67, 0.12, 1200, 5.0]'],
  [
    "['1e3' | int, '0x1f' | int(0, 16), '99999999999999999999' | int, 'nan' | int(7), 'inf' | float]",
    '[1000, 31, 99999999999999999999, 7, inf]',
  ],
  [
    "[1500000 | filesizeformat, 2048 | human_readable(true), '1.5G' | human_to_bytes, 8 | log(2)]",
    "['1.5 MB', '2.00 Kb', 1610612736, 3.0]",
  ],
  [
    "[[1, 2, 3, 4] | slice(3, 0) | list, [1, 2, 3] | combinations(2) | map('join') | list]",
    "[[[1, 2], [3, 0], [4, 0]], ['12', '13', '23']]",
  ],
  [
    "[[1, 2] | permutations | map('join') | list, [1, 2] | zip_longest([3], fillvalue=0) | map('sum') | list]",
    "[['12', '21'], [4, 2]]",
  ],
  ["hosts | groupby('zone') | map(attribute='list') | map('length') | list", '[2, 1]'],
  ["[hosts | rekey_on_member('name') | list, (hosts | max(attribute='name')).name]", "[['b', 'a', 'C'], 'C']"],
  ["hosts | selectattr('tags', 'contains', 'x') | subelements('tags') | map('last') | list", "['x', 'x', 'y']"],
  [
    "{'a': {'b': [1, 2]}} | combine({'a': {'b': [2, 3]}}, recursive=true, list_merge='prepend_rp')",
    "{'a': {'b': [2, 3, 1]}}",
  ],
  [
    "[100 | random(seed='host1'), 100 | random(10, 5, seed=42), range(6) | shuffle(seed='abc')]",
    '[62, 25, [5, 0, 1, 2, 3, 4]]',
  ],
  [
    "'pw' | password_hash('sha256', 'salt', rounds=1000)",
    '$5$rounds=1000$salt$gdEupGonUIiJCMc1vfHpiFjFhRA3Jf3USQ7IYKjZitD',
  ],
  ["'pw' | password_hash('md5', 'salt')", '$1$salt$IXp9zPHZ94CMcVBXaZFPN/'],
  ["('pw' | password_hash('sha512', 'salt', rounds=5000))[:50]", '$6$salt$AkOOBO38SQQ8T8Q46KuCONe.8zg41nvCDKDq7pVQd2'],
  [
    "['a' | vault('pw') | unvault('pw'), 'a' | b64encode(encoding='utf-16-le'), ('a' | hash('sha3_256'))[:8]]",
    "['a', 'YQA=', '80084bf2']",
  ],
  ["'a-long-hyphenated word' | wordwrap(8)", 'a-long-h\nyphenate\nd word'],
  ["['a b c d e f g h' | truncate(8), 'a' | comment('cblock')]", "['a b...', '/*\\n *\\n * a\\n *\\n */']"],
  [
    "['aé_1 b' | regex_findall('\\w+'), 'a-b_c' | regex_replace('[\\W_]', '.'), 'é a' | regex_replace('\\ba', 'x')]",
    "[['aé_1', 'b'], 'a.b.c', 'é x']",
  ],
  [
    "['aaa' | regex_search('a{,2}'), 'ab' | regex_search('(?x) a b # c'), 'a{b]' | regex_replace('{b]', '')]",
    "['aa', 'ab', 'a']",
  ],
  ['\'[1.0, 12345678901234567890, "1.0"]\' | from_json', "[1.0, 12345678901234567890, '1.0']"],
  ["['é<' | to_json, 1.0 | to_json] ~ ('é<' | tojson)", '[\'"\\\\u00e9<"\', \'1.0\']"\\u00e9\\u003c"'],
  ['hosts[1:] | to_yaml', '- name: a\n  tags: []\n  zone: us\n- name: C\n  tags: [x, y]\n  zone: eu\n'],
  [
    "{'a': ['x:y', 'no', '1.0', ''], 'b': [{'c': 1}]} | to_nice_yaml",
    "a:\n- x:y\n- 'no'\n- '1.0'\n- ''\nb:\n-   c: 1\n",
  ],
  ["['a/b/../c/' | normpath, '/a/b' | relpath('/a/c'), ['/a/b/c', '/a/b/d'] | commonpath]", "['a/c', '../b', '/a/b']"],
  ["'a+b%20%C3%a9%2B%zz%ff%' | urldecode", 'a b é+%zz\ufffd%'],
  [
    "['http://u:p@[::1]:80/a' | urlsplit('hostname'), [['a', 'b c']] | urlencode, 'a' is url]",
    "['::1', 'a=b+c', False]",
  ],
  ["'%a %-d %b, week %V of %G, %I%p' | strftime(1704067200, utc=true)", 'Mon 1 Jan, week 01 of 2024, 12AM'],
  ["('2 March 24 1:02 pm +0200' | to_datetime('%d %B %y %I:%M %p %z')).isoformat()", '2024-03-02T13:02:00+02:00'],
  ["('2024-03-02' | to_datetime('%Y-%m-%d')) - ('2024-03-05 00:00:01' | to_datetime)", '-4 days, 23:59:59'],
  [
    "['1.0.0-2' is version('1.0.0-a', '<', version_type='semver'), '1.0a1' is version('1.0', '<', strict=true)]",
    '[True, True]',
  ],
  ["['1.0.dev1' is version('1.0a1', '<', version_type='pep440'), '1.0a1' is version('1.0', '<')]", '[True, False]'],
])('%s', async (expression, expected) => {
  expect(await text(expression)).toBe(expected);
});

test.each([
  ['hosts | json_query(\'[?zone==`"us"`].name\')', "['a']"],
  ["hosts | community.general.json_query('[0].[constructor, __proto__, toString]')", '[None, None, None]'],
  ["missing | upper | default('x')", 'x'],
  ["[missing is string, 'upper' is filter, [1, 0] is any, {'finished': 0} is finished]", '[False, True, True, False]'],
  ["{'a': omit, 'b': [omit]} | to_json", '{"b": []}'],
  ['[day.year, day | type_debug]', "[2024, 'datetime']"],
])('%s', async (expression, expected) => {
  expect(await text(expression)).toBe(expected);
});

test.each([
  ["'a' | regex_search('(')", 'filter "regex_search": the regular expression is not valid'],
  ["'a' | regex_search('a++')", 'a possessive quantifier is not supported'],
  ["hosts | sort(atribute='name')", 'unknown argument "atribute". Did you mean "attribute"?'],
  ["hosts | map(attribute='port') | list", 'an item has no "port"'],
  ["'a' | password_hash('bcrypt')", 'must be one of md5, sha256, sha512'],
  ["'a' + 1", '"+" cannot be applied to str and int'],
  ["'2024-02-30 00:00:00' | to_datetime", 'no such date'],
])('%s fails clearly', async (expression, message) => {
  await expect(text(expression)).rejects.toThrow(message);
});

test('path filters and tests look at real files', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'towerkit-'));
  for (const name of ['a.yml', '.b.yml', 'c.txt']) writeFileSync(join(folder, name), '');
  symlinkSync('a.yml', join(folder, 'link'));
  const expression = `[(d ~ '/*.y[mn]?') | fileglob | map('basename'), (d ~ '/link') | realpath | basename,
    d is directory, d is file, (d ~ '/link') is link, (d ~ '/link') is same_file(d ~ '/a.yml'), (d ~ '/no') is exists]`;
  const result = await evaluate(expression, scope({ d: folder }));
  rmSync(folder, { recursive: true });
  expect(result).toEqual([['a.yml'], 'a.yml', true, false, true, true, false]);
});

test.each(['to_yaml', 'to_nice_yaml(width=20)', "to_nice_yaml(default_style='|')", 'to_json', 'to_nice_json'])(
  'what %s writes reads back as the same value',
  async (filter) => {
    const word = fc.string({ unit: fc.constantFrom(...'ab  \n\t\'":#-,[1.é😀', 'yes', 'null'), maxLength: 30 });
    const { data } = fc.letrec((tie) => ({
      data: fc.oneof(
        { maxDepth: 3 },
        fc.oneof(word, fc.integer(), fc.boolean()),
        fc.array(tie('data')),
        fc.dictionary(word, tie('data')),
      ),
    }));
    const property = fc.asyncProperty(data, async (value) => {
      expect(parseData(await evaluate(`[value] | ${filter}`, scope({}, { value })))).toEqual([value]);
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  },
);
