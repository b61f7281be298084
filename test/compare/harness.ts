import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { startSandbox } from '../../src/sandbox/index.ts';
import { Cli } from '../support/cli.ts';
import { syncOn } from '../sync/harness.ts';

export const configOf = ({ url, username, password }) => `host=${url}\nusername=${username}\npassword=${password}\n`;

/** One of the two servers, with ways to edit it as the web UI would. */
function sideOn(server, env) {
  const sync = syncOn(server, { env });
  const write = async (method: string, path: string, body?: object) => {
    const reply = await sync.api(`${path}/`, method, body);
    if (reply && !reply.id && !path.startsWith('settings') && Object.keys(reply).length)
      throw new Error(`${method} ${path}: ${JSON.stringify(reply)}`);
    return reply;
  };
  const find = async (endpoint: string, query: object) => {
    const { results } = await sync.api(`${endpoint}/?${new URLSearchParams({ ...query })}`);
    expect(results).toHaveLength(1);
    return results[0];
  };
  return {
    ...{ ...sync, server, find },
    post: (path: string, body: object) => write('POST', path, body),
    patch: (path: string, body: object) => write('PATCH', path, body),
    remove: (path: string) => write('DELETE', path),
    /** The path of the one object that has this name. */
    at: async (endpoint: string, name: string, more = {}) =>
      `${endpoint}/${(await find(endpoint, { name, ...more })).id}`,
  };
}

export type Side = ReturnType<typeof sideOn>;

/** Every secret of the stored dump has the same value on both servers. */
const EVERY_TYPE = readFileSync('test/support/every-type.yml', 'utf8');
const SECRETS = Object.fromEntries(
  [...EVERY_TYPE.matchAll(/!env (\w+)/g)].map(([, name]) => [name, 'https://user:hush-hush@127.0.0.1:9/']),
);

/** Two servers, and a command line that has `from.cfg` and `to.cfg` for them. */
export function serversOn(first, second) {
  const cli = new Cli(first);
  cli.write('from.cfg', configOf(first));
  cli.write('to.cfg', configOf(second));
  const run = (words: string[] = [], options = {}) =>
    cli.run(['diff', '--from', 'from.cfg', '--to', 'to.cfg', ...words], options);
  const diff = async (...words: string[]) => {
    const result = await run(['--json', ...words]);
    expect(result.code ? result.stderr : '').toBe('');
    return result.json;
  };
  const [from, to] = [sideOn(first, SECRETS), sideOn(second, SECRETS)];
  return {
    ...{ cli, from, to, run, diff },
    lines: async (...words: string[]) => linesOf(await diff(...words)),
    onBoth: <T>(work: (side: Side, index: number) => Promise<T>) => Promise.all([from, to].map(work)),
    close: () => Promise.all([cli.close(), second.close()]),
  };
}

export type Servers = ReturnType<typeof serversOn>;

/** Call at the top of a test file: gives an object that holds the two fresh sandboxes of the current test. */
export function useServers() {
  const current = {} as Servers;
  beforeEach(async () => Object.assign(current, serversOn(await startSandbox(), await startSandbox())));
  afterEach(() => current.close());
  return current;
}

/** One line for an object that only one server has, and one for each field of an object that differs. */
export function linesOf({ changes }): string[] {
  const text = (value) => JSON.stringify(value) ?? 'unset';
  return changes.flatMap(({ action, title, fields }) =>
    action === 'update'
      ? fields.map(
          ({ path, before, after, note }) =>
            `~ ${title} ${path}: ${text(before)} -> ${text(after)}${note ? ` (${note})` : ''}`,
        )
      : `${action === 'create' ? '+' : '-'} ${title}`,
  );
}

export function shuffled<T>(values: readonly T[], seed: number): T[] {
  return fc.sample(fc.shuffledSubarray([...values], { minLength: values.length }), { seed, numRuns: 1 })[0];
}

/** The stored dump of every type, with its lists and their items in another order. The order of roles counts. */
export function everyTypeFile(seed: number): string {
  const lists = EVERY_TYPE.split(/^(?=controller_)/m).filter((list) => list.startsWith('controller_'));
  const mixed = lists.map((list) => {
    const [head, ...items] = list.split(/^(?= {2}- )/m);
    return head + (head.includes('role') ? items : shuffled(items, seed)).join('');
  });
  return shuffled(mixed, seed).join('');
}

/** Makes a workflow's nodes without identifiers, in the order that the seed gives. Gives their ids. */
export async function drawWorkflow(side: Side, workflow: number, nodes, edges, seed: number): Promise<number[]> {
  const ids: number[] = [];
  for (const [index, { approval, ...node }] of shuffled([...nodes.entries()], seed)) {
    ids[index] = (await side.post('workflow_job_template_nodes', { workflow_job_template: workflow, ...node })).id;
    if (approval)
      await side.post(`workflow_job_template_nodes/${ids[index]}/create_approval_template`, { name: approval });
  }
  for (const [from, kind, to] of shuffled(edges, seed))
    await side.post(`workflow_job_template_nodes/${ids[from]}/${kind}_nodes`, { id: ids[to] });
  return ids;
}
