import { setImmediate } from 'node:timers/promises';
import { InterruptedError } from '../../base/errors.ts';
import type { Runner } from '../../core/index.ts';
import type { Inventory } from '../inventory/inventory.ts';
import type { Loader } from '../load/loader.ts';
import type { Counts, Event, PlaybookOptions, Summary } from '../options.ts';
import type { Environment } from '../search.ts';
import { growingMap } from '../variables.ts';
import { Background } from './background.ts';
import { Host } from './host.ts';

const BREATH_MS = 20;

/** What the plays of one run share. */
export class Run {
  readonly options: PlaybookOptions;
  readonly runner: Runner;
  readonly env: Environment;
  /** Aborts with an `InterruptedError`. */
  readonly signal: AbortSignal;
  readonly hosts = new Map<string, Host>();
  readonly background = new Background(() => this.runner.invalidate());
  readonly summary: Summary = { stats: growingMap(), outputs: growingMap(), customStats: growingMap(), skips: [] };
  #breathed = 0;

  constructor(
    readonly loader: Loader,
    readonly inventory: Inventory,
  ) {
    this.options = loader.options;
    this.runner = this.options.runner;
    const { env, signal } = this.runner.options;
    const interrupt = new AbortController();
    if (signal?.aborted) interrupt.abort(new InterruptedError());
    signal?.addEventListener('abort', () => interrupt.abort(new InterruptedError()), { once: true });
    this.env = env;
    this.signal = interrupt.signal;
  }

  host(name: string): Host {
    const host = this.hosts.get(name) ?? new Host(name);
    this.hosts.set(name, host);
    return host;
  }

  report(event: Event): void {
    this.options.report(event);
  }

  count({ name }: Host, ...outcomes: (keyof Counts)[]): void {
    const counts = this.summary.stats[name] ?? {
      ok: 0,
      changed: 0,
      unreachable: 0,
      failed: 0,
      skipped: 0,
      rescued: 0,
      ignored: 0,
    };
    for (const outcome of outcomes) counts[outcome]++;
    this.summary.stats[name] = counts;
  }

  /** The answer, or undefined where there is nobody to ask. */
  async ask(question: string, hidden: boolean): Promise<string | undefined> {
    const answer = await this.options.prompt?.(`${question}: `, hidden);
    if (answer === undefined) this.loader.warn('Not asking, since standard input is not a terminal.');
    else this.runner.invalidate();
    if (hidden) this.runner.secrets.add(answer);
    return answer;
  }

  /** To be awaited before each piece of work. Tasks without I/O would otherwise keep an interrupt from being noticed. */
  async breathe(): Promise<void> {
    if (performance.now() - this.#breathed > BREATH_MS) {
      await setImmediate();
      this.#breathed = performance.now();
    }
    this.signal.throwIfAborted();
    if (this.background.busy) this.runner.invalidate();
  }
}
