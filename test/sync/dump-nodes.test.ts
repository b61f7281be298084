import { createHash } from 'node:crypto';
import { load } from 'js-yaml';
import { renderValue } from '../../src/estate/dump/write.ts';
import { type Cli, startCli, useCli } from '../support/cli.ts';

const cli = useCli();
const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g;
const uuid = (seed: string) =>
  createHash('md5')
    .update(seed)
    .digest('hex')
    .replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');

const JOB = 'Demo Job Template';
const approval = (name: string) => ({ name, type: 'workflow_approval' });

/** Each node: its name, what it runs, and its children on success and on failure. */
type Graph = [string, unknown, string[]?, string[]?][];

async function dumpOf(on: Cli, graph: Graph, identify = (name: string) => name) {
  const workflow_nodes = graph.map(([name, unified_job_template, success = [], failure = []]) => ({
    identifier: identify(name),
    unified_job_template,
    related: { success_nodes: success.map(identify), failure_nodes: failure.map(identify) },
  }));
  const controller_workflows = [{ name: 'W', organization: 'Default', workflow_nodes }];
  const file = on.write('a.json', JSON.stringify({ controller_workflows }));
  expect(await on.run(['apply', '--yes', file])).toMatchObject({ code: 0 });
  const { stdout } = await on.run('dump --organization Default');
  expect(
    (await on.run(['plan', on.write('dump.yml', stdout), '--exact', '--organization=Default', '--json'])).json.changes,
  ).toEqual([]);
  return stdout;
}

test('a node comes after all its parents, and a branch stays together', async () => {
  const yaml = await dumpOf(cli(), [
    ['a_end', JOB],
    ['b_alarm', JOB, ['a_end']],
    ['c_check', JOB, ['a_end']],
    ['d_deploy', JOB, ['c_check']],
    ['start', JOB, ['d_deploy'], ['b_alarm']],
    ['too', JOB],
  ]);
  const order = [...yaml.matchAll(/identifier: (.*)/g)].map(([, name]) => name);
  expect(order).toEqual(['start', 'd_deploy', 'c_check', 'b_alarm', 'a_end', 'too']);
});

test('a comment says what a generated identifier runs, also on an edge', async () => {
  const graph: Graph = [
    ['a', JOB, ['b']],
    ['b', approval('Go?\nhosts: #\u2028x')],
    ['c', undefined],
  ];
  const yaml = await dumpOf(cli(), graph, uuid);
  expect(yaml).toContain(`- identifier: ${uuid('a')} # runs "Demo Job Template"\n`);
  expect(yaml).toContain(`- identifier: ${uuid('c')} # runs nothing\n`);
  for (const start of ['- identifier:', '  -'])
    expect(yaml).toContain(`${start} ${uuid('b')} # waits for the approval "Go? hosts: # x"\n`);
});

test('equal graphs on several servers differ only in their generated identifiers', async () => {
  const graph: Graph = [
    ['r1', JOB, ['m1', 'm2', 'm3']],
    ['r2', JOB, [], ['m3']],
    ['m1', JOB, ['x']],
    ['m2', JOB, ['y']],
    ['m3', 'Demo Project'],
    ['x', approval('X')],
    ['y', approval('Y')],
  ];
  const texts = new Set<string>();
  for (const seed of [1, 2, 3, 4]) {
    const other = await startCli();
    const identify = (name: string) => uuid(`${seed}${name}`);
    const yaml = await dumpOf(other, seed % 2 ? graph : graph.toReversed(), identify).finally(() => other.close());
    texts.add(yaml.replace(UUID, (found) => String(graph.find(([name]) => identify(name) === found)?.[0])));
  }
  expect(texts.size).toBe(1);
});

test.each([false, true])('a rendered item reads back as itself, with flow %s', (flow) => {
  const item = { name: 'W', workflow_nodes: [{ identifier: uuid('a'), unified_job_template: 'T' }, 'odd', {}] };
  const text = renderValue(item, flow);
  expect([load(text), text.includes('# runs "T"')]).toEqual([item, !flow]);
});
