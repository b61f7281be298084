import { Numeral } from '../../src/base/values.ts';
import { evaluate, expand, renderText } from '../../src/template/index.ts';
import { scope } from './scope.ts';

const variables = scope({ sizes: [3, 1, 2], team: { name: 'Ops', items: 'kept' }, blank: null });

describe('expressions follow Python', () => {
  test.each([
    [
      '[2 ** 70, -7 // 2, -7.5 % 2, 2 ** -1, 4 / 2, 1e16, true + 1]',
      '[1180591620717411303424, -4, 0.5, 0.5, 2.0, 1e+16, 2]',
    ],
    ["[1 == 1.0, [1] < [1, 0], 'a' not in 'abc', 0 or 'x', [] and 1]", "[True, True, False, 'x', []]"],
    ["[sizes[::-1], sizes[-9:2], 'a😀b'[1], 'abcdef'[1:5:2]]", "[[2, 1, 3], [3, 1], '😀', 'bd']"],
    ["'%5.1f|%-4s|%#x|%+d|%.0f|%g' % (2.25, 'a', 255, 3, 2.5, 1e-5)", '  2.2|a   |0xff|+3|2|1e-05'],
    ["'%s' % sizes", '[3, 1, 2]'],
    [
      "'{:,}|{:^5}|{:08,.1f}|{0[name]!r}'.replace('0[', 't[').format(1234567, 'a', 1234.56, t=team)",
      "1,234,567|  a  |01,234.6|'Ops'",
    ],
    [
      "[' a b  c '.split(none, 1), 'a,b,c'.rsplit(',', 1), 'a=b'.partition('=')]",
      "[['a', 'b  c '], ['a,b', 'c'], ['a', '=', 'b']]",
    ],
    [
      "['-5'.zfill(4), 'aB'.swapcase(), 'ab'.center(5, '*'), 'abc'.replace('', '-', 2)]",
      "['-005', 'Ab', '**ab*', '-a-bc']",
    ],
    ["[team.items, team.items() | length, team.get('x', 1)]", "['kept', 2, 1]"],
    ["dict([['a', 1]], b=2, **{'c': 3})", "{'a': 1, 'b': 2, 'c': 3}"],
    ["('a' if false) ~ (('a' if false) | default('b'))", 'b'],
    ["[namespace is defined, query | default('q')]", "[False, 'q']"],
  ])('%s', async (expression, text) => {
    expect(await expand(`={{ ${expression} }}`, variables)).toBe(`=${text}`);
  });

  test('whole floats and long integers keep their spelling', async () => {
    expect(await evaluate('[6 / 2, 2 ** 64]', variables)).toEqual([
      new Numeral('3.0'),
      new Numeral('18446744073709551616'),
    ]);
  });

  test('a backslash is literal between braces, and an escape elsewhere', async () => {
    expect(await expand("{{ 'a\\n' }}", variables)).toBe('a\\n');
    expect(await evaluate("'a\\n\\d\\u00e9'", variables)).toBe('a\n\\dé');
    expect(await renderText("{{ 'a\\tb' }}", variables)).toBe('a\tb');
  });
});

describe('statements', () => {
  test.each([
    ['{% set n = namespace(sum=0) %}{% for s in sizes %}{% set n.sum = n.sum + s %}{% endfor %}{{ n.sum }}', 6],
    [
      '{% for s in sizes if s > 1 %}{{ loop.revindex }}/{{ loop.length }}:{{ loop.nextitem | d(0) }} {% endfor %}',
      '2/2:2 1/2:0 ',
    ],
    ['{% for s in [] %}a{% else %}none{% endfor %}', 'none'],
    ['{% for s in [1, [2, [3]]] recursive %}{{ loop(s) if s is iterable else s ~ loop.depth }}{% endfor %}', '112233'],
    ['{% for (a, b), c in [[[1, 2], 3]] %}{{ a + b + c }}{% endfor %}', 6],
    ['{% filter upper | replace("O", "0") %}to {{ team.name }}{% endfilter %}', 'T0 0PS'],
    ['{% set text | trim %} a {% endset %}{% with b = 2 %}{{ text }}{{ b }}{% endwith %}{{ b is defined }}', 'a2False'],
    ['{% macro m(a) %}<{{ caller(a) }}>{% endmacro %}{% call(x) m(1) %}x={{ x }}{% endcall %}', '<x=1>'],
    ['{% macro m() %}{{ sizes }}{% endmacro %}{{ m() | max }}', 3],
    [
      '{% set c = cycler(1, 2) %}{% set j = joiner() %}{% for s in sizes %}{{ j() }}{{ c.next() }}{% endfor %}',
      '1, 2, 1',
    ],
    [
      "{% set d = {'a': 1} %}{{ d.update(b=2) }}{{ d.setdefault('c', []).append(d.pop('a')) }}{{ d }}",
      { b: 2, c: [1] },
    ],
    ['{{ sizes }}\n', [3, 1, 2]],
    ['{{ team.name }}\r\n', 'Ops\n'],
    ['{% if blank %}x{% endif %}', null],
  ])('%j', async (template, value) => {
    expect(await expand(template, variables)).toEqual(value);
  });
});

describe('template files', () => {
  const text = 'a\n  {% if true %}\nb\n  {% endif %}\n{{ sizes }}\n';

  test('give text, and keep their last line break', async () => {
    expect(await renderText(text, variables)).toBe('a\n  b\n  [3, 1, 2]\n');
    expect(await renderText('{{ blank }}', variables)).toBe('');
  });

  test('take options, and a header that overrides them', async () => {
    expect(await renderText(text, variables, { lstrip_blocks: true, newline_sequence: '\r\n' })).toBe(
      'a\r\nb\r\n[3, 1, 2]\r\n',
    );
    const header = "#jinja2: variable_start_string: '[%', variable_end_string: '%]', trim_blocks: False\n";
    expect(await renderText(`${header}{% if 1 %}\n[% 1 %]{{ 2 }}{% endif %}`, variables, { trim_blocks: true })).toBe(
      '\n1{{ 2 }}',
    );
  });

  test('refuse a setting that is not supported', async () => {
    await expect(renderText('#jinja2: trim_block: True\n', variables)).rejects.toThrow('Did you mean "trim_blocks"?');
  });

  test('name the file and line of a mistake', async () => {
    await expect(renderText('a\n{% if 1 %}\n{{ size }}{% endif %}', variables, { file: 't.j2' })).rejects.toThrow(
      't.j2:3: "size" is undefined. Did you mean "sizes"?',
    );
  });
});
