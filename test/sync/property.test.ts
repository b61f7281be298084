import { expectPlansToHold, walkOf } from './estates.ts';
import { useSync } from './harness.ts';

const sync = useSync();

test.each([1, 2])(
  'apply does what plan said and the next plan is empty, through random edits (seed %d)',
  async (seed) => {
    const actions = await expectPlansToHold(sync, walkOf('walk', seed, 8));
    expect(actions).toEqual(['associate', 'create', 'delete', 'disassociate', 'update']);
  },
);
