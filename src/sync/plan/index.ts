import { formatProblem, InputError, NotFoundError, type Problem } from '../../base/errors.ts';
import { type Item, nameOf } from '../../base/items.ts';
import type { Runner } from '../../core/index.ts';
import type { Change, Operation } from '../../diff/index.ts';
import { Estate, PlannedReader } from '../../estate/index.ts';
import { idOf } from '../claims.ts';
import type { Config } from '../config.ts';
import { type ConfigEntry, problemAt, titleOf } from '../entry.ts';
import type { UncheckedItem, Undeclared } from '../findings.ts';
import type { PlanFlags } from '../flags.ts';
import { closeEdges, listsToPrune, prunings, undeclaredSettings } from '../prune/index.ts';
import { type Run, type RunOptions, warningsOf } from '../run.ts';
import { protectedAmong } from './deletions.ts';
import { ignoredEmpties } from './empties.ts';
import { Planner } from './planner.ts';
import { markRotations, matchesNothing, type Selector, select, selectorOf } from './selection.ts';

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

/** An entry that `--only` leaves out, but whose object has to be known, so that nothing deletes it. */
function passive(entry: ConfigEntry): ConfigEntry[] {
  const { module, args, stage } = entry;
  if (args.state === 'absent' || stage) return [];
  const found = module.resource && !args[`new_${module.resource.identity[0]}`] && { state: 'exists' };
  return [{ ...entry, args: { ...args, ...found }, passive: true }];
}

/** Throws unless the organization that a run keeps to exists, or is declared. */
async function checkOrganization({ server }: Planner, { organization, entries }: Config): Promise<void> {
  const declared = entries.some(({ kind, args }) => kind === 'organization' && args.name === organization);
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
export async function planConfig(runner: Runner, config: Config, options: PlanOptions = {}): Promise<Plan> {
  const { catalog } = runner;
  const { modules } = runner.options;
  const { exact, organization } = config;
  const selectors = (flag: string, texts: readonly string[] = []): Selector[] =>
    texts.map((text) => selectorOf(catalog, modules, flag, text));
  const only = selectors('--only', options.only);
  const { chosen, unmatched } = only.length
    ? select(catalog, config.entries, only)
    : { chosen: undefined, unmatched: [] };
  // Enforced items need no prune to be exact, so under --only that is needed just to find an object that is not declared.
  const pruning = Boolean(options.prune) || (exact && (!chosen || unmatched.length > 0));
  const deleting = [...(chosen ?? [])].some(({ args }) => args.state === 'absent');
  const entries = config.entries.flatMap((entry) => {
    if (!chosen || chosen.has(entry)) return [entry];
    return pruning || (deleting && entry.protected) ? passive(entry) : [];
  });
  const mistakes: Problem[] = [
    ...markRotations(entries, selectors('--rotate', options.rotate)),
    ...(pruning ? [] : unmatched.map(matchesNothing)),
  ];
  const planner = await Planner.open(runner, { ...config, entries }, mistakes, { ...options, whole: exact && pruning });
  const { claims, reading, server } = planner;
  await checkOrganization(planner, config);

  const doubts: UncheckedItem[] = [];
  const undeclared: Undeclared[] = [];
  const listed = pruning ? listsToPrune(catalog, config, (one) => doubts.push(one)) : new Set<string>();
  const edged = entries.filter(({ kind }) => listed.has(kind));
  if (listed.size && !exact) await closeEdges(catalog, server, edged, organization);
  const declared = await planner.plan(entries);

  const isPicked = (kind: string, row: Item): boolean => {
    const { inline, parents } = catalog.ofType(row.type) ?? {};
    const holders = Object.entries(inline ? (parents ?? {}) : {}).map(([field, endpoint]) =>
      claims.declared.get(idOf({ type: catalog.kind(endpoint).type, id: row[field] })),
    );
    const picking = unmatched.filter((one) => one.kind === kind && one.name === nameOf(row));
    for (const selector of picking) missed.delete(selector);
    return picking.length > 0 || holders.some((holder) => holder && !holder.passive);
  };
  const missed = new Set(pruning ? unmatched : []);
  const strays = listed.size
    ? await prunings({
        ...{ task: reading, modules, listed, claims, exact, organization, resolve: planner.resolve },
        picks: chosen && isPicked,
        doubt: (one) => doubts.push(one),
        leave: (one) => undeclared.push(one),
      })
    : [];
  const outcomes = [...declared, ...(await planner.plan(strays))];
  outcomes.push(...(await planner.plan(await planner.dropped.replacements(reading.view, claims))));
  const { operations, subjects } = planner;
  planner.refuse([
    ...[...missed].map(matchesNothing),
    ...protectedAmong(catalog, claims, [...operations.values()].flat()),
  ]);
  dropDoomed(outcomes.flatMap(({ changes }) => changes));
  if (exact && !chosen && organization === undefined && listed.has('settings'))
    undeclared.push(...(await undeclaredSettings(server, reading.view, entries)));
  doubts.push(...(await warnOfEmpties(planner, declared)));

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
    warnings: [...new Set(warnings)],
    unchecked: [...config.unapplied, ...unchecked, ...planner.uncomparedSecrets(), ...doubts],
    undeclared: [...undeclared, ...planner.undeclaredSecrets()],
  };
}
