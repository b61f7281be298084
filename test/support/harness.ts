import { tmpdir } from 'node:os';
import { modules } from '../../modules/index.ts';
import { Runner, type RunnerOptions, type RunStyle, type RunTaskOptions } from '../../src/core/index.ts';
import { startSandbox } from '../../src/sandbox/index.ts';

/** A runner for `server` that sees none of this machine's config files or environment. */
export function runnerOn(server, style: RunStyle = {}, options: Partial<RunnerOptions> = {}) {
  const connection = {
    controller_host: server.url,
    controller_username: server.username,
    controller_password: server.password,
    controller_config_file: '/dev/null',
  };
  return new Runner({ env: {}, cwd: tmpdir(), connection, modules, retryDelay: 1, ...options }, style);
}

/** A private sandbox, a way to run modules on it, and a second client that looks at it directly. */
export async function openHarness(style: RunStyle = {}, options: Partial<RunnerOptions> = {}) {
  const sandbox = await startSandbox();
  const runner = runnerOn(sandbox, style, options);
  const authorization = `Basic ${btoa(`${sandbox.username}:${sandbox.password}`)}`;
  const api = async (path: string, method = 'GET', body = undefined) => {
    const headers = { authorization, 'content-type': 'application/json' };
    const reply = await fetch(`${sandbox.url}/api/v2/${path}`, { method, headers, body: JSON.stringify(body) });
    return JSON.parse((await reply.text()) || 'null');
  };
  return {
    sandbox,
    runner,
    api,
    run: (name: keyof typeof modules, args, more: RunTaskOptions = {}) => runner.run(modules[name], args, more),
    /** The requests that `work` made, as `METHOD path`, less the login. */
    async requestsOf(work: () => Promise<unknown>): Promise<string[]> {
      const before = sandbox.requests.length;
      await work();
      const made = sandbox.requests
        .slice(before)
        .map(({ method, path }) => `${method} ${path.replace('/api/v2/', '')}`);
      return made.filter((line) => !/^(GET \/api\/$|(POST|DELETE) tokens\/)/.test(line));
    },
    async close() {
      await runner.close();
      await sandbox.close();
    },
  };
}

export type Harness = Awaited<ReturnType<typeof openHarness>>;
