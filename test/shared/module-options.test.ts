import { readFileSync } from 'node:fs';
import { modules } from '../../modules/index.ts';
import { connectionParams } from '../../src/config/index.ts';
import { NAMES } from '../../src/config/settings.ts';
import { checkOptions, LATER, spellingsOf } from '../../src/params/index.ts';

const recorded = JSON.parse(
  readFileSync(new URL('../../../shared/awx-24.6.1/module-options.json', import.meta.url), 'utf8'),
);

/** For each of Ansible's types, the kinds of option that take all its values. */
const KINDS = {
  bool: ['boolean'],
  int: ['integer', 'number', 'string'],
  float: ['number'],
  list: ['list'],
  dict: ['map', 'object', 'raw'],
};

function faultsIn(params, options, needs = []): string[] {
  const spellings = spellingsOf(params);
  return Object.entries<Record<string, never[]>>(options).flatMap(([name, option]) => {
    const param = params[spellings.get(name)];
    if (!param) return [`${name} is missing`];
    const choices = (param.element ?? param).choices?.map(String);
    // An option that the collection requires may have gained an alternative, and a deletion may do without it.
    const required =
      param.required || needs.some(({ oneOf, state = 'present' }) => state === 'present' && oneOf.includes(name));
    const sameDefault = JSON.stringify(param.default) === JSON.stringify(option.default);
    return [
      ...(option.aliases ?? [])
        .filter((alias) => params[spellings.get(alias)] !== param)
        .map((alias) => `no alias ${alias}`),
      ...(option.choices ?? [])
        .filter((choice) => !choices?.includes(String(choice)))
        .map((choice) => `no choice ${choice}`),
      option.default !== undefined && option.default !== null && !sameDefault && `default is not ${option.default}`,
      // A role on the whole system has no object, so only the role's definition tells whether one is required.
      option.required && !required && name !== 'object_id' && 'not required',
      !option.required && param.required && 'required',
      option.secret && !param.secret && 'not secret',
      KINDS[String(option.type)]?.includes(param.kind) === false && `${param.kind} instead of ${option.type}`,
    ].flatMap((fault) => (fault ? [`${name}: ${fault}`] : []));
  });
}

test('the controller has as many modules as the collection', () => {
  const names = Object.keys(modules).filter((name) => !/^(gateway|eda)_/.test(name));
  expect(names.sort()).toEqual(Object.keys(recorded.modules).sort());
  expect(names).toHaveLength(47);
});

describe.each(Object.keys(recorded.modules))('%s', (name) => {
  const { options, mutually_exclusive = [] } = recorded.modules[name];

  test('has every option, alias, choice, default and required flag', () => {
    expect(faultsIn(modules[name].params, options, modules[name].rules?.needs)).toEqual([]);
  });

  for (const group of mutually_exclusive) {
    test(`refuses ${group.join(' with ')}`, () => {
      const values = { map: { id: 1 }, object: { name: 'a' }, boolean: true };
      const { params, rules } = modules[name];
      const required = Object.keys(params).filter((option) => params[option].required);
      const args = Object.fromEntries([
        ...required.map((option) => [option, LATER]),
        ...group.map((option) => [option, values[params[option].kind] ?? '1']),
      ]);
      expect(checkOptions(params, args, rules).problems[0].message).toMatch('cannot be combined');
    });
  }
});

test('the connection has every option, alias and environment variable', () => {
  expect(faultsIn(connectionParams, recorded.connection)).toEqual([]);
  for (const [name, { env = [] }] of Object.entries<{ env?: string[] }>(recorded.connection)) {
    const variables = Object.values(NAMES).flatMap(({ option, variables }) => (option === name ? variables : []));
    expect(variables).toEqual(expect.arrayContaining(env));
  }
});
