import { execFile } from 'node:child_process';
import { chmodSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { startSandbox } from '../../src/sandbox/index.ts';

/** Makes a test of each script or playbook in a folder. */
export function testScripts(folder: string): void {
  const bin = mkdtempSync(join(tmpdir(), 'towerkit-bin-'));

  // The cases are scripts that call the built command by its name.
  beforeAll(() => {
    writeFileSync(join(bin, 'towerkit'), `#!/bin/sh\nexec "${process.execPath}" "${resolve('dist/cli.js')}" "$@"\n`);
    chmodSync(join(bin, 'towerkit'), 0o755);
  });
  afterAll(() => rmSync(bin, { recursive: true }));

  test.each(readdirSync(folder))(
    '%s passes on a fresh sandbox',
    async (name) => {
      const sandbox = await startSandbox();
      const env = {
        PATH: `${bin}${delimiter}${process.env.PATH}`,
        HOME: bin,
        CONTROLLER_HOST: sandbox.url,
        CONTROLLER_USERNAME: sandbox.username,
        CONTROLLER_PASSWORD: sandbox.password,
      };
      const [program, ...words] = name.endsWith('.yml') ? [join(bin, 'towerkit'), 'run'] : ['bash'];
      const failure = await promisify(execFile)(program, [...words, join(folder, name)], { env, cwd: bin })
        .then(
          () => '',
          ({ code, stdout, stderr }) => `exit ${code}\n${stdout}${stderr}`,
        )
        .finally(() => sandbox.close());
      expect(failure).toBe('');
    },
    120_000,
  );
}
