import { useServers } from './harness.ts';
import { expectEqualBuilds, expectKnownEdits, expectOtherLogins, expectRandomEdits } from './property.ts';

const servers = useServers();
const SEEDS = process.env.SEED?.split(',').map(Number) ?? [1];
const ROUNDS = Number(process.env.ROUNDS ?? 10);

test.each(SEEDS)(
  'two servers built from the same files in different orders have no diff, and an edit shows as just that (seed %i)',
  async (seed) => {
    await expectEqualBuilds(servers, seed);
    await expectKnownEdits(servers);
    await expectOtherLogins(servers);
    expect(await expectRandomEdits(servers, seed, ROUNDS)).toBeGreaterThan(ROUNDS / 4);
  },
  300_000,
);
