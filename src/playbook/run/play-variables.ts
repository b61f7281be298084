import { InputError } from '../../base/errors.ts';
import { secretsIn } from '../../base/hide.ts';
import { append } from '../../base/lists.ts';
import { type Fields, isMap, mapValues } from '../../base/values.ts';
import { locate } from '../../base/yaml.ts';
import { decodeOptions } from '../../params/index.ts';
import { expand, pythonText, UndefinedError, Variables } from '../../template/index.ts';
import { PROMPT } from '../load/keywords.ts';
import { problemsIn } from '../load/loader.ts';
import { readVarsFile } from '../load/plays.ts';
import { lookupsFor } from '../lookups/index.ts';
import { listOf, type Scope } from '../model.ts';
import { layersOf } from '../precedence.ts';
import { loginSecrets } from '../secrets.ts';
import { growingMap, type Layer, runVariables, sources, stack } from '../variables.ts';
import type { Host } from './host.ts';
import type { Run } from './state.ts';

/** The variables of one play, for each of its hosts. */
export class PlayVariables {
  /** The variables that describe the run and the play. */
  readonly about: Fields;
  readonly #answers = growingMap();
  readonly #fromInventory = new Map<Host, Layer[]>();
  readonly #fromFiles = new Map<Host, { maps: Fields[]; complete: boolean }>();

  constructor(
    private readonly run: Run,
    private readonly scope: Scope,
  ) {
    const hostvars = growingMap();
    const names = [...run.inventory.hosts.keys()];
    // Read on demand: another host's files may be in a vault that this run cannot open.
    for (const name of new Set([...names, 'localhost', '127.0.0.1'])) {
      const get = (): Variables => this.#ofHostAlone(run.host(name));
      Object.defineProperty(hostvars, name, { get, enumerable: names.includes(name) });
    }
    this.about = { ...runVariables(run.options), hostvars, groups: run.inventory.members() };
  }

  /** Without a host, those that the play's own keywords see. */
  of(scope: Scope, host?: Host): Variables {
    const layers = {
      inventory: host ? this.#inventoryLayers(host) : [],
      play: [
        [this.#answers, 'data'] as const,
        ...sources((host && this.#fromFiles.get(host)?.maps) ?? scope.play.earlyVars),
      ],
      facts: host ? this.#factLayers(host) : [],
    };
    // As in Ansible, a task has an address for a host that was given none, though `hostvars` has not.
    const address: Layer[] = host ? [[{ ansible_host: host.name }, 'data']] : [];
    return stack(this.#empty(scope), [...address, ...layersOf(scope, layers, this.run.options)]).withData(this.about);
  }

  /** What a task's `environment` adds, with its references resolved. */
  async environment(scope: Scope, variables: Variables, forLookup = false): Promise<Record<string, string>> {
    const env: Record<string, string> = {};
    for (const written of scope.environments) {
      try {
        const map = await this.run.runner.resolve(await expand(written, variables), {}, { env });
        if (!isMap(map ?? {})) throw new InputError('environment must be a map of names to values.');
        Object.assign(
          env,
          mapValues((map ?? {}) as Fields, (value) => pythonText(value ?? '')),
        );
      } catch (error) {
        // A lookup in `loop` or `when` comes before the item or result that the environment may need.
        if (!forLookup || !(error instanceof UndefinedError)) throw error;
      }
    }
    this.run.runner.secrets.add(loginSecrets(env));
    this.run.runner.secrets.suspect(secretsIn(env));
    return env;
  }

  /** Asks the questions of `vars_prompt`, except for what `-e` has set. */
  async prompt(): Promise<void> {
    const { run, scope } = this;
    for (const written of listOf(scope.play.entry.vars_prompt)) {
      const asked = decodeOptions(PROMPT, (await expand(written, this.of(scope))) as Fields);
      const { name, prompt = name, private: hidden = true, default: fallback } = asked;
      if (Object.hasOwn(run.options.extraVars ?? {}, name)) continue;
      const question = fallback === undefined || hidden ? prompt : `${prompt} [${pythonText(fallback)}]`;
      let answer = await run.ask(question, hidden);
      while (asked.confirm && answer !== undefined && answer !== (await run.ask(`confirm ${prompt}`, hidden))) {
        run.report({ type: 'note', message: 'The two answers differ.' });
        answer = await run.ask(question, hidden);
      }
      // With neither, the variable stays undefined, rather than a password becoming the word None.
      this.#answers[name] = answer || (fallback ?? answer);
    }
  }

  /**
   * Reads `vars_files`. A name that needs a variable which is not there yet is tried again before the next task.
   * Tells whether all have been read.
   */
  async readFiles(host: Host): Promise<boolean> {
    if (this.#fromFiles.get(host)?.complete) return true;
    const { entry, location } = this.scope.play;
    const read = { maps: [] as Fields[], complete: true };
    this.#fromFiles.set(host, read);
    for (const [index, names] of listOf(entry.vars_files).entries()) {
      try {
        append(read.maps, readVarsFile(this.run.loader, await expand(names, this.of(this.scope, host)), this.scope));
      } catch (error) {
        if (!(error instanceof UndefinedError))
          throw new InputError(problemsIn(error, locate(entry, 'vars_files', index) ?? location));
        read.complete = false;
      }
    }
    return read.complete;
  }

  #empty(scope: Scope, withEnvironment = true): Variables {
    const environment = async ({ top, run }: Variables): Promise<Record<string, string>> =>
      // The environment may itself use a lookup, which then goes without it.
      withEnvironment
        ? this.environment(
            scope,
            new Variables(this.#empty(scope, false).host, top, run && { ...run, pending: [] }),
            true,
          )
        : {};
    return new Variables(
      lookupsFor({ options: this.run.options, scope, environment }, (message) => this.run.loader.warn(message)),
    );
  }

  #inventoryLayers(host: Host): Layer[] {
    const layers = this.#fromInventory.get(host) ?? [
      ...this.run.inventory.layersOf(host.name, this.scope.play.directory),
      [host.facts, 'data'],
    ];
    this.#fromInventory.set(host, layers);
    return layers;
  }

  #factLayers({ included, assigned }: Host): Layer[] {
    return [
      [included, 'source'],
      [assigned, 'data'],
    ];
  }

  #ofHostAlone(host: Host): Variables {
    const layers = [
      ...this.#inventoryLayers(host),
      ...this.#factLayers(host),
      ...sources([this.run.options.extraVars ?? {}]),
    ];
    return stack(this.#empty(this.scope), layers).withData({ playbook_dir: this.scope.play.directory });
  }
}
