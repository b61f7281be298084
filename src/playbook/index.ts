import { InputError, TowerError } from '../base/errors.ts';
import { append } from '../base/lists.ts';
import { ACTIONS } from './actions/index.ts';
import { matchHosts } from './inventory/patterns.ts';
import { readInventory } from './inventory/read.ts';
import { Loader } from './load/loader.ts';
import { findPlaybook } from './load/playbook-search.ts';
import { loadPlays } from './load/plays.ts';
import { listOf, taskName, tasksOf } from './model.ts';
import type { PlaybookOptions, Summary } from './options.ts';
import { preflight } from './preflight.ts';
import { PlayRun } from './run/play.ts';
import { Run } from './run/state.ts';
import { loginSecrets } from './secrets.ts';
import { startAt } from './start-at.ts';
import { checkLists } from './syntax-check.ts';
import { isSelected } from './tags.ts';

export { readAnsibleConfig } from './ansible-config.ts';
export type { Counts, Event, PlaybookOptions, ResultEvent, Summary } from './options.ts';
export { isUnlogged } from './run/no-log.ts';

export interface PlayOutline {
  name: string;
  hosts: string;
  tags: readonly string[];
  tasks: { name: string; tags: readonly string[] }[];
}

/** Playbooks that have been read and found sound. */
export interface Playbook {
  /** The plays, with the tasks that the tags select. */
  outline(): PlayOutline[];
  /** To be called once. A failure or an interrupt is part of the summary. */
  run(): Promise<Summary>;
}

function outlineOf({ scope: { play }, run }: PlayRun): PlayOutline {
  const hosts = listOf(play.entry.hosts).join(',');
  const tasks = play.sections
    .flatMap(tasksOf)
    .filter(({ scope }) => isSelected(scope, run.options))
    .map((step) => ({ name: taskName(step), tags: step.scope.tags.toSorted() }));
  return { name: String(play.entry.name ?? hosts), hosts, tags: play.tags, tasks };
}

async function runPlays(run: Run, plays: readonly PlayRun[]): Promise<Summary> {
  const { summary, hosts, background, signal } = run;
  try {
    for (const play of plays) if (!(await play.perform())) break;
    await background.settle();
    signal.throwIfAborted();
    return { ...summary, error: [...hosts.values()].find((host) => host.error)?.error };
  } catch (error) {
    if (!(error instanceof TowerError)) throw error;
    return { ...summary, error, stopped: true };
  }
}

/** Reads playbooks with their imports, roles and inventory. Throws an `InputError` with every mistake in them. */
export async function loadPlaybook(files: readonly string[], options: PlaybookOptions): Promise<Playbook> {
  const {
    secrets,
    options: { env, cwd },
  } = options.runner;
  // A task may print these before any has connected.
  secrets.add(loginSecrets(env));
  const loader = new Loader(options, ACTIONS);
  const run = new Run(loader, readInventory(loader));
  if (options.limit && !matchHosts(run.inventory, options.limit).length)
    throw new InputError(`--limit ${options.limit} matches no host.`);
  const plays: PlayRun[] = [];
  await loader.gather(async () => {
    for (const name of files) {
      const file = findPlaybook(name, cwd, loader.config);
      const loaded = await loader.attempt({ file }, () => loadPlays(loader, file, !plays.length));
      append(
        plays,
        loaded.map((scope) => new PlayRun(run, scope)),
      );
    }
    for (const play of plays) await preflight(play);
    if (options.syntaxCheck) await checkLists(plays);
  });
  const chosen = options.startAtTask ? await startAt(plays, options.startAtTask) : plays;
  return { outline: () => chosen.map(outlineOf), run: () => runPlays(run, chosen) };
}
