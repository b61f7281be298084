import { delimiter, resolve } from 'node:path';
import { Secrets } from '../base/secrets.ts';
import { printable } from '../base/terminal.ts';
import { type Fields, filterValues } from '../base/values.ts';
import { Vault } from '../base/vault.ts';
import type { ReadOptions } from '../base/yaml.ts';
import type { Module, Observer, Runner, RunnerOptions, RunStyle } from '../core/index.ts';
import type { Sandbox } from '../sandbox/index.ts';
import { type SharedFlags, settingFlags } from './flags.ts';
import type { Io } from './io.ts';
import { Output } from './output.ts';
import { loadPlugins, type Plugins } from './plugins.ts';
import { Progress } from './progress.ts';
import { Prompter } from './prompt.ts';
import { readVariables } from './variables.ts';
import { readVaultPasswords } from './vault-password.ts';

/** What every command shares. It acts on the shared flags, loads only what is asked for, and closes what it opened. */
export class Context {
  flags: SharedFlags = {};
  readonly output: Output;
  readonly progress: Progress;
  readonly secrets = new Secrets();
  readonly #prompter: Prompter;
  readonly #runners: Runner[] = [];
  #sandbox: Promise<Sandbox> | undefined;
  #reading: Promise<ReadOptions> | undefined;

  constructor(readonly io: Io) {
    this.progress = new Progress(io);
    this.output = new Output(io, this.secrets, this.progress);
    this.#prompter = new Prompter(io);
  }

  /** Whether someone is there to answer a prompt. */
  get interactive(): boolean {
    return Boolean(this.io.stdin.isTTY);
  }

  /** The connection options that were given as flags. */
  get connection(): Fields {
    return filterValues<unknown>(this.flags, (_, name) => Object.hasOwn(settingFlags, name));
  }

  /** For `runner.run`: what a task waits for and, with `--follow`, the output of its job. */
  get observer(): Observer {
    return {
      progress: (what) => this.output.progress(what && `Waiting for ${what}`),
      ...(this.flags.follow && { output: (text: string): void => this.output.job(text) }),
    };
  }

  /** A path that the user typed, ready to open. It stays as typed where it can, since messages show it. */
  readonly path = (file: string): string => {
    const full = resolve(
      this.io.cwd,
      file.replace(/^~(?=\/)/, () => this.io.home),
    );
    return full === resolve(file) ? file : full;
  };

  async prompt(question: string, { hidden = false } = {}): Promise<string> {
    const shown = printable(this.secrets.redact(question));
    const answer = await this.progress.pausedFor(() => this.#prompter.ask(shown, hidden));
    if (hidden) this.secrets.add(answer);
    return answer;
  }

  plugins(): Promise<Plugins> {
    const files = [...(this.io.env.TOWERKIT_PLUGINS?.split(delimiter) ?? []), ...(this.flags.plugin ?? [])];
    if (files.some(Boolean)) this.io.beforePlugins?.();
    return loadPlugins(files.filter(Boolean).map(this.path));
  }

  /** The bundled modules and the user's own, by name. */
  async modules(): Promise<Record<string, Module>> {
    const { modules } = await import('../../modules/index.ts');
    const { withOwnModules } = await import('../core/index.ts');
    return withOwnModules<Module>(modules, (await this.plugins()).modules);
  }

  /** For `readYaml`: the vault with its passwords, and the user's resolvers. */
  reading(): Promise<ReadOptions> {
    this.#reading ??= this.#prepareReading();
    return this.#reading;
  }

  /** The variables of every `-e`. A later one wins. */
  async extraVars(): Promise<Fields> {
    const options = await this.reading();
    const maps = (this.flags.extra_vars ?? []).map((text) => readVariables(text, this.path, options));
    return Object.fromEntries(maps.flatMap(Object.entries));
  }

  /** A runner on the server that the flags name, closed when the command ends. */
  async runner(style: RunStyle = {}, more: Partial<RunnerOptions> = {}): Promise<Runner> {
    const { Runner } = await import('../core/runner.ts');
    const { env, cwd, home, signal } = this.io;
    const { concurrency, verbose } = this.flags;
    const log = verbose ? (more.log ?? ((line: string): void => this.output.note(line, 'dim'))) : undefined;
    const logAndCount = (line: string): void => {
      this.progress.countRequest();
      log?.(line);
    };
    const options: RunnerOptions = {
      ...{ env, cwd, home, signal, concurrency },
      connection: this.connection,
      secrets: this.secrets,
      modules: more.modules ?? (await this.modules()),
      resolvers: (await this.plugins()).resolvers,
      warn: this.output.warn,
      ...more,
      log: this.progress.enabled ? logAndCount : log,
      ...((this.flags.sandbox || this.flags.sandbox_platform) && (await this.#simulated())),
    };
    const runner = new Runner(options, style);
    this.#runners.push(runner);
    return runner;
  }

  async close(): Promise<void> {
    this.progress.end();
    this.#prompter.close();
    await Promise.all(this.#runners.map((runner) => runner.close()));
    await (await this.#sandbox)?.close();
  }

  async #prepareReading(): Promise<ReadOptions> {
    const passwords = await this.progress.pausedFor(() => readVaultPasswords(this));
    const resolvers = Object.keys((await this.plugins()).resolvers);
    return { vault: new Vault(passwords, this.secrets), resolvers, warn: this.output.warn };
  }

  async #simulated(): Promise<Partial<RunnerOptions>> {
    this.#sandbox ??= import('../sandbox/index.ts').then(({ startSandbox }) => {
      this.output.note('Sandbox: the server is simulated, no job really runs, and nothing is kept.', 'dim');
      return startSandbox({ platform: this.flags.sandbox_platform });
    });
    const { url, username, password } = await this.#sandbox;
    const connection = { controller_host: url, controller_username: username, controller_password: password };
    return { pinned: true, connection };
  }
}
