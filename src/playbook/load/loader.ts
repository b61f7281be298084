import {
  formatProblem,
  InputError,
  InterruptedError,
  type Location,
  type Problem,
  TowerError,
} from '../../base/errors.ts';
import { skippedVault, UnknownError } from '../../base/unknown.ts';
import { type Fields, mapValues } from '../../base/values.ts';
import { readYaml } from '../../base/yaml.ts';
import { expand, TemplateError, Variables } from '../../template/index.ts';
import { type Action, moduleAction } from '../actions/action.ts';
import { type AnsibleConfig, readAnsibleConfig } from '../ansible-config.ts';
import { lookupsFor } from '../lookups/index.ts';
import type { Scope } from '../model.ts';
import { findNamed, serviceOf, suggestName } from '../names.ts';
import type { PlaybookOptions } from '../options.ts';
import { layersOf } from '../precedence.ts';
import { runVariables, sources, stack, variableMaps } from '../variables.ts';

const MAX_DEPTH = 200;
const MAX_TASKS = 200_000;
const MAX_IMPORTS = 10_000;

/** An error as mistakes, each with a place. */
export function problemsIn(error: unknown, location: Location): Problem[] {
  if (!(error instanceof TowerError) || error instanceof InterruptedError) throw error;
  if (error instanceof TemplateError) return [{ message: error.reason, location: error.location ?? location }];
  const { problems } = error instanceof InputError ? error : new InputError(error.message);
  return problems.map((problem) => ({ ...problem, location: problem.location ?? location }));
}

/** Reads files once, knows the actions, and gathers the mistakes in what is loaded. */
export class Loader {
  readonly config: AnsibleConfig;
  /** Some file of variables was not read, and may define anything. */
  passedOver = false;
  readonly #modules: Record<string, Action>;
  readonly #files = new Map<string, unknown>();
  readonly #warned = new Set<string>();
  #problems = new Map<string, Problem>();
  #entries = 0;
  #imports = 0;

  constructor(
    readonly options: PlaybookOptions,
    private readonly actions: Readonly<Record<string, Action>>,
  ) {
    this.config = readAnsibleConfig(options.runner.options.env, options.runner.options.cwd);
    this.#modules = mapValues(options.modules, (module, name) => moduleAction(module, serviceOf(name)));
  }

  action(name: string, { collections }: Scope): Action | undefined {
    return findNamed(name, this.actions, this.#modules, collections);
  }

  suggestAction(name: string): string {
    return suggestName(name, Object.keys(this.actions), Object.keys(this.#modules));
  }

  read(file: string): unknown {
    const { vault, runner } = this.options;
    if (!this.#files.has(file)) {
      const resolvers = Object.keys(runner.options.resolvers ?? {});
      this.#files.set(file, readYaml(file, { vault, resolvers, warn: (message) => this.warn(message) }));
    }
    return this.#files.get(file);
  }

  readVariables(file: string): Fields[] {
    try {
      return variableMaps(this.read(file));
    } catch (error) {
      if (!(error instanceof UnknownError)) throw new InputError(problemsIn(error, { file }));
      this.passOver(error);
      return [];
    }
  }

  /** Lets a syntax check go on without a file of variables. A vault without a password is no mistake there. */
  passOver(error: InputError): void {
    this.passedOver = true;
    if (error instanceof UnknownError) this.warn(skippedVault(error));
    else this.report(error.problems);
  }

  /** To be called when a task may have written a file. */
  forgetFiles(): void {
    this.#files.clear();
  }

  /** Says each thing once. */
  warn(message: string): void {
    if (!this.#warned.has(message)) this.options.report({ type: 'warning', message });
    this.#warned.add(message);
  }

  report(problems: readonly Problem[]): void {
    for (const problem of problems) {
      // A template's mistake may be found first by its line alone, and then with its option too.
      this.#problems.delete(formatProblem({ ...problem, path: undefined }));
      this.#problems.set(formatProblem(problem), problem);
    }
  }

  /** Loads one part. If it fails, that is noted and the rest goes on. */
  async attempt<T>(location: Location, load: () => T[] | Promise<T[]>): Promise<T[]> {
    // Imports that multiply are stopped here: once over the limit, nothing more is loaded.
    if (++this.#entries > MAX_TASKS) {
      if (this.#entries === MAX_TASKS + 1)
        this.report([{ location, message: `over the limit of ${MAX_TASKS} tasks.` }]);
      return [];
    }
    try {
      return await load();
    } catch (error) {
      this.report(problemsIn(error, location));
      return [];
    }
  }

  /** Loads something whole, or throws with all of its mistakes. */
  async gather<T>(load: () => Promise<T>): Promise<T> {
    [this.#problems, this.#entries, this.#imports] = [new Map(), 0, 0];
    const loaded = await load();
    const problems = [...this.#problems.values()];
    const files = [...new Set(problems.map(({ location }) => location?.file))];
    const rank = ({ location }: Problem): number => files.indexOf(location?.file) * 2 ** 32 + (location?.line ?? 0);
    if (problems.length) throw new InputError(problems.sort((a, b) => rank(a) - rank(b)));
    return loaded;
  }

  /** The scope inside another file. Imports, unlike includes, have no way to end a cycle. */
  enter(scope: Scope, file: string): Scope {
    if (scope.imported.includes(file)) throw new InputError(`${file} imports itself.`);
    if (++this.#imports > MAX_IMPORTS)
      throw new InputError([
        {
          location: { file: scope.files[0] as string },
          message: `it imports files over the limit of ${MAX_IMPORTS} times.`,
        },
      ]);
    if (scope.files.length > MAX_DEPTH)
      throw new InputError(`includes are nested over the limit of ${MAX_DEPTH} levels.`);
    return { ...scope, files: [...scope.files, file], imported: [...scope.imported, file] };
  }

  /** Expands what must be known before the run, such as the name of an import. No host's variables are. */
  expandEarly(value: unknown, scope: Scope): Promise<unknown> {
    const { options } = this;
    const layers = layersOf(scope, { inventory: [], play: sources(scope.play.earlyVars), facts: [] }, options);
    const host = lookupsFor({ options, scope, environment: async () => ({}) }, (message) => this.warn(message));
    return expand(value, stack(new Variables(host), layers).withData(runVariables(options)));
  }
}
