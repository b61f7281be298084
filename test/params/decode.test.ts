import { env } from '../../src/base/references.ts';
import { Numeral } from '../../src/base/values.ts';
import { checkOptions, decodeOptions, LATER, mentionsOf, p } from '../../src/params/index.ts';

const help = 'Help.';
const params = {
  text: p.string({ help, aliases: ['words'] }),
  password: p.string({ help, secret: true }),
  count: p.integer({ help }),
  limit: p.integer({ help, nullable: true }),
  flag: p.boolean({ help }),
  level: p.choice([0, 1, 2], { help }),
  colour: p.choice(['red', 'green'], { help }),
  names: p.strings({ help }),
  map: p.map({ help }),
  owner: p.ref('users', { help }),
  parts: p.list(
    p.object({ id: p.string({ help, required: true }), uses: p.refs('teams', { help }) }, { help, lenient: true }),
    { help },
  ),
};

test.each([
  ['text', 'true', 'true'],
  ['text', '0123', '0123'],
  ['text', '{"a": 1}', '{"a": 1}'],
  ['text', new Numeral('1.0'), '1.0'],
  ['text', null, ''],
  ['password', '', undefined],
  ['count', '0', 0],
  ['count', null, undefined],
  ['limit', '', null],
  ['flag', 'No', false],
  ['level', '0', 0],
  ['names', 'a, b', ['a', 'b']],
  ['names', '["a,b", 5]', ['a,b', '5']],
  ['names', '[Prod] Deploy key', ['[Prod] Deploy key']],
  ['names', '[a][b] c, {d} e [f]', ['[a][b] c', '{d} e [f]']],
  ['names', '[a] # one', ['a']],
  ['names', '- a\n- b', ['a', 'b']],
  ['names', '', []],
  ['map', '{"a": [1]}', { a: [1] }],
  ['map', 'a: yes\nb: x=y', { a: true, b: 'x=y' }],
  ['map', 'a=1 b="two words"', { a: '1', b: 'two words' }],
  ['map', null, {}],
  ['owner', ' 12 ', '12'],
  ['owner', 12, 12],
  ['owner', '', null],
])('%s decodes %j by its declared kind', (name, given, expected) => {
  expect(decodeOptions(params, { [name]: given })[name]).toEqual(expected);
});

test('every mistake is reported at once, with its path', () => {
  const given = {
    txet: 'a',
    count: '1.5',
    colour: 'gren',
    flag: 'maybe',
    map: '[1]',
    parts: [{ id: 'a' }, {}],
    owner: {},
  };
  expect(() => decodeOptions(params, given)).toThrow(
    [
      'txet: unknown option. Did you mean "text"?',
      'count: must be a whole number, not "1.5".',
      'colour: must be one of red, green, not "gren". Did you mean "green"?',
      'flag: must be true or false, not "maybe".',
      'map: must be a map, or a map as JSON or YAML text.',
      'parts[1].id: is required.',
      'owner: must be a name, an id, or a map with a name or an id.',
    ].join('\n'),
  );
});

test('an option and its alias may not disagree', () => {
  expect(decodeOptions(params, { text: 'a', words: 'a' })).toEqual({ text: 'a' });
  expect(() => decodeOptions(params, { text: 'a', words: 'b' })).toThrow('words: is the same option as text');
});

test('an unknown key in a lenient object is a warning', () => {
  const { problems, warnings } = checkOptions(params, { parts: [{ id: 'a', use: [] }] });
  expect([problems, warnings]).toEqual([
    [],
    [{ path: ['parts', 0, 'use'], message: 'unknown option. Did you mean "uses"?' }],
  ]);
});

test('values that are known only later pass the check', () => {
  expect(checkOptions(params, { count: LATER, parts: [{ id: env('ID') }] }).problems).toEqual([]);
});

test('rules tie options together', () => {
  const rules = { exclusive: [['text', 'count']], needs: [{ oneOf: ['text', 'flag'] }] };
  expect(() => decodeOptions(params, { text: 'a', count: 0 }, rules)).toThrow('text: cannot be combined with count.');
  expect(() => decodeOptions(params, {}, rules)).toThrow('one of text, flag is required.');
});

test('references are found at any depth', () => {
  expect(mentionsOf(params, decodeOptions(params, { owner: 'ann', parts: [{ id: 'a', uses: ['ops'] }] }))).toEqual([
    { path: ['owner'], endpoint: 'users', ref: 'ann' },
    { path: ['parts', 0, 'uses', 0], endpoint: 'teams', ref: 'ops' },
  ]);
});
