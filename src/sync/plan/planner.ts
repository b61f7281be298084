import { InputError, inOrder, NoServiceError, type Problem } from '../../base/errors.ts';
import { type Item, nameOf } from '../../base/items.ts';
import { locate } from '../../base/yaml.ts';
import { type Result, type Runner, type RunTaskOptions, runEntries, type Task, TowerModule } from '../../core/index.ts';
import type { KeptSecret, Operation } from '../../diff/index.ts';
import { ConnectionError } from '../../http/index.ts';
import { Claims, idOf } from '../claims.ts';
import type { Config } from '../config.ts';
import { type ConfigEntry, problemAt, titleOf } from '../entry.ts';
import type { Skip, UncheckedItem, Undeclared } from '../findings.ts';
import { repeatsIn } from '../repeats.ts';
import { expectAll, isFatal, type Run, type RunOptions, taskOptionsOf } from '../run.ts';
import { skipOf } from '../skips.ts';
import { titleOfTask } from '../titles.ts';
import { writesOutside } from './boundary.ts';
import { Dropped } from './dropped.ts';
import { explain } from './explain.ts';

export interface PlannerOptions extends RunOptions {
  no_secrets?: boolean | undefined;
  samePlan?: boolean | undefined;
  /** The plan looks for objects that the files do not declare. An exact one then reads every list whole. */
  pruning: boolean;
}

const UNCHANGED: Result = { changed: false, changes: [] };

/** Throws all these problems as one error, if there are any. */
function refuseAny({ secrets }: Runner, problems: readonly Problem[]): void {
  if (problems.length) throw new InputError(secrets.redact(inOrder(problems)));
}

/** Runs entries in check mode, each seeing what those before it have planned, and keeps what they would do. */
export class Planner {
  readonly operations = new Map<ConfigEntry, Operation[]>();
  readonly subjects = new Map<ConfigEntry, Item>();
  readonly dropped = new Dropped();
  /** Reads the server as it would be after the plan so far. */
  readonly server: TowerModule;
  readonly #kept = new Map<ConfigEntry, KeptSecret[]>();
  readonly #changed = new Set<ConfigEntry>();
  /** The entries that need a service which the server lacks, each with the reason. */
  readonly #unserved = new Map<ConfigEntry, string>();
  readonly #usedByWrites = new Set<string>();
  #apiCheck: Promise<unknown> | undefined;

  private constructor(
    readonly runner: Runner,
    readonly reading: Task,
    readonly claims: Claims,
    private readonly config: Config,
    private readonly problems: Problem[],
    private readonly options: PlannerOptions,
  ) {
    this.server = new TowerModule(reading);
  }

  static async open(parent: Runner, config: Config, options: PlannerOptions): Promise<Planner> {
    const claims = new Claims(config.entries);
    // Other duplicates are found when they are planned.
    for (const pair of repeatsIn(config.entries.map((entry) => ({ entry, args: entry.args }))))
      claims.twice(pair, titleOf(pair[1]));
    const problems = [...config.problems];
    // An item that could not even be read might be what others refer to.
    if (config.unread) refuseAny(parent, [...config.problems, ...claims.problems]);
    const whole = options.pruning && config.exact ? { organization: config.organization } : undefined;
    const allHosts = options.pruning && config.listed.has('host');
    const runner = parent.fork(
      { batch: true, maxAge: Infinity, samePlan: options.samePlan, whole, allHosts },
      config.connection,
    );
    expectAll(runner, config.entries);
    const reading = await runner.open({}, { ...options.task, ...taskOptionsOf(config), check: true });
    return new Planner(runner, reading, claims, config, problems, options);
  }

  /** Replaces each `!env`, `!lookup` and other reference in a value with what it stands for. */
  readonly resolve = (value: unknown): Promise<unknown> => this.runner.resolve(value, {}, this.reading.options);

  /** Throws every mistake that has been found so far, together with these. */
  refuse(more: readonly Problem[]): void {
    refuseAny(this.runner, [...this.problems, ...this.claims.problems, ...more]);
  }

  /** Gives the outcomes of the entries that are part of the run. */
  async plan(entries: readonly ConfigEntry[]): Promise<Run['outcomes']> {
    let done = 0;
    const outcomes = await runEntries(this.runner.catalog, entries, (entry, args) => this.#run(entry, args), {
      keepGoing: true,
      isFatal,
      onOutcome: (outcome) => this.options.onProgress?.(++done, entries.length, outcome),
    });
    const fatal = outcomes.find(({ error }) => error && isFatal(error))?.error;
    if (fatal instanceof ConnectionError) this.refuse([]);
    // A plan that stopped halfway must not be reported as a result.
    if (fatal) throw Object.assign(fatal, { result: {} });
    this.refuse(await explain(outcomes, this.server));
    return outcomes.filter(
      ({ entry, status }) => !entry.passive && !this.#unserved.has(entry) && (status === 'changed' || !entry.follows),
    );
  }

  /** The entries that the server cannot take, because it lacks their service or feature. */
  unservedEntries(): ConfigEntry[] {
    return [...this.#unserved.keys()];
  }

  /** The lists that have items for a service which the server lacks. */
  unserved(): Skip[] {
    const skips = new Map<string, Skip>();
    for (const entry of this.config.entries) {
      const [name, why] = [String(entry.path[0]), this.#unserved.get(entry)];
      if (why && !entry.passive && !skips.has(name))
        skips.set(name, skipOf(name, why, locate(entry.holder, name) ?? entry.location));
    }
    return [...skips.values()];
  }

  /** The entries that write nothing, but whose running job has to end before another's write can use their object. */
  awaited(outcomes: Run['outcomes']): Set<ConfigEntry> {
    const waiting = outcomes.filter(({ unchecked }) => unchecked.some(({ what }) => what === 'running job'));
    const used = new Set([...this.#usedByWrites].map((key) => this.claims.declared.get(key)));
    return new Set(waiting.flatMap(({ entry }) => (used.has(entry) ? [entry] : [])));
  }

  /** The secrets that the files give and that stay as they are stored, whatever that is. */
  uncomparedSecrets(): UncheckedItem[] {
    return this.#secrets(true).map(({ entry, path }) => {
      const msg = `${path} is kept as it is stored, and was not compared.`;
      return { what: 'secret', item: titleOf(entry), location: entry.location, msg };
    });
  }

  /** The secrets that enforced items leave out. */
  undeclaredSecrets(): Undeclared[] {
    return this.#secrets(false).map(({ entry, path }) => {
      const msg = 'A secret is never cleared by being left out. Give it, or clear it with an empty value.';
      const name = nameOf(this.subjects.get(entry));
      return { item: `secret ${path} of ${titleOf(entry)}`, type: 'secret', name, msg };
    });
  }

  #secrets(declared: boolean): { entry: ConfigEntry; path: string }[] {
    return [...this.#kept]
      .filter(([entry]) => declared || entry.args.state === 'enforced')
      .flatMap(([entry, all]) =>
        all.filter((one) => one.declared === declared).map(({ keys }) => ({ entry, path: keys.join('.') })),
      );
  }

  async #run(entry: ConfigEntry, args: ConfigEntry['args']): Promise<Result> {
    if (entry.follows && !this.#changed.has(entry.follows)) return UNCHANGED;
    // Every service has organizations, so a server that has only EDA does too.
    const service = entry.module.resource?.endpoint === 'organizations' ? undefined : entry.list?.service;
    // A plan that reads whole lists finds those of a missing service empty, and would create every item.
    if (service && !(await this.server.has_service(service))) {
      this.#unserved.set(entry, `${this.reading.view.client.host} has no ${service} service.`);
      return UNCHANGED;
    }
    const options: RunTaskOptions = { ...this.reading.options, ...taskOptionsOf(this.config, entry) };
    if (this.options.no_secrets || entry.passive) options.unsetSecrets = 'assume';
    const result = await this.runner
      .run(entry.module, args, { ...options, inspect: (task) => this.#note(entry, task) })
      .catch(async (error: unknown) => {
        if (!(error instanceof NoServiceError)) throw error;
        // At a wrong API prefix every list is missing. That has to fail, and not skip all items.
        this.#apiCheck ??= this.server.get_endpoint('me');
        await this.#apiCheck;
        this.#unserved.set(entry, error.message);
        return UNCHANGED;
      });
    if (result.changed) this.#changed.add(entry);
    return result;
  }

  #note(entry: ConfigEntry, task: Task): void {
    const { operations, view, keptSecrets } = task;
    const [self] = [task.subjects.SELF ?? []].flat();
    this.claims.add(entry, task);
    entry.title = titleOfTask(entry, task);
    if (entry.passive) return;
    for (const field of entry.rotates ? task.changes.flatMap(({ fields }) => fields) : [])
      if (field.note?.includes('update_secrets')) field.note = 'rotated';
    if (self) this.subjects.set(entry, self);
    if (keptSecrets.size) this.#kept.set(entry, [...keptSecrets.values()]);
    if (!operations.length) return;
    this.operations.set(entry, [...(this.operations.get(entry) ?? []), ...operations]);
    this.dropped.add(view, operations);
    for (const item of view.referenced) this.#usedByWrites.add(idOf(item));
    const { organization } = this.config;
    for (const title of organization === undefined ? [] : writesOutside(task, organization))
      this.problems.push(problemAt(entry, { message: `would change the ${title}, which is outside ${organization}.` }));
  }
}
