import { setTimeout } from 'node:timers/promises';
import { modules } from '../../modules/index.ts';
import type { Result, Runner } from '../../src/core/index.ts';
import type { Client } from '../../src/http/index.ts';
import type { Case } from './cases.ts';

export type OpenRunner = (options: { log(line: string): void; basicRequests: number }) => Promise<Runner>;

export type Run = Result & { writes: string[] };

/** The server during one run of the contract, and what has to be undone on it. */
export class World {
  runner: Runner;
  client: Client;
  /** Steps that put the server back as it was, run last to first. */
  readonly undo: (() => Promise<unknown>)[] = [];
  readonly #made = new Map<Case, Promise<unknown>>();
  readonly #jobs = new Set<number>();
  readonly #log: string[] = [];

  constructor(
    readonly prefix: string,
    readonly cases: Case[],
    /** Milliseconds that the server may take over what it does in its own time. */
    private readonly patience: number,
  ) {}

  async open(openRunner: OpenRunner) {
    this.runner = await openRunner({ log: (line) => this.#log.push(line), basicRequests: 0 });
    this.client = (await this.runner.open({})).connection.client;
    // Logging in is a write, and must not count as a task's.
    await this.api('GET', 'me');
  }

  async api(method, path: string, body = undefined) {
    return (await this.client.request<Record<string, never>>(method, path, { body })).body;
  }

  async list(path: string, query = {}) {
    return (await this.client.page(path, { page_size: 200, ...query })).results;
  }

  /** Runs a task in a run of its own, unless given one. */
  async run(name: string, args, check = false, run = this.runner.fork({})): Promise<Run> {
    const before = this.#log.length;
    const brisk = 'interval' in modules[name].params && { interval: 0.2 };
    const result = await run.run(modules[name], { ...brisk, ...args }, { check });
    const writes = this.#log.slice(before).filter((line) => /^(POST|PUT|PATCH|DELETE) /.test(line));
    if (!check && 'status' in result && result.id) this.#jobs.add(result.id);
    return { ...result, writes };
  }

  /** Sees to it that an example has been run, after those that it needs. `perform` is how, if it has not. */
  make(one: Case, perform = (): Promise<unknown> => this.run(one.name, one.args)) {
    if (!this.#made.has(one)) this.#made.set(one, this.prepare(one).then(perform));
    return this.#made.get(one) as Promise<Run>;
  }

  async prepare({ needs }: Case) {
    for (const need of needs) await this.make(need);
  }

  /** The result of a module's first example. */
  example(name: string) {
    return this.make(this.cases.find((one) => one.name === name));
  }

  async until(done: () => Promise<unknown>) {
    for (const end = Date.now() + this.patience; !(await done()); await setTimeout(this.patience / 500)) {
      if (Date.now() > end) throw new Error(`Still not true after ${this.patience} ms: ${done}`);
    }
  }

  ended(id: number) {
    return this.until(async () => (await this.list('unified_jobs', { id }))[0].finished);
  }

  /** Stops and deletes the jobs that the run started, and those that they started. */
  async removeJobs() {
    for (const { id } of await this.list('unified_jobs', { name__contains: this.prefix })) this.#jobs.add(id);
    for (const id of this.#jobs) {
      // The list of all jobs leaves out approvals, which end with their workflow.
      const job = (await this.list('unified_jobs', { id }))[0] ?? (await this.list('workflow_approvals', { id }))[0];
      if (!job) continue;
      const path = `${job.type}s/${id}`;
      if (!job.finished && job.type !== 'workflow_approval') await this.run('job_cancel', { job_id: id });
      await this.until(async () => (await this.api('GET', path)).finished);
      const nodes = job.type === 'workflow_job' ? await this.list(`${path}/workflow_nodes`) : [];
      for (const node of nodes) if (node.job) this.#jobs.add(node.job as number);
      // The server refuses for as long as it is saving the job's events.
      await this.until(() =>
        this.api('DELETE', path).then(
          () => true,
          (error) => error.status === 404,
        ),
      );
    }
    this.#jobs.clear();
  }

  /** Takes every step even if one fails. */
  async restore() {
    const failures: unknown[] = [];
    for (const step of [() => this.removeJobs(), ...this.undo.splice(0).reverse()]) {
      await step().catch((error) => failures.push(error));
    }
    if (failures.length) throw new Error(`The server was not left as it was:\n${failures.join('\n')}`);
  }
}
