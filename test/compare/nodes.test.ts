import fc from 'fast-check';
import { drawWorkflow, linesOf, useServers } from './harness.ts';

const servers = useServers();
const { SEED = 1, GRAPHS = 15 } = process.env;

/** Few templates and many nodes, so that most nodes are told apart by their place alone. */
const graph = fc.integer({ min: 1, max: 9 }).chain((size) => {
  const ends = [...Array(size).keys()].flatMap((to) => [...Array(to).keys()].map((from) => [from, to]));
  const kind = fc.constantFrom('success', 'success', 'success', 'failure');
  return fc.record({
    runs: fc.array(fc.constantFrom('a', 'a', 'a', 'b'), { minLength: size, maxLength: size }),
    edges: fc
      .subarray(ends, { maxLength: Math.min(ends.length, size + 1) })
      .chain((chosen) => fc.tuple(...chosen.map(([from, to]) => fc.tuple(fc.constant(from), kind, fc.constant(to))))),
    pick: fc.nat(),
  });
});

/** Each gives the graph after one edit, and the lines of the diff that the edit alone explains. */
const EDITS = {
  none: (nodes, edges) => ({ nodes, edges, lines: [] }),
  prompt: (nodes, edges, at) => ({ nodes: nodes.with(at, { ...nodes[at], limit: 'db' }), edges, lines: [/ limit: /] }),
  template: (nodes, edges, at) => ({ nodes: nodes.with(at, { runs: 'c' }), edges, lines: [/ unified_job_template: /] }),
  edge: (nodes, edges, at) => ({
    nodes,
    edges: edges.toSpliced(at % edges.length, 1),
    lines: edges.length ? [/_nodes: /] : [],
  }),
  node: (nodes, edges, at) => ({
    ...{ nodes: [...nodes, { runs: 'a' }], edges: [...edges, [at, 'success', nodes.length]] },
    lines: [/^\+ /, / success_nodes: unset/],
  }),
};

test.each(Object.keys(EDITS))('nodes with generated identifiers are matched by their place: edit %s', async (name) => {
  const cases = fc.sample(graph, { seed: Number(SEED), numRuns: Number(GRAPHS), unbiased: true }).map((one) => {
    const nodes = one.runs.map((runs) => ({ runs }));
    return [{ nodes, edges: one.edges }, EDITS[name](nodes, one.edges, one.pick % nodes.length)];
  });
  await servers.onBoth(async (side, index) => {
    const { project, inventory, playbook } = await side.find('job_templates', {});
    const templates = {};
    for (const one of ['a', 'b', 'c'])
      templates[one] = await side.post('job_templates', {
        name: one,
        project,
        inventory,
        playbook,
        ask_limit_on_launch: true,
      });
    for (const [number, graphs] of cases.entries()) {
      const { id } = await side.post('workflow_job_templates', { name: `w${number}` });
      const nodes = graphs[index].nodes.map(({ runs, limit }) => ({ unified_job_template: templates[runs].id, limit }));
      await drawWorkflow(side, id, nodes, graphs[index].edges, number * 2 + index);
    }
  });
  const { changes } = await servers.diff();
  for (const [number, [before, { lines, ...after }]] of cases.entries()) {
    const shown = linesOf({ changes: changes.filter(({ parent }) => parent === `w${number}`) }).sort();
    const story = JSON.stringify({ before, after });
    // Where a new node can as well be taken for the parent, its edge is one of its own fields.
    const expected = name === 'node' && shown.length === 1 ? lines.slice(0, 1) : lines;
    expect([story, shown]).toEqual([story, expected.map((line) => expect.stringMatching(line))]);
  }
});

test('a generated identifier that both servers have is one node, and one that people chose is a name like any other', async () => {
  const same = '0a1b2c3d-0000-4000-8000-000000000001';
  await servers.onBoth((side, index) => {
    const ask = (name: string) => ({ approval_node: { name } });
    const simplified_workflow_nodes = [
      { identifier: same, ...ask(index ? 'Two' : 'One') },
      { identifier: same.replace(/1$/, `${index + 2}`), ...ask(index ? 'One' : 'Two') },
      { identifier: `named-${index}`, ...ask('Three') },
    ];
    return side.apply({ controller_workflows: [{ name: 'W', organization: 'Default', simplified_workflow_nodes }] });
  });
  expect(
    (await servers.lines()).map((line) => line.replace(/workflow_job_template_node | in W in Default/g, '')),
  ).toEqual([
    `~ "${same}" (approval "One") approval_node.name: "One" -> "Two"`,
    `~ "${same.replace(/1$/, '2')}" (approval "Two") approval_node.name: "Two" -> "One"`,
    '- "named-0"',
    '+ "named-1"',
  ]);
});
