import { InputError, inOrder } from '../../base/errors.ts';
import type { Runner } from '../../core/index.ts';
import type { Config } from '../config.ts';
import { isFolder } from '../files.ts';
import type { UncheckedItem } from '../findings.ts';
import { selectorOf } from '../plan/selectors.ts';
import { skipWarning } from '../skips.ts';
import { Drafts } from './drafts.ts';
import type { Findings } from './findings.ts';
import { patchOf } from './patch.ts';
import type { Pull, Remainder } from './report.ts';
import { Rounds } from './round.ts';
import { Server } from './server.ts';

export interface PullRequest {
  paths: readonly string[];
  /** Reads the paths as an exact plan would. `read` gives the text of each file. */
  load(paths: readonly string[], read: (file: string) => string): Promise<Config>;
  check?: boolean | undefined;
  prune?: boolean | undefined;
  only?: readonly string[] | undefined;
  onProgress?: ((done: number, total: number) => void) | undefined;
}

/** No chain of edits that lead to further edits is nearly this long. */
const MAX_ROUNDS = 20;

const UNSEEN: UncheckedItem = {
  what: 'hidden part of the server',
  item: 'login',
  msg: 'This login does not see everything, so the files may still lack some objects.',
};

async function read({ load, paths }: PullRequest, drafts: Drafts, { secrets }: Runner): Promise<Config> {
  const config = await load([...paths, ...drafts.created], drafts.read);
  if (config.undo) throw new InputError('An undo file holds only what one apply touched, so it cannot be pulled.');
  if (config.problems.length) throw new InputError(secrets.redact(inOrder(config.problems)));
  // An implied entry has no item that could be edited.
  return { ...config, entries: config.entries.filter(({ implied }) => !implied) };
}

/** Goes on until a round edits nothing. Gives the findings of the first round and of that last one. */
async function settle(rounds: Rounds, original: Config, reread: () => Promise<Config>): Promise<[Findings, Findings]> {
  const first = await rounds.next(original);
  let last = first;
  try {
    for (let count = 0; last.edited; count++) {
      if (count === MAX_ROUNDS) throw new InputError('The edits do not come to an end.');
      last = await rounds.next(await reread());
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError([
      { message: 'No file was written, because the edited files would have these mistakes:' },
      ...error.problems,
    ]);
  }
  return [first.findings, last.findings];
}

const byPlace = (a: Remainder, b: Remainder): number =>
  (a.location?.file ?? '').localeCompare(b.location?.file ?? '') || (a.location?.line ?? 0) - (b.location?.line ?? 0);

/** Edits the variable files until an exact plan of them is empty, as far as that can be done safely. */
export async function pull(runner: Runner, request: PullRequest): Promise<Pull> {
  const { paths, check, prune = false, only = [], onProgress } = request;
  const drafts = new Drafts();
  const original = await read(request, drafts, runner);
  const { catalog, options, secrets } = runner;
  const selectors = only.map((text) => ({
    ...selectorOf(catalog, options.modules, '--only', text),
    organization: original.organization,
  }));
  const server = await Server.open(runner, original);
  const how = { prune, selectors, folders: paths.filter(isFolder), onProgress };
  for (;;) {
    const refusals = drafts.refused.size;
    const rounds = new Rounds(server, drafts, how);
    const [first, last] = await settle(rounds, original, () => read(request, drafts, runner));
    // A file that turns out to be unsafe keeps none of its edits, so the pull starts again without it.
    if (drafts.refused.size > refusals) {
      drafts.reset();
      continue;
    }
    if (!check) drafts.save();
    // A line is that of the file as it is on the disk now.
    const placed = (list: 'missing' | 'left'): Remainder[] =>
      last[list]
        .map((one) => (check && first[list].find(({ item, msg }) => item === one.item && msg === one.msg)) || one)
        .sort(byPlace);
    const files = drafts.changed.map(({ file }) => file);
    const { changes, variables } = rounds.editing;
    const warnings = [
      ...original.warnings,
      ...original.skipped.map(skipWarning),
      ...server.task.warnings,
      ...(server.seesAll ? [] : [UNSEEN.msg]),
      ...(variables.length
        ? [
            `New secrets are written as !env. Before an apply has to write one, set its variable: ${variables.join(', ')}.`,
          ]
        : []),
    ];
    const found = {
      changes,
      missing: placed('missing'),
      left: placed('left'),
      refused: [...drafts.refused].map(([file, why]) => ({ file, msg: `It is left as it is, because ${why}.` })),
      unchecked: [
        ...original.unapplied,
        ...original.skipped.map(({ item, location, msg }) => ({ what: 'list', item, location, msg })),
        ...last.unchecked,
        ...(server.seesAll ? [] : [UNSEEN]),
      ],
      warnings: [...new Set(warnings)],
    };
    const diff = patchOf(
      drafts,
      original.parts.map(({ holder }) => holder),
      secrets,
    );
    return { changed: files.length > 0, files, ...secrets.redact(found), diff };
  }
}
