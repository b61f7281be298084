import { readdirSync, readFileSync } from 'node:fs';
import { useCli } from '../support/cli.ts';

// Users keep saved plans and undo files, so every later release must read these samples. Never regenerate them.
const cli = useCli();

function copySample(folder: string) {
  const source = new URL(`../support/${folder}/`, import.meta.url);
  for (const name of readdirSync(source))
    cli().write(name, readFileSync(new URL(name, source), 'utf8').replace('http://127.0.0.1:18052', cli().sandbox.url));
}

test('a saved plan of format 1 is still applied, and its undo file still takes it back', async () => {
  copySample('stored-1');
  const before = (await cli().run('dump')).stdout;
  const applied = await cli().run('apply --plan plan.json -e stage=live', { env: { LOGIN_PASSWORD: 'hush-hush' } });
  expect([applied.code, applied.stdout]).toEqual([0, expect.stringContaining('changed=8 ')]);
  expect((await cli().run('apply undo.yml --yes')).code).toBe(0);
  expect((await cli().run('dump')).stdout).toBe(before);
});

test('a saved plan of format 2 is still applied with its overlays', async () => {
  copySample('stored-2');
  expect((await cli().run('apply --plan plan.json')).code).toBe(0);
  const { json } = await cli().run('get inventory Shop --json');
  expect([JSON.parse(json.variables), json.total_hosts]).toEqual([{ stage: 'live', port: 8080 }, 1]);
});
