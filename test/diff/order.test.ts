import fc from 'fast-check';
import { type Need, stepsOf } from '../../src/diff/order.ts';

const shown = (graph: Need[][]) =>
  stepsOf(graph).map(({ node, pass, deferred }) =>
    [node, pass !== 'only' && pass, ...deferred].filter((part) => part !== false).join(' '),
  );

test('a node comes after what it refers to', () => {
  expect(shown([[{ on: 2 }], [], [{ on: 1, option: 'credential' }]])).toEqual(['1', '2', '0']);
});

test('a cycle is broken at the reference that can wait', () => {
  const organization = [
    { on: 1, option: 'default_environment' },
    { on: 2, option: 'instance_groups' },
  ];
  expect(shown([organization, [{ on: 0 }], []])).toEqual(['2', '0 first default_environment', '1', '0 second']);
});

test('a node that refers to itself takes two passes', () => {
  expect(shown([[{ on: 0, option: 'workflow_nodes' }]])).toEqual(['0 first workflow_nodes', '0 second']);
});

test('from outside a cycle the second pass is awaited, but only the first has to succeed', () => {
  const outsider = stepsOf([[{ on: 1, option: 'x' }], [{ on: 0 }], [{ on: 0 }]]).find(({ node }) => node === 2);
  expect([outsider.after[0].pass, outsider.needs[0].pass]).toEqual(['second', 'first']);
});

test('a loose need orders without binding', () => {
  expect(stepsOf([[], [{ on: 0, loose: true }]])[1]).toMatchObject({ after: [{ node: 0 }], needs: [] });
});

test('a chain may be as long as the input', () => {
  const length = 50_000;
  expect(stepsOf(Array.from({ length }, (_, node) => (node + 1 < length ? [{ on: node + 1 }] : [])))[0].node).toBe(
    length - 1,
  );
});

test('any graph gives steps that can all run, with one whole pass for each node', () => {
  const need = fc.record({ on: fc.nat(6), option: fc.constantFrom(undefined, 'a', 'b') });
  const property = fc.property(fc.array(fc.array(need, { maxLength: 3 }), { minLength: 7, maxLength: 7 }), (graph) => {
    const steps = stepsOf(graph);
    for (const [index, step] of steps.entries())
      for (const earlier of step.after) expect(steps.indexOf(earlier)).toBeLessThan(index);
    const whole = steps.filter(({ pass }) => pass !== 'first');
    expect(whole.map(({ node }) => node).sort()).toEqual([0, 1, 2, 3, 4, 5, 6]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
