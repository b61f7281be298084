import { expectPullsToSettle, fillServer } from '../pull/property.ts';
import { STYLES } from '../pull/styles.ts';
import { useWholeServer } from './whole-server.ts';

const cli = useWholeServer();
const FIRST_SEED = Number(process.env.SEED ?? 1);

beforeAll(() => fillServer(cli), 600_000);

test.each(Object.keys(STYLES).map((name, index) => [name, index]))(
  'after a pull the exact plan is empty and every comment is kept: %s',
  async (name, index) => {
    const trial = { style: STYLES[name], split: index % 2 === 1, seed: FIRST_SEED + index, rounds: 4 };
    expect(await expectPullsToSettle(cli, trial)).toBeGreaterThan(2);
  },
  3_600_000,
);
