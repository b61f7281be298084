import { InputError, InterruptedError } from '../base/errors.ts';
import { dig } from '../base/paths.ts';
import { Secrets } from '../base/secrets.ts';
import { type Fields, filterValues, isEmpty, toJson } from '../base/values.ts';
import { connectionParams, loadSettings } from '../config/index.ts';
import { Client, type ClientOptions } from '../http/index.ts';
import { type Checked, checkOptions, type Params, spellingsOf } from '../params/index.ts';
import { isPending } from '../plan/change.ts';
import { HostBatcher } from './bulk.ts';
import { Cache } from './cache.ts';
import { execute, reporting } from './execute.ts';
import { Expectations } from './expectations.ts';
import type { Module, Result } from './module.ts';
import { checkOutputs, type Outputs, readOutputs } from './outputs.ts';
import { Overlay } from './overlay.ts';
import { type Resolver, resolveAll, type Sources } from './placeholders.ts';
import { type Connection, Task, type TaskOptions } from './task.ts';
import { TwinFinder } from './twins.ts';

/** Seconds for which a run trusts what it has read. */
const MAX_AGE = 10;

export interface RunnerOptions
  extends Pick<
    ClientOptions,
    'signal' | 'dispatcher' | 'concurrency' | 'basicRequests' | 'retryDelay' | 'log' | 'warn'
  > {
  env: Record<string, string | undefined>;
  cwd: string;
  /** Where `.tower_cli.cfg` is sought; the user's home unless given. */
  home?: string | undefined;
  /** Connection options for every task, as a task would write them. A task's own win. */
  connection?: Fields | undefined;
  /** Ignore the connection options of tasks, so that nothing leaves a sandbox. */
  pinned?: boolean | undefined;
  modules?: Readonly<Record<string, Module>> | undefined;
  resolvers?: Readonly<Record<string, Resolver>> | undefined;
  secrets?: Secrets | undefined;
}

/** How one run shares work between its tasks. */
export interface RunStyle {
  /** Keep reads from task to task, and read whole lists where that pays. */
  batch?: boolean;
  /** Tasks run concurrently, so hosts may be created together, and new templates checked for twins together. */
  bulk?: boolean;
  maxAge?: number;
  /** For a fork: check-mode tasks see what those of the original have planned, and add to it. */
  samePlan?: boolean | undefined;
}

export interface RunTaskOptions extends TaskOptions {
  /** Variables laid over the environment, for the connection settings and `env()`. */
  env?: Readonly<Record<string, string>> | undefined;
  outputs?: Outputs | undefined;
  /** Given the task once it has succeeded, to see which objects it was about. */
  inspect?: ((task: Task) => void) | undefined;
}

const CONNECTION_NAMES = spellingsOf(connectionParams);

function connectionOptions(args: Fields): Fields {
  // A token that a check run has only planned is no way to log in.
  const usable = (value: unknown): boolean => !isEmpty(value) && !isPending(dig(value, 'id'));
  const given = Object.entries(args).filter(([key, value]) => CONNECTION_NAMES.has(key) && usable(value));
  return Object.fromEntries(given.map(([key, value]) => [CONNECTION_NAMES.get(key), value]));
}

/** Kept, since the spellings of options are worked out once for each map of them. */
const taskParams = new WeakMap<Module, Params>();

/** Every mistake in a task's options that shows without a server. `LATER` stands for a value that is not known yet. */
export function checkTask(module: Module, args: Fields): Checked {
  const params = taskParams.get(module) ?? { ...connectionParams, ...module.params };
  taskParams.set(module, params);
  return checkOptions(params, args, module.rules);
}

/** Runs the tasks of one run, over one connection for each server and login that they name. */
export class Runner {
  readonly secrets: Secrets;
  readonly #connections = new Map<Client, Connection>();
  readonly #byOptions = new Map<string, Client>();
  readonly #known = new Map<string, Promise<unknown>>();
  readonly #expected = new Expectations();
  #plans = new Map<Client, Overlay>();
  #last: Connection | undefined;

  constructor(
    readonly options: RunnerOptions,
    private readonly style: RunStyle = {},
    private readonly clients = new Map<string, Client>(),
  ) {
    this.secrets = options.secrets ?? new Secrets();
  }

  /** Another run on the same logins, with a cache and a plan of its own. Closing either closes both. */
  fork(style: RunStyle, connection: Fields = {}): Runner {
    const merged = { ...connectionOptions(connection), ...connectionOptions(this.options.connection ?? {}) };
    const options = { ...this.options, secrets: this.secrets, ...(!this.options.pinned && { connection: merged }) };
    const run = new Runner(options, style, this.clients);
    if (style.samePlan) run.#plans = this.#plans;
    for (const [key, value] of this.#known) if (!key.startsWith('["lookup"')) run.#known.set(key, value);
    return run;
  }

  /** Announces a task that is to come, with its checked options, so that lists can be read ahead. */
  expect(module: Module, args: Fields): void {
    this.#expected.add(module, args);
  }

  /** Runs one task. `args` are its options as written, which may include connection options and references. */
  async run(module: Module, args: Fields, options: RunTaskOptions = {}): Promise<Result> {
    const { outputs } = options;
    const problems = [...checkTask(module, args).problems, ...(outputs ? checkOutputs(outputs, module) : [])];
    if (problems.length) throw new InputError(problems);
    const task = await this.open(args, options);
    const own = filterValues(args, (_, key) => !CONNECTION_NAMES.has(key));
    return reporting(task, async () => {
      const result = await execute(
        task,
        module,
        own,
        this.#sources(options, async () => task),
      );
      options.inspect?.(task);
      return outputs ? { ...result, outputs: await readOutputs(task, result, outputs) } : result;
    });
  }

  /** An open task on the server that the connection options among `args` name. */
  async open(args: Fields, options: RunTaskOptions = {}): Promise<Task> {
    if (this.options.signal?.aborted) throw new InterruptedError();
    const { connection = {}, pinned } = this.options;
    const written = { ...connectionOptions(connection), ...(!pinned && connectionOptions(args)) };
    const refuse = (): Promise<Task> =>
      Promise.reject(new InputError('a connection option cannot come from a lookup.'));
    const given = (await resolveAll(written, this.#sources(options, refuse))) as Fields;
    const shared = this.#connection(this.#client(given, pinned ? {} : (options.env ?? {})));
    // What another login wrote is not in this one's cache.
    if (this.#last && this.#last !== shared) shared.cache.drop();
    this.#last = shared;
    return new Task(
      this.style.batch ? shared : { ...shared, cache: new Cache(shared.client, shared.cache.options) },
      options,
    );
  }

  /** An open task for a program, which may hold it for any time. So it keeps nothing that it has read. */
  lend(options: RunTaskOptions): Promise<Task> {
    return this.fork({ maxAge: 0, samePlan: true }).open({}, options);
  }

  /** Resolves the references in any value, and keeps what they gave out of the output. */
  resolve(value: unknown, args: Fields = {}, options: RunTaskOptions = {}): Promise<unknown> {
    const sources = this.#sources(options, () => this.open(args, options));
    return resolveAll(value, sources, { resolved: (_, secret) => this.secrets.add(secret) });
  }

  /** Drops what was read. To be called after anything that may have changed a server. */
  invalidate(): void {
    for (const { cache } of this.#connections.values()) cache.drop();
  }

  /** Revokes the run's tokens. Never throws. */
  async close(): Promise<void> {
    await Promise.all([...this.clients.values()].map((client) => client.close()));
  }

  #sources({ env }: RunTaskOptions, task: Sources['task']): Sources {
    const { cwd, resolvers = {} } = this.options;
    // Outside a batch the next task may come at any time, so what the server said is not kept for it.
    if (!this.style.batch)
      for (const key of this.#known.keys()) if (key.startsWith('["lookup"')) this.#known.delete(key);
    return {
      env: isEmpty(env) ? this.options.env : { ...this.options.env, ...env },
      cwd,
      resolvers,
      known: this.#known,
      task,
    };
  }

  #client(args: Fields, overrides: Readonly<Record<string, string>>): Client {
    const written = toJson([args, overrides]);
    const cached = this.#byOptions.get(written);
    if (cached) return cached;
    const { cwd, home, warn } = this.options;
    const env = { ...this.options.env, ...overrides };
    const { settings } = loadSettings({ args, env, cwd, home, warn });
    const key = toJson([Object.entries(settings).sort(), filterValues(env, (_, name) => /_proxy$/i.test(name))]);
    const client = this.clients.get(key) ?? new Client({ ...this.options, ...settings, env, secrets: this.secrets });
    this.clients.set(key, client);
    this.#byOptions.set(written, client);
    return client;
  }

  #connection(client: Client): Connection {
    const { batch = false, bulk, maxAge = MAX_AGE } = this.style;
    const connection = this.#connections.get(client) ?? {
      client,
      // Concurrent tasks ask for their lists together anyway, and later lists would be too old by their turn.
      cache: new Cache(client, { batch, maxAge, expected: this.#expected.names, readAhead: !bulk }),
      planned: this.#plans.get(client) ?? new Overlay(),
      secrets: this.secrets,
      signal: this.options.signal,
      hosts: bulk ? new HostBatcher(client) : undefined,
      twins: bulk ? new TwinFinder(client) : undefined,
      modules: this.options.modules ?? {},
    };
    this.#connections.set(client, connection);
    this.#plans.set(client, connection.planned);
    return connection;
  }
}
