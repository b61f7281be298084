import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { readBytes } from '../../src/base/files.ts';
import { useCli } from '../support/cli.ts';

const LIMIT = 32 * 2 ** 20;
const cli = useCli();

/** Reads a named pipe into which another process writes this many bytes. */
async function throughPipe(size: number): Promise<number> {
  const pipe = join(cli().dir, 'pipe');
  execFileSync('mkfifo', [pipe]);
  const writer = spawn('sh', ['-c', `head -c ${size} /dev/zero > "$0"`, pipe], { stdio: 'ignore' });
  try {
    return readBytes(pipe).length;
  } finally {
    await once(writer, 'exit');
  }
}

test('a pipe is read up to the limit', async () => {
  expect(await throughPipe(LIMIT)).toBe(LIMIT);
});

test('a pipe over the limit is refused', async () => {
  await expect(throughPipe(LIMIT + 1)).rejects.toThrow('pipe: cannot be read: it is over the limit of 32 MB.');
});

test.each(['team --args -', 'plan config.yml --ask-vault-pass'])('standard input has the limit in %s', async (line) => {
  const { code, stderr } = await cli().run(line, { stdin: '#'.repeat(LIMIT + 1) });
  expect([code, stderr]).toEqual([
    1,
    expect.stringContaining('<stdin>: cannot be read: it is over the limit of 32 MB.'),
  ]);
});
