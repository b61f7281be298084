import { InputError, InterruptedError } from '../base/errors.ts';
import { isPending } from '../base/items.ts';
import { entryOf } from '../base/lists.ts';
import { perObject } from '../base/memo.ts';
import { dig } from '../base/paths.ts';
import { Secrets } from '../base/secrets.ts';
import { type Fields, filterValues, isEmpty, toJson } from '../base/values.ts';
import { type Catalog, keyProblems } from '../catalog/index.ts';
import { connectionParams, loadSettings } from '../config/index.ts';
import { Client, type ClientOptions } from '../http/index.ts';
import { type Checked, checkOptions, mentionsOf, type Params, spellingsOf } from '../params/index.ts';
import { Cache, type Extent, Overlay, type View } from '../read/index.ts';
import { DuplicateFinder, HostCreates, HostDeletes } from '../write/index.ts';
import { catalogOf, type Declaration } from './declaration.ts';
import { Expectations } from './expectations.ts';
import { forAnyServer, forServer } from './extensions.ts';
import type { Module, Modules } from './module.ts';
import { checkOutputs, type Outputs, readOutputs } from './outputs.ts';
import { type Resolver, resolveAll, type Sources } from './references.ts';
import { reporting, runModule } from './run-module.ts';
import { runSubtasks } from './subtasks.ts';
import { type Connection, type Result, Task, type TaskOptions } from './task.ts';
import type { TowerModule } from './tower-module.ts';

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
  /** The modules of the run, whose declarations make up its catalogue. */
  modules: Modules;
  resolvers?: Readonly<Record<string, Resolver>> | undefined;
  secrets?: Secrets | undefined;
}

/** How one run shares work between its tasks. */
export interface RunStyle extends Extent {
  /** Keep reads from task to task, and read whole lists where that pays. */
  batch?: boolean;
  /** Tasks run concurrently, so hosts may be created together, and new templates checked for duplicates together. */
  bulk?: boolean;
  maxAge?: number;
  /** For a fork: check-mode tasks see what those of the original have planned, and add to it. */
  samePlan?: boolean | undefined;
}

export interface RunTaskOptions extends TaskOptions {
  /** Variables laid over the environment, for the connection settings and `env()`. */
  env?: Readonly<Record<string, string>> | undefined;
  outputs?: Outputs | undefined;
  /** Is given the task once it has succeeded, to see its operations and which objects it was about. */
  inspect?: ((task: Task) => void) | undefined;
}

const CONNECTION_NAMES = spellingsOf(connectionParams);

function connectionOptions(args: Fields): Fields {
  // A token that a check run has only planned is no way to log in.
  const usable = (value: unknown): boolean => !isEmpty(value) && !isPending(dig(value, 'id'));
  const given = Object.entries(args).filter(([key, value]) => CONNECTION_NAMES.has(key) && usable(value));
  return Object.fromEntries(given.map(([key, value]) => [CONNECTION_NAMES.get(key), value]));
}

/** Each module's options with the connection's. They are built once, because their aliases are cached by this object. */
const taskParams = perObject((module: Declaration): Params => ({ ...connectionParams, ...module.params }));

function checkDeclared(module: Declaration, args: Fields): Checked {
  return checkOptions(taskParams(module), args, module.rules);
}

/** Every mistake in a task's options that shows without a server. `LATER` stands for a value that is not known yet. */
export function checkTask(module: Declaration, args: Fields): Checked {
  return checkDeclared(forAnyServer(module), args);
}

/** Runs the tasks of one run, over one connection for each server and login that they name. */
export class Runner {
  readonly secrets: Secrets;
  readonly catalog: Catalog;
  readonly #connections = new Map<Client, Connection>();
  readonly #byOptions = new Map<string, Client>();
  readonly #lookedUp = new Map<Client, ReturnType<Sources['lookedUp']>>();
  readonly #expected: Expectations;
  #fetched: Sources['fetched'] = new Map();
  /** What check-mode tasks have planned on each server. A real run's writes would be there for every login too. */
  #plans = new Map<string, Overlay>();
  #last: Connection | undefined;

  constructor(
    readonly options: RunnerOptions,
    private readonly style: RunStyle = {},
    private readonly clients = new Map<string, Client>(),
  ) {
    this.secrets = options.secrets ?? new Secrets();
    this.catalog = catalogOf(options.modules);
    this.#expected = new Expectations(this.catalog);
  }

  /** Another run on the same logins, with a cache and a plan of its own. Closing either closes both. */
  fork(style: RunStyle, connection: Fields = {}): Runner {
    const merged = { ...connectionOptions(connection), ...connectionOptions(this.options.connection ?? {}) };
    const options = { ...this.options, secrets: this.secrets, ...(!this.options.pinned && { connection: merged }) };
    const run = new Runner(options, style, this.clients);
    if (style.samePlan) run.#plans = this.#plans;
    run.#fetched = new Map(this.#fetched);
    return run;
  }

  /** Announces a task that is to come, with its checked options, so that lists can be read ahead. */
  expect(module: Module, args: Fields): void {
    this.#expected.add(module, args);
  }

  /** Runs one task. `args` are its options as written, which may include connection options and references. */
  async run(declared: Module, args: Fields, options: RunTaskOptions = {}): Promise<Result> {
    const { outputs } = options;
    const first = checkDeclared(declared, args);
    const findings = [...first.problems, ...first.warnings];
    const module = await forServer(declared, findings, async () => (await this.open(args, options)).view);
    const checked = module === declared ? first : checkDeclared(module, args);
    const problems = [
      ...checked.problems,
      ...mentionsOf(module.params, checked.args).flatMap(({ endpoint, ref, path }) =>
        keyProblems(this.catalog, endpoint, ref, path),
      ),
      ...(outputs ? checkOutputs(outputs, module) : []),
    ];
    if (problems.length) throw new InputError(problems);
    const task = await this.open(args, options);
    const own = filterValues(args, (_, key) => !CONNECTION_NAMES.has(key));
    const connects = Object.keys(own).length < Object.keys(args).length;
    return reporting(task, async () => {
      const sources = this.#sources(options, async () => task.view);
      const result = await runModule(task, module, own, sources, { checked: connects ? undefined : checked });
      options.inspect?.(task);
      return outputs ? { ...result, outputs: await readOutputs(task, result, outputs) } : result;
    });
  }

  /** An open task on the server that the connection options among `args` name. */
  async open(args: Fields, options: RunTaskOptions = {}): Promise<Task> {
    if (this.options.signal?.aborted) throw new InterruptedError();
    const { connection = {}, pinned } = this.options;
    const written = { ...connectionOptions(connection), ...(!pinned && connectionOptions(args)) };
    const refuse = (): Promise<View> =>
      Promise.reject(
        new InputError('a connection option cannot come from a lookup. Write its value, or use !env or !file.'),
      );
    const given = (await resolveAll(written, this.#sources(options, refuse))) as Fields;
    const shared = this.#connection(this.#client(given, pinned ? {} : (options.env ?? {})));
    // What another login wrote is not in this one's cache.
    if (this.#last && this.#last !== shared) shared.cache.drop();
    this.#last = shared;
    return new Task(
      this.style.batch ? shared : { ...shared, cache: new Cache(this.catalog, shared.client, shared.cache.options) },
      options,
    );
  }

  /** An open task for a program. The program may hold it for any time, so the task caches nothing. */
  lend(options: RunTaskOptions): Promise<Task> {
    return this.fork({ maxAge: 0, samePlan: true }).open({}, options);
  }

  /** Resolves the references in any value, and keeps what they gave out of the output. */
  resolve(value: unknown, args: Fields = {}, options: RunTaskOptions = {}): Promise<unknown> {
    const sources = this.#sources(options, async () => (await this.open(args, options)).view);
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

  #sources({ env }: RunTaskOptions, view: Sources['view']): Sources {
    const { cwd, resolvers = {} } = this.options;
    // Outside a batch the next task may come at any time, so what the server said is not kept for it.
    if (!this.style.batch) this.#lookedUp.clear();
    return {
      env: isEmpty(env) ? this.options.env : { ...this.options.env, ...env },
      cwd,
      resolvers,
      fetched: this.#fetched,
      lookedUp: ({ client }) => entryOf(this.#lookedUp, client, () => new Map()),
      view,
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
    const references: ClientOptions['references'] = (endpoint) => this.catalog.kind(endpoint).references;
    const client =
      this.clients.get(key) ?? new Client({ ...this.options, ...settings, env, references, secrets: this.secrets });
    this.clients.set(key, client);
    this.#byOptions.set(written, client);
    return client;
  }

  #connection(client: Client): Connection {
    const { batch = false, bulk, whole, allHosts, maxAge = MAX_AGE } = this.style;
    const { catalog, secrets } = this;
    const { modules, signal } = this.options;
    const connection: Connection = this.#connections.get(client) ?? {
      client,
      catalog,
      // Concurrent tasks ask for their lists together anyway, and lists that were read ahead would be too old by then.
      cache: new Cache(catalog, client, {
        batch,
        maxAge,
        whole,
        allHosts,
        expected: this.#expected.names,
        readAhead: !bulk,
      }),
      planned: this.#plans.get(client.host) ?? new Overlay(catalog),
      batches: {
        hostCreates: new HostCreates(client),
        hostDeletes: new HostDeletes(client),
        allHosts: bulk,
        duplicates: bulk ? new DuplicateFinder(client) : undefined,
      },
      secrets,
      signal,
      modules,
      runSubtasks: (task, subtasks, Class) => runSubtasks(modules, task, subtasks, Class as typeof TowerModule),
    };
    this.#connections.set(client, connection);
    this.#plans.set(client.host, connection.planned);
    return connection;
  }
}
