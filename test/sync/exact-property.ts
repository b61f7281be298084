import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Cli } from '../support/cli.ts';
import { EVERY_TYPE, fill } from '../support/every-type.ts';
import { runnerOn } from '../support/harness.ts';
import { startScriptedProxy } from '../support/scripted-proxy.ts';
import { syncOn } from './harness.ts';
import { editorOn } from './raw-edits.ts';

export const CUSTOM_ROLES: typeof EVERY_TYPE = [
  ['role_definition', { name: 'Dump Looker', content_type: 'awx.inventory', permissions: ['awx.view_inventory'] }],
  ['role_user_assignment', { role_definition: 'Dump Looker', user: 'dump-ann', object: 'Webs' }],
];

export const secretsFor = (yaml: string) =>
  Object.fromEntries(
    [...yaml.matchAll(/!env (\w+)/g)].map(([, name]) => [name, 'https://user:another@secret.invalid/']),
  );

/** The commands of the properties, each of which fails the test with `story` unless it ends as expected. */
function commandsOn(cli: Cli, story: string[]) {
  const run = async (words: string[], codes: number[], options = {}) => {
    const result = await cli.run(words, options);
    if (!codes.includes(result.code))
      throw new Error([...story, words.join(' '), result.stdout, result.stderr].join('\n'));
    return result;
  };
  const withFile = (command: string[], yaml: string, codes = [0], { env = {}, ...more } = {}) =>
    run([...command, cli.write('state.yml', yaml)], codes, { env: { ...secretsFor(yaml), ...env }, ...more });
  const dump = async () => (await run(['dump'], [0])).stdout;
  const expectDump = async (yaml: string, when: string) => {
    const heading = `${story.join('\n')}\n${when}\n`;
    expect(heading + (await dump())).toBe(heading + yaml);
  };
  return { withFile, dump, expectDump };
}

/** Applies a dump exactly, with an undo file, and stops dead at the given write. */
async function applyCutOff(cli: Cli, withFile, yaml: string, writes: number) {
  const stop = new AbortController();
  let left = writes;
  const proxy = await startScriptedProxy(cli.sandbox.url, ({ line }) => {
    if (/^(GET|OPTIONS)|tokens\//.test(line) || left-- > 0) return undefined;
    stop.abort();
    return { status: 400, headers: { 'content-type': 'application/json' }, body: '{"detail": "Cut off."}' };
  });
  const options = { env: { CONTROLLER_HOST: proxy.url }, signal: stop.signal };
  await withFile(['apply', '--exact', '--yes', '--undo-file', 'undo.yml'], yaml, [0, 2, 130], options).finally(
    proxy.close,
  );
}

/**
 * Edits a server at random, round after round. Whenever its dump changes, an exact plan of the first dump shows drift,
 * and applying that, in whole or in part, can be undone. Applying it in the end brings the first dump back.
 * Gives the number of rounds with drift.
 */
export async function expectExactAndUndo(cli: Cli, seed: number, rounds: number) {
  const story: string[] = [];
  const { withFile, dump, expectDump } = commandsOn(cli, story);
  const edit = editorOn((...request) => syncOn(cli.sandbox).api(...request), seed);
  const runner = runnerOn(cli.sandbox, {}, { retryDelay: undefined });
  await fill(runner, [...EVERY_TYPE, ...CUSTOM_ROLES]).finally(() => runner.close());
  // This gives the secrets that the server does not mask the values of their variables.
  await withFile(['apply', '--exact', '--yes'], await dump());
  let first = await dump();
  let drifts = 0;
  for (let round = 0; round < rounds; round++) {
    story.splice(0, Infinity, `seed ${seed}, round ${round}`);
    for (let count = 0; count <= round % 4; count++) story.push(await edit());
    const edited = await dump();
    if (edited === first) continue;
    drifts++;
    const { changed } = (await withFile(['plan', '--exact', '--detailed-exitcode', '--json'], first, [3])).json;
    if (changed) {
      await applyCutOff(cli, withFile, first, round % 2 ? Infinity : (round / 2) % 5);
      const undo = readFileSync(join(cli.dir, 'undo.yml'), 'utf8');
      story.push(undo);
      await withFile(['apply', '--yes'], undo);
      // A label that nothing carries cannot be deleted, and the file says so.
      if (!undo.includes('the absence of the new label')) await expectDump(edited, 'after the undo');
      await withFile(['apply', '--exact', '--yes'], first);
    }
    const left = (await withFile(['plan', '--exact', '--json'], first)).json;
    expect([story, left.changes]).toEqual([story, []]);
    if (!left.undeclared.length) await expectDump(first, 'after the exact apply');
    else {
      // What was left alone is part of the server from now on. Everything that was there before still is.
      const [lines, before] = [(await dump()).split('\n'), first];
      expect([story, before.split('\n').filter((line) => !lines.includes(line))]).toEqual([story, []]);
      first = lines.join('\n');
      await withFile(['apply', '--exact', '--yes'], first);
    }
  }
  return drifts;
}
