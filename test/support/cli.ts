import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { PassThrough, Writable } from 'node:stream';
import { main } from '../../src/cli/main.ts';
import { type Sandbox, type SandboxOptions, startSandbox } from '../../src/sandbox/index.ts';

export interface CliOptions {
  /** Laid over the sandbox's connection variables; undefined removes one. */
  env?: Record<string, string | undefined>;
  stdin?: string;
  /** Make all three streams claim to be a terminal. */
  tty?: boolean;
  cwd?: string;
  signal?: AbortSignal;
  /** Sees each piece of standard output and error as it is written. */
  onOutput?: (text: string) => void;
}

export interface CliResult {
  code: number;
  stdout: string;
  stderr: string;
  /** Standard output, parsed. */
  readonly json: ReturnType<typeof JSON.parse>;
}

/** The command line in this process, with its own sandbox, folder, home and environment. */
export class Cli {
  readonly dir = realpathSync(mkdtempSync(join(tmpdir(), 'towerkit-cli-')));
  readonly env: Record<string, string>;

  constructor(readonly sandbox: Sandbox) {
    this.env = {
      PATH: process.env.PATH ?? '',
      HOME: this.dir,
      CONTROLLER_HOST: sandbox.url,
      CONTROLLER_USERNAME: sandbox.username,
      CONTROLLER_PASSWORD: sandbox.password,
    };
  }

  /** Writes a file in the working folder, and gives its full path. */
  write(name: string, content: string | Uint8Array, mode = 0o600): string {
    const file = join(this.dir, name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content, { mode });
    return file;
  }

  /** Text is split at spaces; give a list for arguments that hold any. */
  async run(args: string | string[], options: CliOptions = {}): Promise<CliResult> {
    const { tty: isTTY = false, signal = new AbortController().signal, cwd = this.dir } = options;
    const written = { stdout: '', stderr: '' };
    const sink = (name: keyof typeof written) => {
      const write = (chunk: Buffer, _encoding: string, done: () => void) => {
        written[name] += chunk;
        options.onOutput?.(String(chunk));
        done();
      };
      return Object.assign(new Writable({ write }), { isTTY });
    };
    const stdin = Object.assign(new PassThrough().end(options.stdin ?? ''), { isTTY });
    const argv = typeof args === 'string' ? args.split(' ').filter(Boolean) : args;
    const env = { ...this.env, ...options.env };
    const io = { stdin, stdout: sink('stdout'), stderr: sink('stderr'), env, cwd, home: this.dir, signal };
    const code = await main(argv, io);
    return Object.defineProperty({ code, ...written }, 'json', { get: () => JSON.parse(written.stdout) }) as CliResult;
  }

  /** The sandbox's requests that wrote something, less those for the login token. */
  writes(): string[] {
    const writes = this.sandbox.requests.filter(
      ({ method, path }) => !['GET', 'OPTIONS'].includes(method) && !path.includes('/tokens/'),
    );
    return writes.map(({ method, path }) => `${method} ${path}`);
  }

  async close(): Promise<void> {
    await this.sandbox.close();
    rmSync(this.dir, { recursive: true, force: true });
  }
}

export async function startCli(options?: SandboxOptions): Promise<Cli> {
  return new Cli(await startSandbox(options));
}

/** Call at the top of a test file: gives a function that returns the fresh `Cli` of the current test. */
export function useCli(options?: SandboxOptions): () => Cli {
  let cli: Cli;
  beforeEach(async () => {
    cli = await startCli(options);
  });
  afterEach(() => cli.close());
  return () => cli;
}
