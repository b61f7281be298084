import { readFileSync } from 'node:fs';
import { TaskError, TowerError } from '../../src/base/errors.ts';
import { expand, Variables, variable } from '../../src/template/index.ts';

const { vars, cases } = JSON.parse(readFileSync('../shared/ansible/templates.json', 'utf8'));

const lookups = {
  vars: (terms, options, variables) =>
    Promise.all(
      terms.map((name) => (!variables.has(name) && 'default' in options ? options.default : variable(name, variables))),
    ),
  env: (terms, options) => terms.map((name) => process.env[name] ?? options.default ?? ''),
  password: () => ['abcdefghABCDEFGH'],
  items: (terms) => terms.flat(),
  dict: ([map]) => Object.entries(map).map(([key, value]) => ({ key, value })),
  nested: ([a, b]) => a.flatMap((x) => b.map((y) => [x, y])),
};

async function lookup(name, terms, options, variables) {
  const run = lookups[name.replace('ansible.builtin.', '')];
  if (!run) throw new TaskError(`${name} failed`);
  return run(terms, options, variables);
}

const variables = new Variables({ lookup }).withSource(vars);

test.each(cases.map((one) => [one.group, one.template, one]))('%s: %j', async (_, template, { error, result }) => {
  if (error) await expect(expand(template, variables)).rejects.toThrow(TowerError);
  else expect(JSON.parse(JSON.stringify(await expand(template, variables)))).toEqual(result);
});
