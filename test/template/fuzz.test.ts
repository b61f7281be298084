import fc from 'fast-check';
import { TowerError } from '../../src/base/errors.ts';
import { namesOf } from '../../src/template/builtins.ts';
import { checkTemplate, condition, evaluate, expand, pythonText } from '../../src/template/index.ts';
import { STRING_METHODS } from '../../src/template/python/string-methods.ts';
import { scope } from './scope.ts';

const variables = scope({ a: [1, 'b', { c: null }], b: { c: 'd' } });
const settings = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 1500) };

/** Whatever the input, the outcome is a value or one of our own errors. */
async function survives(run) {
  const error = await run().then(
    () => undefined,
    (thrown) => thrown,
  );
  if (error) expect(error).toBeInstanceOf(TowerError);
}

const WORDS =
  String.raw`{{ }} {% %} {# #} {%- -%} +%} ( ) [ ] { } , : . | ~ + - * ** / // % = == < ' " \ 'x' "\u" 0 1 1.5 0x 1e9 1_ a b é 😀
  if else elif endif for in endfor set endset raw endraw macro endmacro call endcall filter endfilter with endwith is not and or
  recursive loop lookup default defined none #jinja2:`.split(/\s+/);
const soup = fc
  .array(fc.constantFrom(...WORDS, '\n', ''), { maxLength: 12 })
  .chain((words) => fc.constantFrom(words.join(' '), words.join('')));

test('the parser takes any text', async () => {
  const frames = [
    (text) => text,
    (text) => `{{ ${text} }}`,
    (text) => `{% ${text} %}`,
    (text) => `{% for a in a %}{{ a ${text} }}{% endfor %}`,
  ];
  const property = fc.asyncProperty(soup, fc.constantFrom(...frames), async (text, frame) => {
    const [problem] = checkTemplate(frame(text)).problems;
    if (problem?.message.includes('syntax error') && !text.includes('lookup')) {
      await expect(expand(frame(text), variables)).rejects.toThrow(problem.message);
    }
    await survives(() => expand(frame(text), variables));
    await survives(() => condition(text, variables));
  });
  await fc.assert(property, settings);
});

const value = fc.constantFrom(
  ...String.raw`0 1 -1 3 2.5 (-0.0) 1e308 (1e308*10) (1e308*10*0) (2**80) 99999999999 true none missing omit a b [] {} [[]] (1,2) now() (now()-now())
    namespace() '' 'c' '%s' '%' '{}' '{' '(' '[' '\\' '*' '😀' '\ud800' '\0' '1' '%Y%j' '__proto__' 'upper' '0x' '-0x_' '-' '...'`.split(
    /\s+/,
  ),
);
const args = fc.array(value, { maxLength: 3 }).map((values) => values.join(', '));
const methods = [
  ...Object.keys(STRING_METHODS),
  ...'append insert pop sort update get index strftime isoformat fromtimestamp'.split(' '),
];
const operators = '+ - * / // % ** ~ < == in'.split(' ');
const steps = [
  ...namesOf('filter')
    .filter((name) => !/^(password_hash|vault)$/.test(name))
    .map((name) => (given) => `| ${name}(${given})`),
  ...namesOf('test')
    .filter((name) => /\w/.test(name))
    .map((name) => (given) => `is ${name}(${given})`),
  ...methods.map((name) => (given) => `.${name}(${given})`),
  ...operators.map((operator) => (given) => `${operator} (${given})`),
  (given) => `[${given.replaceAll(', ', ':')}]`,
];

test('every filter, test, method and operator takes any values', async () => {
  const property = fc.asyncProperty(value, fc.constantFrom(...steps), args, (subject, step, given) =>
    survives(() => evaluate(`(${subject}) ${step(given)}`, variables)),
  );
  await fc.assert(property, { ...settings, numRuns: settings.numRuns * 3 });
});

test('a printed value parses back as itself', async () => {
  const property = fc.asyncProperty(fc.jsonValue({ maxDepth: 3, stringUnit: 'binary' }), async (json) => {
    const result = await evaluate(pythonText([json]), variables);
    expect(JSON.stringify(result)).toBe(JSON.stringify([json]));
  });
  await fc.assert(property, { ...settings, numRuns: 300 });
});

test('text inside raw comes out as it went in', async () => {
  const property = fc.asyncProperty(soup, async (text) => {
    fc.pre(!text.includes('endraw'));
    expect(await expand(`<{% raw %}${text} {% endraw %}>`, variables)).toBe(`<${text} >`);
  });
  await fc.assert(property, { ...settings, numRuns: 300 });
});
