import { setTimeout as sleep } from 'node:timers/promises';
import { type Sandbox, startSandbox } from '../../src/sandbox/index.ts';

export const HELLO = { inventory: 1, playbook: 'hello_world.yml' };

/** A fresh sandbox for each test, and plain HTTP calls to it. */
export function useSandbox() {
  let sandbox: Sandbox;
  beforeEach(async () => {
    sandbox = await startSandbox();
  });
  afterEach(() => sandbox.close());

  async function send(method, path, body?, login = `${sandbox.username}:${sandbox.password}`) {
    const headers = { authorization: `Basic ${btoa(login)}`, 'content-type': 'application/json' };
    const reply = await fetch(`${sandbox.url}/api/v2/${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await reply.text();
    return {
      status: reply.status,
      body: reply.headers.get('content-type')?.includes('json') ? JSON.parse(text) : text,
    };
  }

  const succeeding = (method) => async (path, body?) => {
    const reply = await send(method, path, body);
    if (reply.status >= 400) throw new Error(`${method} ${path}: ${reply.status} ${JSON.stringify(reply.body)}`);
    return reply.body;
  };
  const [get, post, patch] = ['GET', 'POST', 'PATCH'].map(succeeding);

  async function until(path, test) {
    for (let tries = 0; tries < 2000; tries++) {
      const body = await get(path);
      if (test(body)) return body;
      await sleep(5);
    }
    throw new Error(`${path} never became what was awaited`);
  }

  const settled = ({ url }) => until(url.slice('/api/v2/'.length), ({ status }) => !/pending|running/.test(status));
  const names = async (path) => (await get(path)).results.map(({ name }) => name);

  async function project(scm_url = 'https://git.invalid/site', more = {}) {
    return settled(await post('projects/', { name: scm_url, organization: 1, scm_type: 'git', scm_url, ...more }));
  }

  return { send, get, post, patch, until, settled, names, project };
}
