import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Cli } from '../support/cli.ts';
import { EVERY_TYPE, fill } from '../support/every-type.ts';
import { runnerOn } from '../support/harness.ts';
import { CUSTOM_ROLES, secretsFor } from '../sync/exact-property.ts';
import { syncOn } from '../sync/harness.ts';
import { editorOn } from '../sync/raw-edits.ts';
import { commentsIn, restyled, type Style } from './styles.ts';

/** The text of each file in a folder, by its path. */
export function filesIn(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((one) => one.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name)).sort();
  return Object.fromEntries(paths.map((path) => [path, readFileSync(path, 'utf8')]));
}

export async function fillServer(cli: Cli) {
  const runner = runnerOn(cli.sandbox, {}, { retryDelay: undefined });
  await fill(runner, [...EVERY_TYPE, ...CUSTOM_ROLES]).finally(() => runner.close());
}

export interface Trial {
  style: Style;
  /** One file for each list, in place of one for all. */
  split: boolean;
  seed: number;
  rounds: number;
}

/**
 * Dumps a server into commented files, and then edits the server at random and pulls, round after round. After each
 * pull the exact plan is empty, the files have all their comments and their style, and another pull changes no byte.
 * Gives the number of pulls that edited a file.
 */
export async function expectPullsToSettle(cli: Cli, { style, split, seed, rounds }: Trial) {
  const name = `pulled-${seed}`;
  const folder = join(cli.dir, name);
  const story: string[] = [];
  const run = async (words: string) => {
    const result = await cli.run(words, { env: secretsFor(Object.values(filesIn(cli.dir)).join('\n')) });
    if (result.code !== 0) throw new Error([...story, words, result.stderr, result.stdout.slice(0, 2000)].join('\n'));
    return result;
  };
  if (split) await run(`dump --out ${name}`);
  else cli.write(`${name}/all.yml`, (await run('dump')).stdout);
  for (const [index, [file, text]] of Object.entries(filesIn(folder)).entries())
    cli.write(file.slice(cli.dir.length), restyled(text, style, seed + index));
  // This gives the secrets that the server does not mask the values of their variables.
  await run(`apply ${name} --yes`);
  const typed = filesIn(folder);
  expect(commentsIn(Object.values(typed).join('')).length).toBeGreaterThan(50);
  expect((await run(`pull ${name} --prune --json`)).json).toMatchObject({ changed: false, left: [], missing: [] });

  const edit = editorOn((...request) => syncOn(cli.sandbox).api(...request), seed);
  let edited = 0;
  for (let round = 0; round < rounds; round++) {
    story.splice(0, Infinity, `seed ${seed}, round ${round}`);
    for (let count = 0; count < 2 + (round % 4) * 2; count++) story.push(await edit());
    const { changed, diff, left, missing } = (await run(`pull ${name} --prune --json`)).json;
    story.push(diff);
    edited += Number(changed);
    expect([story, left, missing]).toEqual([story, [], []]);
    const { changes, undeclared } = (await run(`plan ${name} --exact --json`)).json;
    expect([story, changes, undeclared]).toEqual([story, [], []]);
    const pulled = filesIn(folder);
    for (const [file, before] of Object.entries(typed)) {
      const after = pulled[file];
      const habits = (text: string) => [
        text[0] === '\ufeff',
        /\r\n/.test(text),
        /(?<!\r)\n/.test(text),
        /\n$/.test(text),
      ];
      expect([story, file, commentsIn(after), habits(after)]).toEqual([
        story,
        file,
        commentsIn(before),
        habits(before),
      ]);
    }
    expect([story, (await run(`pull ${name} --prune --json`)).json.changed]).toEqual([story, false]);
    expect(filesIn(folder)).toEqual(pulled);
  }
  return edited;
}
