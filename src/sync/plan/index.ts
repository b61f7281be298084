import { formatProblem, InputError, NotFoundError } from '../../base/errors.ts';
import type { Item } from '../../base/items.ts';
import { append } from '../../base/lists.ts';
import type { Runner } from '../../core/index.ts';
import type { Change, Operation } from '../../diff/index.ts';
import { Estate, PlannedReader } from '../../estate/index.ts';
import { idOf } from '../claims.ts';
import type { Config } from '../config.ts';
import { type ConfigEntry, problemAt, titleOf } from '../entry.ts';
import type { UncheckedItem, Undeclared } from '../findings.ts';
import type { PlanFlags } from '../flags.ts';
import { changedElsewhere, closeEdges, listsToPrune, prunings } from '../prune/index.ts';
import { ofDeclaredServices, stopsPrune } from '../prune/services.ts';
import { withoutExcludedLists } from '../roles/exclusion.ts';
import { type Run, type RunOptions, warningsOf } from '../run.ts';
import { refuseSkips, skipWarning } from '../skips.ts';
import { refuseOtherServer } from '../undo/file.ts';
import { protectedAmong } from './deletions.ts';
import { ignoredEmpties } from './empties.ts';
import { Only } from './only.ts';
import { Planner } from './planner.ts';
import { Rotation } from './rotate.ts';
import { type Selector, selectorOf } from './selectors.ts';

export interface Plan extends Run {
  /** What each entry may write when the plan is applied. */
  operations: ReadonlyMap<ConfigEntry, readonly Operation[]>;
  /** The object that each entry is about. */
  subjects: ReadonlyMap<ConfigEntry, Item>;
  /** The entries that have nothing to write, but whose running job has to end before others can use their object. */
  awaited: ReadonlySet<ConfigEntry>;
  /** The run that made the plan. It holds the values that files and resolvers gave. */
  planner: Runner;
  /** The address of the server. */
  server: string;
}

export interface PlanOptions extends RunOptions, Pick<PlanFlags, 'prune' | 'only' | 'rotate'> {
  /** Plan as if each unset secret had some value. Such a plan cannot be applied. */
  no_secrets?: boolean | undefined;
  /** Be part of the runner's own check run: see what its tasks have planned, and let them see this. */
  samePlan?: boolean | undefined;
}

/** An object that the same plan deletes is not left broken by another deletion. */
function dropDoomed(changes: readonly Change[]): void {
  const doomed = new Set(changes.filter(({ action }) => action === 'delete').map(idOf));
  for (const change of changes.filter(({ broken }) => broken)) {
    change.broken = change.broken?.filter((one) => !doomed.has(idOf(one)));
    if (!change.broken?.length) delete change.broken;
  }
}

/** Throws unless the organization that a run keeps to exists, or is declared. */
async function checkOrganization({ server }: Planner, { organization, entries }: Config): Promise<void> {
  const declared = entries.find(
    ({ kind, args }) =>
      kind === 'organization' && organization !== undefined && [args.name, args.new_name].includes(organization),
  );
  const message = 'cannot be used in a run that keeps to this organization.';
  if (declared?.args.new_name) throw new InputError([problemAt(declared, { path: ['new_name'], message })]);
  if (organization === undefined || declared || (await server.get_one('organizations', { name: organization }))) return;
  const error = await server.resolve('organizations', { name: organization }).catch((cause: NotFoundError) => cause);
  throw error instanceof NotFoundError ? new InputError([{ path: ['--organization'], message: error.message }]) : error;
}

/** Warns of each empty value that counts as omitted, and that would have changed something if it did not. */
async function warnOfEmpties(planner: Planner, outcomes: Run['outcomes']): Promise<UncheckedItem[]> {
  const estate = new Estate(new PlannedReader(planner.server, planner.reading.view));
  const lists = outcomes.map(async ({ entry }) => {
    const self = planner.subjects.get(entry);
    return (self ? await ignoredEmpties(estate, entry, self) : []).map((option) => {
      const message =
        "is empty, which counts as not given, so the server's value stays. To clear it, use state: enforced or --exact.";
      const problem = problemAt(entry, { path: [option], message });
      return { what: 'empty value', item: titleOf(entry), location: problem.location, msg: formatProblem(problem) };
    });
  });
  return (await Promise.all(lists)).flat();
}

/** Runs every entry in check mode. Throws an `InputError` with all the mistakes, so a plan is always whole. */
export async function planConfig(runner: Runner, given: Config, options: PlanOptions = {}): Promise<Plan> {
  const { catalog } = runner;
  const config = withoutExcludedLists(given, catalog.lists);
  const { modules } = runner.options;
  const { exact, organization } = config;
  const selectors = (flag: string, texts: readonly string[] = []): Selector[] =>
    texts.map((text) => ({ ...selectorOf(catalog, modules, flag, text), organization }));
  const only = options.only?.length ? new Only(catalog, config.entries, selectors('--only', options.only)) : undefined;
  // Enforced items need no prune to be exact, so under --only that is needed just to find an object that is not declared.
  const pruning = Boolean(options.prune) || (exact && (only?.seeksUndeclared ?? true));
  const entries = only?.entries(pruning) ?? config.entries;
  const rotations = selectors('--rotate', options.rotate).map((selector) => new Rotation(entries, selector));
  const planner = await Planner.open(runner, { ...config, entries }, { ...options, pruning });
  const { claims, reading, server, operations, subjects } = planner;
  await checkOrganization(planner, config);
  if (config.undo) await refuseOtherServer(config.undo, reading.view);

  const doubts: UncheckedItem[] = [];
  const undeclared: Undeclared[] = [];
  const doubt = (one: UncheckedItem): void => void doubts.push(one);
  const covered = pruning ? await ofDeclaredServices(catalog, server, config, doubt) : new Set<string>();
  const listed = listsToPrune(catalog, { ...config, listed: covered }, doubt);
  if (pruning) append(doubts, config.unpruned);
  const edged = entries.filter(({ kind, unpruned }) => listed.has(kind) && !unpruned);
  if (listed.size && !exact) await closeEdges(catalog, server, edged, organization);
  const declared = await planner.plan(entries);
  // What `--only` leaves out anyway is not missed.
  const skipped = [...(only ? [] : config.skipped), ...planner.unserved()];
  if (exact) refuseSkips(skipped);

  const strays =
    listed.size && !stopsPrune(catalog, planner.unservedEntries(), doubt)
      ? await prunings({
          ...{ task: reading, modules, listed, claims, exact, organization, resolve: planner.resolve },
          picks: only && ((module, row) => only.takes(claims, module, row)),
          doubt,
          leave: (one) => undeclared.push(one),
        })
      : [];
  const pruned = await planner.plan(strays);
  const replaced = await planner.plan(await planner.dropped.replacements(reading.view, claims));
  const outcomes = [...declared, ...pruned, ...replaced];
  planner.refuse([
    ...(only?.problems() ?? []),
    ...rotations.flatMap((rotation) => rotation.problems(outcomes)),
    ...protectedAmong(catalog, claims, [...operations.values()].flat()),
  ]);
  dropDoomed(outcomes.flatMap(({ changes }) => changes));
  if (exact && !only && organization === undefined && listed.has('settings')) {
    const found = await changedElsewhere(server, reading.view, entries, claims, listed);
    append(undeclared, found.undeclared);
    append(doubts, found.unchecked);
  }
  append(doubts, await warnOfEmpties(planner, declared));

  const unchecked = outcomes.flatMap(({ entry, unchecked }) =>
    unchecked.map((one) => ({ ...one, item: titleOf(entry), location: entry.location })),
  );
  const warnings = [...config.warnings, ...reading.warnings, ...doubts.map(({ msg }) => msg), ...warningsOf(outcomes)];
  return {
    outcomes,
    operations,
    subjects,
    awaited: planner.awaited(outcomes),
    planner: planner.runner,
    server: reading.view.client.host,
    warnings: [...new Set([...warnings, ...skipped.map(skipWarning)])],
    skipped,
    unchecked: [...config.unapplied, ...unchecked, ...planner.uncomparedSecrets(), ...doubts],
    undeclared: [...undeclared, ...planner.undeclaredSecrets()],
  };
}
