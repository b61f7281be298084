import { readFileSync } from 'node:fs';
import { useCli } from '../support/cli.ts';

const cli = useCli();

test('sandbox prints its URL, serves, and stops on a signal', async () => {
  const stop = new AbortController();
  let status: Promise<number> | undefined;
  const onOutput = (text: string) => {
    if (!text.startsWith('http')) return;
    status = fetch(`${text.trim()}/api/`).then((reply) => reply.status);
    status.finally(() => stop.abort());
  };
  const { code, stdout, stderr } = await cli().run('sandbox --port 0', { signal: stop.signal, onOutput });
  expect(stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\n$/);
  expect(stderr).toContain('simulated');
  expect([code, await status]).toEqual([0, 200]);
});

test('sandbox names a port that is taken', async () => {
  const { port } = new URL(cli().sandbox.url);
  expect(await cli().run(`sandbox --port ${port}`)).toMatchObject({ code: 1, stderr: expect.stringContaining(port) });
});

test('--version is that of the package', async () => {
  expect((await cli().run('--version')).stdout).toBe(`${JSON.parse(readFileSync('package.json', 'utf8')).version}\n`);
});

test.each(['help get', '-h get', 'get --help', 'get --limit --help', 'get a b c --nonsense -h'])(
  '%s prints help',
  async (line) => {
    expect(await cli().run(line)).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Usage: towerkit get /) });
  },
);

test.each(['help', '-- --help'])('in "get team %s" the last word is a name', async (name) => {
  expect(await cli().run(`get team ${name}`)).toMatchObject({ code: 2, stdout: '' });
});

test('shared flags and negated switches may stand before the command', async () => {
  const line = '--json --concurrency 2 --no-wait -vC project --name 007 --organization Default';
  expect((await cli().run(line)).json).toMatchObject({ changed: true, name: '007' });
  expect(cli().writes()).toEqual([]);
});

test.each([
  ['--name Ops team', '--name: give the command first, as in: towerkit COMMAND --name'],
  ['--constructor team', '--constructor: give the command first'],
  ['--check', 'A command is missing. See towerkit --help.'],
  ['--host', '--host: needs a value.'],
  ['team --name', '--name: needs a value.'],
  ['constructor', 'There is no command or module "constructor".'],
])('%s is refused', async (line, message) => {
  expect(await cli().run(line)).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining(message) });
});
