import { useServers } from './harness.ts';
import { expectEqualBuilds, expectKnownEdits, expectRandomEdits } from './property.ts';

const servers = useServers();
const SEEDS = process.env.SEED?.split(',').map(Number) ?? [1, 2];

test('two servers built from the same files in different orders have no diff, and an edit shows as just that', async () => {
  await expectEqualBuilds(servers, 3);
  await expectKnownEdits(servers);
}, 120_000);

test.each(SEEDS)(
  'each random edit shows, and nothing else does (seed %i)',
  async (seed) => {
    await expectEqualBuilds(servers, seed);
    expect(await expectRandomEdits(servers, seed, 20)).toBeGreaterThan(5);
  },
  120_000,
);
