import { modules } from '../../modules/index.ts';
import { runnerOn } from '../support/harness.ts';

export const PLUGINS = 'ansible_base.authentication.authenticator_plugins';

/** Looks directly at a server's gateway, or with `controller:` before a path at its controller, and runs modules on that server. */
export function gatewayOf(server) {
  const authorization = `Basic ${btoa(`${server.username}:${server.password}`)}`;
  const send = async (path: string, method = 'GET', body = undefined) => {
    const headers = { authorization, 'content-type': 'application/json' };
    const full = path.startsWith('controller:') ? path.replace(':', '/v2/') : `gateway/v1/${path}`;
    const reply = await fetch(`${server.url}/api/${full}`, { method, headers, body: JSON.stringify(body) });
    const text = await reply.text();
    return { status: reply.status, body: /^[[{]/.test(text) ? JSON.parse(text) : null };
  };
  const all = async (path: string) => (await send(path)).body.results;
  const one = async (endpoint: string, name: string) =>
    (await all(`${endpoint}/?${endpoint === 'users' ? 'username' : 'name'}=${encodeURIComponent(name)}`))[0];
  const run = async (name: string, args, check = false) => {
    const runner = runnerOn(server);
    return runner.run(modules[`gateway_${name}`], args, { check }).finally(() => runner.close());
  };
  return {
    send,
    all,
    one,
    run,
    patch: async (endpoint: string, name: string, body: object) =>
      send(`${endpoint}/${(await one(endpoint, name)).id}/`, 'PATCH', body),
    /** Runs a task that has to change something, as a check run predicts, and nothing when it is run again. */
    async once(name: string, args) {
      const fieldsOf = ({ changes }) => changes.map(({ action, fields }) => [action, fields.map(({ path }) => path)]);
      const [plan, real] = [await run(name, args, true), await run(name, args)];
      expect([real.changed, fieldsOf(real)]).toEqual([true, fieldsOf(plan)]);
      expect((await run(name, args)).changes).toEqual([]);
      return real;
    },
  };
}
