import fc from 'fast-check';
import { modules } from '../../modules/index.ts';
import { commandOf } from '../../src/cli/commands/module.ts';
import { serverFlags, variableFlags } from '../../src/cli/flags.ts';
import { parse } from '../../src/cli/parse.ts';

const template = commandOf(modules.job_template);
const typed = (...argv: string[]) => parse(template, argv).typed;

test.each(['0123', 'true', '1.10', '1e3', '0x1f', 'a.b', '"quoted"', '', ' ', '-1', '- a', '---\na: 1', 'a=b', 'null'])(
  '%j stays as it was typed',
  (text) => {
    expect(typed('--description', text)).toEqual({ description: text });
    expect(typed(`--description=${text}`)).toEqual({ description: text });
  },
);

test('any text survives after an equals sign', () => {
  const survives = (text: string) => typed(`--limit=${text}`).limit === text;
  fc.assert(fc.property(fc.string({ unit: 'binary-ascii' }), survives), { seed: 1, numRuns: 200 });
});

test.each([
  ['--job_type check', { job_type: 'check' }],
  ['--job-type check', { job_type: 'check' }],
  ['--diff-mode-enabled', { diff_mode: 'true' }],
  ['--no-diff-mode', { diff_mode: 'false' }],
  ['--no_diff_mode', { diff_mode: 'false' }],
  ['--diff-mode false --name x', { diff_mode: 'false', name: 'x' }],
  ['--diff-mode=yes', { diff_mode: 'yes' }],
  ['--credentials a,b', { credentials: 'a,b' }],
  ['--credentials a,b --credentials 007', { credentials: ['a,b', '007'] }],
])('%s', (line, expected) => {
  expect(typed(...line.split(' '))).toEqual(expected);
});

test.each([
  ['--name a --name b', '--name: is given more than once.'],
  ['--job-type run --job_type check', '--job-type: is given more than once.'],
  ['--diff-mode --no-diff-mode', 'is given more than once.'],
  ['--name My template', '"template" is unexpected.'],
  ['--name x --password half secret', 'A word is unexpected.'],
  ['--description --check', '--description: needs a value.'],
  ['--name', '--name: needs a value.'],
  ['--no-name', '--no-name: unknown flag.'],
  ['--no-check=false', '--check: must be true or false'],
  ['--check=', '--check: must be true or false'],
  ['--check=maybe', '--check: must be true or false, not "maybe".'],
  ['-check', 'Did you mean "--check"?'],
  ['--extra_vars.a=1', '--extra_vars.a: unknown flag.'],
  ['--__proto__ x --constructor y', '--__proto__: unknown flag.\n--constructor: unknown flag.'],
  ['--concurrency 0', '--concurrency: must be from 1 to 256, not 0.'],
])('%s is refused', (line, message) => {
  expect(() => typed(...line.split(' '))).toThrow(message);
});

test('short flags join, count and take a value', () => {
  const command = { words: 'PATH...', flags: { ...serverFlags, ...variableFlags }, run: async () => 0 };
  expect(parse(command, ['-vv', '--json', '010', '-e', 'a=1,2', '-e@x.yml', '-v', '--', '--b'])).toMatchObject({
    flags: { verbose: 3, json: true, extra_vars: ['a=1,2', '@x.yml'] },
    words: ['010', '--b'],
  });
  expect(() => parse(command, [])).toThrow('PATH is missing.');
});
