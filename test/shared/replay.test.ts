import { execFile } from 'node:child_process';
import { startSandbox } from '../../src/sandbox/index.ts';

const STEPS = 618;

// These expect the hosts in files of a real repository, which the sandbox does not fetch.
const ALLOWED_TO_FAIL = [12, 13, 17, 23].map((step) => `inventory-sources step ${step}`);

test('the sandbox answers as AWX 24.6.1 was recorded to', async () => {
  const sandbox = await startSandbox();
  const env = { ...process.env, TOWER_USERNAME: sandbox.username, TOWER_PASSWORD: sandbox.password };
  const output = await new Promise<string>((resolve) => {
    const args = ['../shared/awx-24.6.1/replay.mjs', sandbox.url];
    execFile(process.execPath, args, { env, timeout: 110_000 }, (_, stdout, stderr) => resolve(stdout + stderr));
  });
  await sandbox.close();

  const failures = output.split(/^FAIL /m).slice(1);
  expect(failures.filter((failure) => !ALLOWED_TO_FAIL.some((step) => failure.startsWith(`${step} `)))).toEqual([]);
  expect(output).toContain(`${STEPS - ALLOWED_TO_FAIL.length} passed, ${ALLOWED_TO_FAIL.length} failed`);
}, 120_000);
