import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { useCli } from '../support/cli.ts';

const folder = resolve('../shared/ansible/playbooks');
const cli = useCli();

test.each(readdirSync(folder).filter((name) => name.endsWith('.yml')))('%s passes its own checks', async (name) => {
  const { code, stdout, stderr } = await cli().run(['run', name, '--vault-password-file', 'files/vault-password'], {
    cwd: folder,
  });
  expect(code ? stdout + stderr : '').toBe('');
  expect(stdout).toMatch(/ok=[1-9].* failed=0/);
});
