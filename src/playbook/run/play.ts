import { append } from '../../base/lists.ts';
import { type Fields, filterValues } from '../../base/values.ts';
import { decodeOptions, toInteger, toText } from '../../params/index.ts';
import { expand } from '../../template/index.ts';
import { localFacts, setup } from '../actions/facts.ts';
import { matchHosts } from '../inventory/patterns.ts';
import { PLAY_SETTINGS } from '../load/keywords.ts';
import { impliedTask } from '../load/roles.ts';
import { type BlockStep, listOf, type Scope, type Step, type TaskStep } from '../model.ts';
import { isSelected } from '../tags.ts';
import { Handlers } from './handlers.ts';
import type { Host } from './host.ts';
import type { RunningPlay } from './pass.ts';
import { PlayVariables } from './play-variables.ts';
import { titleOf } from './settings.ts';
import type { Run } from './state.ts';
import { runTask } from './task.ts';

const without = (hosts: readonly Host[], others: readonly Host[]): Host[] =>
  hosts.filter((host) => !others.includes(host));

/** Takes a play's hosts through its tasks, each task on all of them before the next. */
export class PlayRun implements RunningPlay {
  readonly variables: PlayVariables;
  readonly handlers: Handlers = new Handlers(this);
  batch: Host[] = [];
  readonly finished = new Set<Host>();
  ended = false;
  /** How many tasks have run on each host, not counting skipped ones. */
  readonly #worked = new Map<Host, number>();
  readonly #rolesDone = new Set<string>();
  #maxFailures = 100;

  constructor(
    readonly run: Run,
    readonly scope: Scope,
  ) {
    this.variables = new PlayVariables(run, scope);
  }

  /** The hosts that the play's pattern and `--limit` leave. */
  async hosts(): Promise<Host[]> {
    const { inventory, options } = this.run;
    const pattern = listOf(await expand(this.scope.play.entry.hosts, this.variables.of(this.scope)));
    const allowed = options.limit ? matchHosts(inventory, options.limit) : undefined;
    const names = matchHosts(inventory, pattern.map(toText).join(','));
    return names.filter((name) => allowed?.includes(name) ?? true).map((name) => this.run.host(name));
  }

  /** Tells whether the plays that follow may run. */
  async perform(): Promise<boolean> {
    const { run, scope, variables } = this;
    const { entry } = scope.play;
    await variables.prompt();
    const all = await this.hosts();
    const name = await titleOf(entry.name ?? listOf(entry.hosts).join(','), variables.of(scope));
    run.report({ type: 'play', name });
    if (!all.length) {
      run.loader.warn(`No host matches the play "${name}". Give an inventory with -i, or use "hosts: localhost".`);
      run.report({ type: 'note', message: 'skipping: no hosts matched' });
    }
    const written = filterValues(entry, (_, key) => Object.hasOwn(PLAY_SETTINGS, key));
    const settings = decodeOptions(PLAY_SETTINGS, (await expand(written, variables.of(scope))) as Fields);
    this.#maxFailures = settings.max_fail_percentage ?? 100;
    const waiting = all.filter((host) => !host.error);
    Object.assign(variables.about, { ansible_play_name: name, ansible_play_hosts_all: all.map((host) => host.name) });
    for (let round = 0; waiting.length && !this.ended; round++) {
      const serial = settings.serial?.[round] ?? settings.serial?.at(-1) ?? '0';
      const size = serial.endsWith('%')
        ? Math.floor((all.length * toInteger(serial.slice(0, -1))) / 100) || 1
        : toInteger(serial);
      this.batch = waiting.splice(0, size > 0 ? size : Infinity);
      await this.#runBatch(
        settings.gather_facts ?? true,
        Boolean(settings.force_handlers ?? run.options.forceHandlers),
      );
      if (this.batch.every((host) => host.error) || this.#tooManyFailed()) return false;
    }
    return true;
  }

  async runSteps(steps: readonly Step[], hosts: readonly Host[]): Promise<Host[]> {
    const failed: Host[] = [];
    for (const step of steps) {
      const active = hosts.filter((host) => !failed.includes(host) && !this.finished.has(host));
      if (!active.length) break;
      append(failed, await (step.kind === 'block' ? this.#runBlock(step, active) : this.#runTask(step, active)));
    }
    return failed;
  }

  noteWork(host: Host): void {
    this.#worked.set(host, (this.#worked.get(host) ?? 0) + 1);
  }

  #tooManyFailed(): boolean {
    return this.batch.filter((host) => host.error).length * 100 > this.#maxFailures * this.batch.length;
  }

  async #runBatch(gather: boolean, forceHandlers: boolean): Promise<void> {
    const { scope, run } = this;
    const { sections, location, bare } = scope.play;
    const always = { ...scope, tags: ['always'], environments: [], settings: {} };
    let hosts = this.batch;
    if (bare) for (const host of hosts) host.learn(await localFacts(run.env));
    else if (gather)
      hosts = without(hosts, await this.runSteps([impliedTask('Gathering Facts', setup, {}, always, location)], hosts));
    for (const section of sections) {
      const failed = await this.runSteps(section, hosts);
      hosts = without(hosts, [
        ...failed,
        ...(await this.handlers.flush(forceHandlers ? hosts : without(hosts, failed))),
      ]);
    }
  }

  async #runTask(step: TaskStep, hosts: Host[]): Promise<Host[]> {
    if (!step.call?.action.choosesByTags && !isSelected(step.scope, this.run.options)) return [];
    if (this.#maxFailures < 100 && this.#tooManyFailed()) return hosts;
    const names = this.batch.filter((host) => !host.error && !this.finished.has(host)).map((host) => host.name);
    Object.assign(this.variables.about, { ansible_play_hosts: names, ansible_play_batch: names, play_hosts: names });
    return runTask(step, hosts, this);
  }

  async #runBlock({ block, rescue, always, role }: BlockStep, all: Host[]): Promise<Host[]> {
    const key = (host: Host): string => `${host.name} ${role?.key}`;
    const hosts = role && !role.repeats ? all.filter((host) => !this.#rolesDone.has(key(host))) : all;
    const before = hosts.map((host) => this.#worked.get(host));
    const failed = await this.runSteps(block, hosts);
    const lost = rescue.length ? await this.runSteps(rescue, failed) : failed;
    // A role whose tasks were all skipped has not run yet.
    for (const [index, host] of hosts.entries())
      if (role && this.#worked.get(host) !== before[index]) this.#rolesDone.add(key(host));
    return [...new Set([...lost, ...(await this.runSteps(always, hosts))])];
  }
}
