import { useCli } from '../support/cli.ts';
import { expectPullsToSettle, fillServer } from './property.ts';
import { STYLES } from './styles.ts';

const cli = useCli();
const FIRST_SEED = Number(process.env.SEED ?? 1);

test.each(Object.keys(STYLES).map((name, index) => [name, index]))(
  'after a pull the exact plan is empty and every comment is kept: %s',
  async (name, index) => {
    await fillServer(cli());
    const trial = { style: STYLES[name], split: index % 2 === 1, seed: FIRST_SEED + index, rounds: 6 };
    expect(await expectPullsToSettle(cli(), trial)).toBeGreaterThan(3);
  },
  300_000,
);
