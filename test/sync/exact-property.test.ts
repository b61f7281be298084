import { useCli } from '../support/cli.ts';
import { expectExactAndUndo } from './exact-property.ts';

const cli = useCli();

test.each([1, 2])(
  'an exact plan sees every edit, and an apply can be undone: seed %d',
  async (seed) => expect(await expectExactAndUndo(cli(), seed, 12)).toBeGreaterThan(5),
  300_000,
);
