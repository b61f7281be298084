import { parseYaml } from '../../src/base/yaml.ts';
import { checkExpression, checkTemplate } from '../../src/template/index.ts';

const messages = ({ problems }) => problems.map(({ message }) => message);

test.each([
  ['{{ a | defualt(1) }}', 'unknown filter "defualt". Did you mean "default"?'],
  ['{% if false %}{{ a is definde }}{% endif %}', 'unknown test "definde". Did you mean "defined"?'],
  ["{{ a | map('uper') }}", 'unknown filter "uper"'],
  ["{{ a | selectattr('b', 'equals', 1) }}", 'unknown test "equals"'],
  ["{{ lookup('file', '{{ a | basenam }}') }}", 'unknown filter "basenam"'],
  ['{{ a | changed }}', 'It is a test: write "is changed".'],
  ['{{ a | escape }}', 'the filter "escape" is for HTML, and is not supported.'],
  ['{{ a | ansible.builtin.win_basename }}', 'is for Windows paths'],
  ['{{ a is unreachable }}', 'is for remote hosts'],
  ['{{ a | ansible.utils.ipaddr }}', 'is from a collection'],
  ["{% include 'a' %}", 'the statement "include" is not supported.'],
  ['{% fro a in b %}', 'Did you mean "for"?'],
  ['a\n{% for a in b %}\n', 'line 2 of the template: template syntax error: "endfor" is missing.'],
  ['{% if a %}{% endfor %}', 'expected "endif", found "endfor".'],
  ['{{ a | default({{ b }}) }}', 'Braces do not nest'],
  ['{{ a', 'a tag is not closed with "}}".'],
  ['{{ a(1 }}', 'template syntax error'],
  ["{{ 'a }}", 'a quote is not closed.'],
])('%j is reported without running it', (template, message) => {
  expect(messages(checkTemplate(template))).toEqual([expect.stringContaining(message)]);
});

test('sound templates, and text that is not one, give nothing', () => {
  const sound = [
    '{ a }',
    '{{ a | ansible.builtin.d | community.general.json_query(b) }}',
    '{% raw %}{{ a | b }}{% endraw %}',
  ];
  expect(checkTemplate(sound)).toEqual({ problems: [], lookups: [] });
});

test('findings in YAML have their path and line', () => {
  const value = parseYaml(
    `a: !unsafe '{{'\nb:\n  - "{{ x | nope }}"\n  - "{{ q('env', 'A') }}{{ lookup(name) }}"`,
    'f.yml',
    {},
  );
  expect(checkTemplate(value)).toEqual({
    problems: [{ message: expect.stringContaining('"nope"'), path: ['b', 0], location: { file: 'f.yml', line: 3 } }],
    lookups: [{ name: 'env', path: ['b', 1], location: { file: 'f.yml', line: 4 } }],
  });
});

test('conditions are checked as expressions', () => {
  expect(messages(checkExpression([true, 'a is defined', '{{ a }} == 1', 'a = 1', 'a is nope']))).toEqual([
    expect.stringContaining('found "="'),
    expect.stringContaining('unknown test "nope"'),
  ]);
});
