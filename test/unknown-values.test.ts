// Options are checked and ordered while some of their values are still templates, or are mistakes that are yet to be reported.
import { modules } from '../modules/index.ts';
import { variableOf } from '../src/catalog/index.ts';
import { catalogOf } from '../src/core/index.ts';
import { useCli } from './support/cli.ts';
import { EVERY_TYPE } from './support/every-type.ts';

const PATIENCE = 60_000;
const cli = useCli();

/** A copy of the options for each value inside them, at any depth, with `standIn` in that value's place. */
function withOneReplaced(value, standIn: unknown): unknown[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((key) =>
    [standIn, ...withOneReplaced(value[key], standIn)].map((member) =>
      Array.isArray(value) ? value.with(Number(key), member) : { ...value, [key]: member },
    ),
  );
}

function tasksWith(standIn: unknown): [string, unknown][] {
  const examples = Object.entries(modules).flatMap(([name, { examples = [] }]) =>
    examples.map(({ args }) => [name, args]),
  );
  // Some of the options have braces that are meant as text.
  const plain = JSON.parse(JSON.stringify([...examples, ...EVERY_TYPE]).replaceAll('{{', ''));
  return plain.flatMap(([name, args]) => withOneReplaced(args, standIn).map((options) => [name, options]));
}

function variablesWith(standIn: unknown): string {
  const lists = {};
  for (const [name, item] of tasksWith(standIn)) {
    const list = catalogOf(modules).listOf(name);
    if (list) lists[variableOf(list)] = [...(lists[variableOf(list)] ?? []), item];
  }
  return cli().write('lists.yml', JSON.stringify(lists, null, 1));
}

test(
  'any value of a task may be a template',
  async () => {
    const tasks = tasksWith('{{ later }}').map(([name, options]) => ({ [name]: options, when: false }));
    expect(tasks.length).toBeGreaterThan(500);
    const { code, stdout, stderr } = await cli().run(['run', cli().write('site.yml', JSON.stringify(tasks, null, 1))]);
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    expect(stdout).toContain(`skipped=${tasks.length}`);
  },
  PATIENCE,
);

test.each([
  ['validate', 'not known', "{{ lookup('controller_api', 'me') }}"],
  ['validate', 'of the wrong type', [[true]]],
  ['plan', 'of the wrong type', [[true]]],
])(
  '%s gives every error a line when any value of an item is %s',
  async (command, _, standIn) => {
    const { code, stderr } = await cli().run([command, variablesWith(standIn)]);
    const unplaced = stderr.split('\n').filter((line) => /^Error: (?!\S*lists.yml:\d+)/.test(line));
    // The items declare each object many times, so there are always errors.
    expect({ code, unplaced }).toEqual({ code: 1, unplaced: [] });
  },
  PATIENCE,
);
