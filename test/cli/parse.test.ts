import fc from 'fast-check';
import { modules } from '../../modules/index.ts';
import { InputError } from '../../src/base/errors.ts';
import { commandOf } from '../../src/cli/commands/module.ts';
import { serverFlags, taskFlags, variableFlags } from '../../src/cli/flags.ts';
import { parse } from '../../src/cli/invocation.ts';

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
  expect(() => parse(command, [])).toThrow('The argument PATH is missing. Add --help to see the usage.');
});

const FLAGS = { ...serverFlags, ...taskFlags, ...variableFlags };
const run = (...argv: string[]) => parse({ words: 'PATH...', flags: FLAGS, run: async () => 0 }, argv);

test.each([
  ['--check a.yml', { check: true }],
  ['--check No a.yml', { check: false }],
  ['--check=on a.yml', { check: true }],
  ['-DC a.yml', { diff: true, check: true }],
  ['-vvea=1 a.yml', { verbose: 2, extra_vars: ['a=1'] }],
  ['--no_verify-ssl a.yml', { validate_certs: false }],
  ['--password -DC a.yml', { controller_password: '-DC' }],
  ['--password -- a.yml', { controller_password: '--' }],
])('%s leaves the word alone', (line, flags) => {
  expect(run(...line.split(' '))).toEqual({ flags, words: ['a.yml'], typed: {} });
});

test.each(['-1', '---', '--_', '--$0', '-v2', '-Dcheck', '--get-yargs-completions'])(
  '%s is an unknown flag, whatever yargs would make of it',
  (word) => {
    expect(() => run('a.yml', word, '-DC')).toThrow(`${word}: unknown flag.`);
  },
);

test.each([
  [['--pasword', 'sesame'], '--pasword: unknown flag. Did you mean "--password"?'],
  [['--pasword', '-sesame'], '--pasword: unknown flag. Did you mean "--password"?'],
  [['--pasword=sesame'], '--pasword: unknown flag. Did you mean "--password"?'],
  [['--pasword sesame'], '--pasword: unknown flag. Did you mean "--password"?'],
  [['-psesame'], '-p: unknown flag.'],
  [['--token', '--sesame'], '--token: needs a value. If that begins with a dash, write --token=VALUE.'],
])('the error for %j holds no part of the secret', (argv, message) => {
  expect(() => run('a.yml', ...argv)).toThrow(new InputError(message));
});
