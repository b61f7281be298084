import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

// The command gets a tenth of the usual stack, so that this many arguments to one call would overflow it.
const COUNT = 20_000;
const LIMITS = ['--stack-size=100', '--max-old-space-size=512'];

const many = Object.fromEntries(Array.from({ length: COUNT }, (_, index) => [`k${index}`, index]));
const inventory = { name: 'Large', organization: 'Default' };
const playOf = (task) => [{ hosts: 'localhost', gather_facts: false, tasks: [task] }];
const exported = (more) => ({ assets: { inventory: [{ name: 'Large', organization: { name: 'Default' }, ...more }] } });

const folder = mkdtempSync(join(tmpdir(), 'towerkit-'));
afterAll(() => rmSync(folder, { recursive: true }));

test.each([
  ['variables', 'apply --yes', { controller_inventories: [{ ...inventory, variables: many }] }, 0],
  ['unknown options', 'plan', { controller_inventories: [{ ...inventory, ...many }] }, 1],
  ['variables', 'run --diff', playOf({ 'awx.awx.inventory': { ...inventory, variables: many } }), 0],
  ['unknown options', 'run', playOf({ 'awx.awx.inventory': { ...inventory, ...many } }), 1],
  ['variables', 'import --diff --args', exported({ variables: many }), 0],
])('each of very many %s is shown by %s', (_, command, input, exit) => {
  writeFileSync(join(folder, 'input.json'), JSON.stringify(input));
  const words = [...LIMITS, resolve('dist/cli.js'), ...command.split(' '), 'input.json', '--sandbox'];
  const limits = { timeout: 50_000, killSignal: 'SIGKILL', maxBuffer: 2 ** 26 } as const;
  const { status, output } = spawnSync(process.execPath, words, { cwd: folder, env: { HOME: folder }, ...limits });
  expect([status, new Set(output.join('').match(/\bk\d+\b/g)).size]).toEqual([exit, COUNT]);
});
