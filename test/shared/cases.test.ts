import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { useCli } from '../support/cli.ts';

const folder = resolve('../shared/cases');
const cli = useCli();

test.each(readdirSync(folder).filter((name) => name.endsWith('.yml')))('%s passes on a fresh sandbox', async (name) => {
  const { code, stdout, stderr } = await cli().run(['run', join(folder, name)]);
  expect(code ? stdout + stderr : '').toBe('');
  expect(stdout).toMatch(/ok=[1-9].* failed=0/);
});
