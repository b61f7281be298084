import { jest } from '@jest/globals';
import { TaskError } from '../../src/base/errors.ts';
import { env, lookup as lookupReference } from '../../src/base/references.ts';
import { Secrets } from '../../src/base/secrets.ts';
import { Vault } from '../../src/base/vault.ts';
import { parseYaml, Unsafe } from '../../src/base/yaml.ts';
import { condition, evaluate, expand, OMIT, UndefinedError, Variables, variable } from '../../src/template/index.ts';
import { scope } from './scope.ts';

const read = (text) => parseYaml(text, 'vars.yml', { vault: new Vault(['sesame'], new Secrets()) });

describe('variables', () => {
  test('are expanded in the scope that uses them', async () => {
    const variables = scope({ greeting: 'hi {{ item }}' });
    expect(await variable('greeting', variables.withData({ item: 1 }))).toBe('hi 1');
    await expect(variable('greeting', variables)).rejects.toThrow(UndefinedError);
  });

  test('may refer to their own other keys', async () => {
    expect(await variable('app', scope({ app: { name: 'a', url: '/{{ app.name }}' } }))).toEqual({
      name: 'a',
      url: '/a',
    });
  });

  test('name the cycle that they form', async () => {
    await expect(expand('{{ a | default(1) }}', scope({ a: '{{ b }}', b: '{{ a }}' }))).rejects.toThrow('a -> b -> a');
  });

  test('with a broken part still give their good parts, and count as undefined', async () => {
    const variables = scope({ half: { good: 1, bad: ['{{ missing }}'] } });
    expect(await evaluate("[half.good, half is defined, half | default('x')]", variables)).toEqual([1, false, 'x']);
    await expect(evaluate('half', variables)).rejects.toThrow('"missing" is undefined. "half" needs it.');
  });

  test('are not changed by a template that changes them', async () => {
    const [source, data] = [{ a: { list: [1] } }, { b: [1] }];
    const template = '{{ a.list.append(2) }}{{ b.append(3) }}{{ a.list + b }}';
    expect(await expand(template, scope(source, data))).toEqual([1, 2, 1, 3]);
    expect([source, data]).toEqual([{ a: { list: [1] } }, { b: [1] }]);
  });

  test('can be reached through vars and hostvars, without touching the others', async () => {
    const lookup = jest.fn();
    const own = new Variables({ lookup }).withSource({ a: '{{ 1 }}', costly: "{{ lookup('x') }}" });
    const expression =
      "[vars['a'], 'a' in vars, 'b' in vars, vars.b is defined, hostvars.localhost.a, vars.keys() | first]";
    expect(await evaluate(expression, own.withData({ hostvars: { localhost: own } }))).toEqual([
      1,
      true,
      false,
      false,
      1,
      'a',
    ]);
    expect(lookup).not.toHaveBeenCalled();
  });

  test('can be listed although some are broken', async () => {
    const variables = scope({ team_a: 1, team_b: '{{ 2 }}', bad: '{{ 1 / 0 }}', all: '{{ vars }}' });
    expect(
      await evaluate("vars | dict2items | selectattr('key', 'match', 'team_') | map(attribute='value')", variables),
    ).toEqual([1, 2]);
  });
});

describe('expand', () => {
  test('returns what has no braces as it is', async () => {
    const value = { plain: [{ a: 1 }], text: '{{ 1 }}' };
    expect((await expand(value, scope())).plain).toBe(value.plain);
  });

  test('drops what is omitted, at any depth', async () => {
    expect(await expand({ a: '{{ omit }}', b: ['{{ x | default(omit) | lower }}', 1] }, scope())).toEqual({ b: [1] });
    expect(await expand('{{ omit }}\n', scope())).toBe(OMIT);
    await expect(expand('a{{ omit }}', scope())).rejects.toThrow('cannot be part of a text');
  });

  test('gives the file and line of the template that failed, and not its text', async () => {
    const { task, ...source } = read('task:\n  - ok\n  - "{{ inner }}"\ninner: "hunter2{{ }}"');
    await expect(expand(task, scope())).rejects.toThrow('vars.yml:3: "inner" is undefined.');
    const error = await expand(task, scope(source)).catch((thrown) => thrown);
    expect(error.message).toMatch(/^vars.yml:3: template syntax error/);
    expect(error.message).not.toContain('hunter2');
  });

  test('opens a vault value only when it is used', async () => {
    const sealed = await evaluate("'{{ x }}' | vault('sesame') | indent(2)", scope());
    const variables = scope(read(`good: !vault |\n  ${sealed}\nbad: !vault damaged`));
    expect(await evaluate('[good, bad is defined, bad is vault_encrypted]', variables)).toEqual([
      '{{ x }}',
      true,
      true,
    ]);
  });
});

describe('data is never expanded', () => {
  const evil = '{{ 6 * 7 }}';
  const variables = scope({ alias: '{{ result }}', marked: new Unsafe({ text: evil }) }, { result: { out: evil } });

  test.each([
    'result.out',
    'alias.out',
    'marked.text',
    "lookup('echo', result.out)",
    "lookup('echo', '{{ result.out }}')",
    "'{{' ~ ' 6 * 7 }}'",
  ])('%s', async (expression) => {
    expect(await expand({ key: `{{ ${expression} }}` }, variables)).toEqual({ key: evil });
  });

  test('nor run as a condition', async () => {
    const data = scope({}, { code: '1 == 1', quote: "' or 'a", evil });
    await expect(condition('{{ code }}', data)).rejects.toThrow('never run as an expression');
    expect(await condition("'{{ quote }}' == quote", data)).toBe(true);
    expect(await condition("lookup('echo', '{{ evil }}') == evil", data)).toBe(true);
  });
});

test.each([
  [undefined, true],
  ['', true],
  [false, false],
  [['true', 'n > 5', 'missing'], false],
  ['word', true],
  ['{{ n > 1 }}', true],
  ['{{ n }} == 2', true],
  ['{{ rule }}', false],
  ['{{ item }} is defined', true],
  ['{{ answer }}', false],
  ["'{{' in 'a{{'", true],
])('the condition %j is %s', async (when, result) => {
  expect(await condition(when, scope({ n: 2, word: 'no', rule: 'n == 3' }, { item: 'n', answer: 'False' }))).toBe(
    result,
  );
});

describe('references', () => {
  const variables = scope({ token: env('{{ name }}'), name: 'TOKEN' });

  test('have their arguments expanded', async () => {
    expect(await expand(lookupReference('teams', { name: '{{ name }}' }), variables)).toEqual(
      lookupReference('teams', { name: 'TOKEN' }),
    );
  });

  test.each([
    'token',
    'token | default(omit, true)',
    'x | default(token)',
    '[token] | first',
    "({} | combine({'a': token})).a",
    'token if token is defined',
  ])('pass through %s', async (expression) => {
    expect(await expand(`{{ ${expression} }}`, variables)).toEqual(env('TOKEN'));
  });

  test.each([
    'a{{ token }}',
    '{{ token | int }}',
    "{{ token == 'a' }}",
    '{{ [token] | to_json }}',
    '{{ not token }}',
    '{{ token.a }}',
    '{{ token[0] }}',
    '{{ token is string }}',
  ])('cannot be used in %s', async (template) => {
    await expect(expand(template, variables)).rejects.toThrow(
      'a !env reference gets its value only when its task runs',
    );
  });
});

describe('lookups', () => {
  const warn = jest.fn();
  const plugins = {
    echo: (terms) => terms,
    bare: () => 'RRULE',
    options: (_, options) => Object.values(options),
    vars: async ([name], _, variables) => [await variable(name, variables)],
    broken: () => Promise.reject(new TaskError('no such file')),
  };
  const lookup = async (name, ...rest) => plugins[name](...rest);
  const variables = new Variables({ lookup, warn }).withSource({ id: 7, loop: "{{ lookup('vars', 'loop') }}" });

  test.each([
    ["lookup('echo', 'a', 'b')", 'a,b'],
    ["lookup('echo', 1, 2)", [1, 2]],
    ["lookup('echo', {'a': 1})", { a: 1 }],
    ["lookup('echo')", []],
    ["[q('echo', 'a'), lookup('echo', 'a', wantlist=true)]", [['a'], ['a']]],
    ["query('bare')", 'RRULE'],
    ["lookup('echo', 'groups/{{ id }}/' ~ 'hosts')", 'groups/7/hosts'],
    ["lookup('options', params={'id': '{{ id }}'}, errors='strict')", { id: 7 }],
    ["lookup('options', default=undef()) | default('unset')", 'unset'],
    ["[lookup('vars', 'missing') | default(1), lookup('echo', missing) | default(2)]", [1, 2]],
    ["[lookup('broken', errors='ignore'), query('broken', errors='ignore')]", [null, []]],
  ])('%s', async (expression, value) => {
    expect(await evaluate(expression, variables)).toEqual(value);
  });

  test('fail with their own error, or warn of it', async () => {
    await expect(evaluate("lookup('broken')", variables)).rejects.toThrow(TaskError);
    await evaluate("lookup('broken', errors='warn')", variables);
    expect(warn.mock.calls).toEqual([[expect.stringContaining('no such file')]]);
  });

  test('do not hide a cycle', async () => {
    await expect(variable('loop', variables)).rejects.toThrow('depends on itself');
  });
});

describe('JavaScript is out of reach', () => {
  test.each([
    "''.constructor",
    '[].length',
    '{}.__proto__',
    "{}['toString']",
    'namespace().attributes',
    'now().text',
    '(1.0).text',
    "[] | attr('map')",
    'vars.host',
    'process',
  ])('%s is undefined', async (expression) => {
    expect(await evaluate(`${expression} is defined`, scope())).toBe(false);
  });

  test.each([
    "''.constructor('x')",
    'constructor()',
    "'' | constructor",
    'f()',
    'f',
    'namespace()',
    "'{0.constructor}'.format('')",
  ])('%s fails', async (expression) => {
    await expect(evaluate(expression, scope({}, { f: () => 1 }))).rejects.toMatchObject({ name: 'TemplateError' });
  });

  test.each([
    "{'__proto__': 1}",
    'dict(__proto__=1)',
    "{} | combine({'__proto__': 1})",
    `'{"__proto__": 1}' | from_json`,
    "[['__proto__', 1]] | items2dict(0, 1)",
  ])('__proto__ is just a key in %s', async (expression) => {
    expect(Object.entries(await evaluate(expression, scope()))).toEqual([['__proto__', 1]]);
  });
});
