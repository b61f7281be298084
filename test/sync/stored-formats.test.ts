import { readFileSync } from 'node:fs';
import { useCli } from '../support/cli.ts';

// Users keep saved plans and undo files, so every later release must read these samples. Never regenerate them.
const cli = useCli();

test('a saved plan of format 1 is still applied, and its undo file still takes it back', async () => {
  for (const name of ['change.yml', 'plan.json', 'undo.yml']) {
    const text = readFileSync(new URL(`../support/stored-1/${name}`, import.meta.url), 'utf8');
    cli().write(name, text.replace('http://127.0.0.1:18052', cli().sandbox.url));
  }
  const before = (await cli().run('dump')).stdout;
  const applied = await cli().run('apply --plan plan.json -e stage=live', { env: { LOGIN_PASSWORD: 'hush-hush' } });
  expect([applied.code, applied.stdout]).toEqual([0, expect.stringContaining('changed=8 ')]);
  expect((await cli().run('apply undo.yml --yes')).code).toBe(0);
  expect((await cli().run('dump')).stdout).toBe(before);
});
