import { load } from 'js-yaml';
import { modules } from '../../modules/index.ts';
import { dump } from '../../src/estate/dump/index.ts';
import { startSandbox } from '../../src/sandbox/index.ts';
import { type ApplyOptions, converge } from '../../src/sdk/config.ts';
import { runnerOn } from './harness.ts';

export const VERSIONS = ['2.5', '2.6'] as const;

const ROOTS = { gateway: 'gateway/v1', controller: 'controller/v2' };

const started = [];
// A test's own hooks may still need its sandbox, to log out.
afterAll(() => Promise.all(started.map((sandbox) => sandbox.close())));

/** A platform sandbox for the current test, with plain requests to its services and runs of towerkit on it. */
export async function platformOf(version: '2.5' | '2.6' = '2.6') {
  const sandbox = await startSandbox({ platform: version });
  started.push(sandbox);
  const warnings: string[] = [];

  /** Sends a request such as `POST gateway:teams` as `login`, or as the admin. */
  async function api(line: string, body = undefined, login = 'admin:password') {
    const [, method = 'GET', service, path, query = ''] = /^(?:([A-Z]+) )?(\w+):([^?]*)(.*)$/.exec(line);
    const headers = { authorization: `Basic ${btoa(login)}`, 'content-type': 'application/json' };
    const url = `${sandbox.url}/api/${ROOTS[service]}/${path}/${query}`;
    const reply = await fetch(url, { method, headers, body: body && JSON.stringify(body) });
    const text = await reply.text();
    return { status: reply.status, ...(text.startsWith('{') && JSON.parse(text)) };
  }

  async function using(work, login = {}) {
    const runner = runnerOn({ ...sandbox, ...login }, {}, { modules, warn: (line) => warnings.push(line) });
    return work(runner).finally(() => runner.close());
  }

  const one = async (line: string) => (await api(line)).results[0];
  const apply = (source, options: ApplyOptions = {}) => using((runner) => converge(runner, source, options));
  return {
    ...{ sandbox, warnings, api, one, using, apply },
    plan: (source, options: ApplyOptions = {}) => apply(source, { ...options, confirm: () => false }),
    dumped: async () => load((await using((runner) => dump(runner))).yaml.replace(/!(env|unsafe) /g, '')),
    run: (name: string, args, options = {}) => using((runner) => runner.run(modules[name], args, options)),
    /** Assigns a role at the gateway, as its web interface would. */
    async assign(name: string, user, object = undefined) {
      const { id } = await one(`gateway:role_definitions?name=${name}`);
      return api('POST gateway:role_user_assignments', { role_definition: id, user: user.id, object_id: object?.id });
    },
    /** The gateway's assignments, each as a line such as `bob: Team Member Ops`. */
    async assigned() {
      return (await api('gateway:role_user_assignments')).results
        .map(({ summary_fields: { user, role_definition, content_object } }) =>
          `${user.username}: ${role_definition.name} ${content_object?.name ?? ''}`.trim(),
        )
        .sort();
    },
  };
}

/** The same, with the organization Acme, its team Ops and the user bob, each as the gateway's row. */
export async function populated(version: '2.5' | '2.6' = '2.6') {
  const platform = await platformOf(version);
  const acme = await platform.api('POST gateway:organizations', { name: 'Acme' });
  const ops = await platform.api('POST gateway:teams', { name: 'Ops', organization: acme.id });
  const bob = await platform.api('POST gateway:users', { username: 'bob', password: 'secret' });
  return { ...platform, acme, ops, bob };
}
