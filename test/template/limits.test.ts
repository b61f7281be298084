import { expand, LimitError } from '../../src/template/index.ts';
import { scope } from './scope.ts';

const chain = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`v${index}`, `{{ v${index + 1} }}`]));
const doubled = (start, step) => `{% set a = ${start} %}${`{% set a = ${step} %}`.repeat(60)}`;

test.each([
  ['a long range', '{{ range(10 ** 9) }}', 'a list'],
  ['a repeated text', "{{ 'x' * 10 ** 10 }}", 'a text'],
  ['a wide format', "{{ '%9999999999d' % 1 }}", 'a text'],
  ['a doubling text', doubled("'x'", 'a ~ a'), 'over the limit'],
  ['a doubling list', doubled('[1]', 'a + a'), 'a list'],
  ['a shared list written out', `${doubled("'x' * 10000", '[a, a]')}{{ a }}`, 'steps'],
  ['a huge power', '{{ 10 ** (10 ** 9) }}', 'digits'],
  ['a squaring number', doubled('99', 'a * a'), 'digits'],
  ['a long loop', "{% for a in range(1000) %}{% set b = 'x' * 10 ** 6 %}{% endfor %}", 'steps'],
  ['a million undefined values', "{{ range(10 ** 6) | map(attribute='x') | length }}", 'steps'],
  ['a large product', '{{ range(10000) | product(repeat=5) }}', 'steps'],
  ['a doubling query', "{{ 1 | json_query('[@,@][]' ~ '|[@,@][]' * 40) }}", 'steps'],
  ['a costly hash', "{{ 'a' | password_hash(rounds=10 ** 9) }}", 'steps'],
  ['an endless macro', '{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}', 'nesting of calls'],
  ['a list that holds itself', '{% set a = [] %}{{ a.append(a) }}{{ a == a }}', 'contains itself'],
  ['deep brackets', `{{ ${'('.repeat(5000)}1${')'.repeat(5000)} }}`, 'nesting of the template'],
  ['a long sum', `{{ 1${' + 1'.repeat(5000)} }}`, 'nesting of the template'],
  ['deep statements', '{% if 1 %}'.repeat(5000), 'nesting of the template'],
  ['a long chain of variables', '{{ v0 }}', 'nesting of variables'],
  ['a pattern that backtracks', "{{ ('a' * 60 ~ 'b') is match('(a+)+$') }}", 'seconds'],
  ['many large results', Array(100).fill("{{ 'x' * 10 ** 7 }}"), 'size of the expanded values'],
])('%s is refused', async (_, template, limit) => {
  const error = await expand(template, scope(chain)).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(LimitError);
  expect(error.message).toContain(limit);
});

test('work on 20,000 objects is within the limits', async () => {
  const hosts = Array.from({ length: 20_000 }, (_, id) => ({ id, name: `host${id}`, groups: ['a', 'b'] }));
  const template =
    "{{ hosts | selectattr('name', 'match', 'host') | sort(attribute='name') | unique | to_json | from_json }}";
  expect(await expand(template, scope({ hosts }))).toHaveLength(20_000);
  expect(await expand("{{ hosts | sum('groups', []) }}", scope({ hosts }))).toHaveLength(40_000);
  expect(await expand("{{ hosts[:5000] | rejectattr('id', 'in', range(1, 2500)) }}", scope({ hosts }))).toHaveLength(
    2501,
  );
});
