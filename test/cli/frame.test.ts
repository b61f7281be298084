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
