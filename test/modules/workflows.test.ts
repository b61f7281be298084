import fc from 'fast-check';
import { type Harness, openHarness } from '../support/harness.ts';

let h: Harness;
beforeEach(async () => {
  h = await openHarness({ batch: true });
});
afterEach(() => h.close());

const KINDS = ['success_nodes', 'failure_nodes', 'always_nodes'];
const job = { name: 'Demo Job Template', type: 'job_template' };
const node = (identifier, related = undefined, more = {}) => ({
  identifier,
  unified_job_template: job,
  related,
  ...more,
});
const workflow = (workflow_nodes, more = {}, check = false) =>
  h.run('workflow_job_template', { name: 'W', organization: 'Default', workflow_nodes, ...more }, { check });
const stored = async () => (await h.api('workflow_job_template_nodes/?order_by=identifier')).results;

async function edges() {
  const nodes = await stored();
  const name = (id) => nodes.find((one) => one.id === id).identifier;
  return nodes
    .flatMap((one) => KINDS.flatMap((kind) => one[kind].map((id) => `${one.identifier} ${kind} ${name(id)}`)))
    .sort();
}

test('any graph becomes any other in one run, and nodes keep their ids', async () => {
  const graph = fc
    .tuple(fc.shuffledSubarray([...'abcde']), fc.array(fc.nat(4), { minLength: 25, maxLength: 25 }))
    .map(([order, dice]) =>
      order.map((name, i) =>
        node(
          name,
          Object.fromEntries(KINDS.map((kind, k) => [kind, order.filter((_, j) => j > i && dice[i * 5 + j] === k)])),
        ),
      ),
    );
  const property = fc.asyncProperty(graph, async (nodes) => {
    const before = await stored();
    await workflow(nodes, { destroy_current_nodes: true });
    const after = await stored();
    expect(after.map(({ identifier }) => identifier)).toEqual(nodes.map(({ identifier }) => identifier).sort());
    expect(await edges()).toEqual(
      nodes
        .flatMap((one) => KINDS.flatMap((kind) => one.related[kind].map((to) => `${one.identifier} ${kind} ${to}`)))
        .sort(),
    );
    for (const { id, identifier } of after)
      expect(before.find((old) => old.identifier === identifier)?.id ?? id).toBe(id);
    expect((await workflow(nodes, { destroy_current_nodes: true })).changed).toBe(false);
  });
  await fc.assert(property, { seed: 7, numRuns: 25 });
});

test('an edge declared under another kind moves there', async () => {
  await workflow([node('a', { success_nodes: ['b', 'c'] }), node('b'), node('c')]);
  await workflow([node('a', { failure_nodes: [{ identifier: 'b' }] })]);
  expect(await edges()).toEqual(['a failure_nodes b', 'a success_nodes c']);
});

test.each([
  [[node('b', { always_nodes: ['a'] })], 'cycle: b -> a -> b'],
  [[node('c', { always_nodes: ['z'] })], '"z", which is not a node'],
  [[node('c', { always_nodes: ['a'], failure_nodes: ['a'] })], 'two kinds of edge'],
  [[node('c'), node('c')], '"c" is used twice'],
  [[node('c'), node('d', undefined, { inventory: 'Nowhere' })], '"Nowhere" was not found'],
])('a bad graph is refused before anything is written: %#', async (nodes, message) => {
  await workflow([node('a', { success_nodes: ['b'] }), node('b')]);
  const requests = await h.requestsOf(() => expect(workflow(nodes, { description: 'new' })).rejects.toThrow(message));
  expect(requests.filter((line) => !line.startsWith('GET'))).toEqual([]);
});

test('false and 0 reach a node; left out they stay, unless the nodes are replaced', async () => {
  await h.run('job_template', { name: job.name, ask_diff_mode_on_launch: true, ask_verbosity_on_launch: true });
  await workflow([node('a', undefined, { diff_mode: false, verbosity: 0 })]);
  await workflow([node('a')]);
  expect(await stored()).toMatchObject([{ diff_mode: false, verbosity: 0 }]);
  await workflow([node('a')], { destroy_current_nodes: true });
  expect(await stored()).toMatchObject([{ diff_mode: null, verbosity: null }]);
});

test('an approval is edited in place', async () => {
  const approval = (timeout) => [
    { identifier: 'a', unified_job_template: { name: 'Go?', type: 'workflow_approval', timeout } },
  ];
  await workflow(approval(60));
  const [{ unified_job_template: id }] = await stored();
  expect((await workflow(approval(60))).changed).toBe(false);
  expect((await workflow(approval(0))).changes).toMatchObject([
    { id, fields: [{ path: 'timeout', before: 60, after: 0 }] },
  ]);
});

test('an unknown key in a node is a warning', async () => {
  const { warnings } = await workflow([node('a', undefined, { limt: 'x' })]);
  expect(warnings).toEqual([expect.stringContaining('workflow_nodes[0].limt: unknown option. Did you mean "limit"?')]);
});

test("a copy's nodes are converged, not made again", async () => {
  await workflow([node('a', { success_nodes: ['b'] }), node('b')]);
  const copy = await workflow([node('b', { always_nodes: ['c'] }), node('c')], { name: 'Copy', copy_from: 'W' });
  expect(copy.copied).toBe(true);
  expect(await edges()).toEqual(['a success_nodes b', 'a success_nodes b', 'b always_nodes c']);
});

test('the node module clears its edges and offers both ends as outputs', async () => {
  await workflow([node('a', { success_nodes: ['b'] }), node('b')]);
  const outputs = { flow: ['SOURCE', 'name'], runs: ['TARGET', 'playbook'] } as const;
  const result = await h.run(
    'workflow_job_template_node',
    { workflow: 'W', identifier: 'a', success_nodes: [] },
    { outputs },
  );
  expect(result.outputs).toEqual({ flow: 'W', runs: 'hello_world.yml' });
  expect(await edges()).toEqual([]);
});
