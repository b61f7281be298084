import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { EXIT } from '../../src/cli/exit.ts';
import { useCli } from '../support/cli.ts';

// The examples and the real process, on a bundle laid out as it is when installed.
const cli = useCli();
const root = mkdtempSync(join(tmpdir(), 'towerkit-bundle-'));
const BIN = join(root, 'node_modules/towerkit/dist/cli.js');

beforeAll(() => {
  execFileSync(process.execPath, ['esbuild.config.mjs', join(BIN, '..')]);
  cpSync('package.json', join(BIN, '../../package.json'));
  cpSync('docs/examples', root, { recursive: true });
});
afterAll(() => rmSync(root, { recursive: true }));

const start = (...args: string[]) => spawn(process.execPath, args, { cwd: root, env: cli().env });

async function node(...args: string[]) {
  const child = start(...args);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return { code, stdout, stderr };
}

test('each dependency is either bundled or installed, not both', () => {
  const licences = readFileSync(join(BIN, '../LICENSES.txt'), 'utf8');
  const bundled = [...licences.matchAll(/^==== (\S+) /gm)].map(([, name]) => name);
  const { dependencies, optionalDependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const installed = Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies });
  expect(bundled).toEqual(expect.arrayContaining(['undici', 'yargs']));
  expect(installed.filter((name) => bundled.includes(name))).toEqual([]);
});

test.each(['plan', 'job_template'])('the help of %s is laid out as with the real string-width', async (name) => {
  const { stdout } = await cli().run(`${name} --help`);
  expect(stdout).toContain(`Usage: towerkit ${name}`);
  expect(await node(BIN, name, '--help')).toEqual({ code: 0, stdout, stderr: '' });
});

test('provision.mjs builds an organization through to a workflow, and runs its hook once', async () => {
  const first = await node('provision.mjs');
  expect(first).toMatchObject({ code: 0, stderr: '' });
  expect(first.stdout.match(/^(changed|hook|ok)/gm)?.join()).toBe(
    'changed,changed,changed,hook,changed,changed,changed',
  );
  const nodes = (await cli().run('get workflow_job_template_nodes --json')).json;
  expect(nodes).toMatchObject([{ identifier: 'sync', success_nodes: [nodes[1].id] }, { identifier: 'deploy' }]);
  const writes = cli().writes();
  expect((await node('provision.mjs')).stdout).toMatch(/^(ok: .*\n){6}$/);
  expect(cli().writes()).toEqual(writes);
});

test('the demo shows a diff, a run that changes nothing, and drift being undone, on a sandbox of its own', async () => {
  const { code, stdout, stderr } = await node('demo.mjs');
  expect([code, stderr]).toEqual([0, expect.stringContaining('deleted: team "Contractors" in Default')]);
  expect(stdout).toContain('+ team "Operators" in Web shop');
  expect(stdout.match(/changed=\d+/g)).toEqual([7, 0, 2, 2, 2].map((count) => `changed=${count}`));
  expect(cli().sandbox.requests).toEqual([]);
});

test("a plugin's module is a command, and its resolver a tag", async () => {
  const args = cli().write('args.yml', `name: !base64 ${btoa('urgent')}\norganization: Default`);
  const { stdout, stderr } = await node(BIN, 'tag', '--plugin', 'plugin.mjs', '--args', args);
  expect([stdout, stderr]).toEqual([expect.stringContaining('changed: label "urgent"'), '']);
});

test.each([
  ['mine.mjs', 'no Node project'],
  ['mine.js', 'no Node project'],
  ['mine.mjs', 'another towerkit'],
])('the plugin %s beside %s imports the running towerkit', async (name, beside) => {
  if (beside === 'another towerkit') cli().write('node_modules/towerkit/index.js', 'throw new Error("The other.");');
  cli().write('parts.mjs', "export { InputError } from 'towerkit';");
  const plugin = cli().write(
    name,
    `import { defineModule, TowerModule } from 'towerkit';
     import { InputError } from './parts.mjs';
     const run = async (module) => { throw new InputError(\`same: \${module instanceof TowerModule}\`); };
     export const modules = { mine: defineModule({ summary: 'Mine.', params: {}, run }) };`,
  );
  const expected = { code: EXIT.input, stdout: '', stderr: 'Error: same: true\n' };
  expect(await node(BIN, '--plugin', plugin, 'mine')).toEqual(expected);
});

test.each(['SIGINT', 'SIGTERM'] as const)('%s stops a served sandbox', async (signal) => {
  const child = start(BIN, 'sandbox');
  await once(child.stdout, 'data');
  child.kill(signal);
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test('a second signal ends a task that will not stop', async () => {
  const run = "() => new Promise(() => setInterval(() => console.log('busy'), 20))";
  const plugin = cli().write('stuck.mjs', `export const modules = { stuck: { params: {}, run: ${run} } };`);
  const child = start(BIN, 'stuck', '--plugin', plugin);
  child.stdout.on('data', () => child.kill('SIGINT'));
  expect(await once(child, 'exit')).toEqual([130, null]);
});

test('a closed pipe is not an error', async () => {
  const child = start(BIN, 'get', 'credential_types', '--json');
  child.stdout.destroy();
  expect(await Promise.all([text(child.stderr), once(child, 'exit')])).toEqual(['', [0, null]]);
});
