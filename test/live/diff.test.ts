import { serversOn } from '../compare/harness.ts';
import { expectEqualBuilds, expectKnownEdits, expectOtherLogins, expectRandomEdits } from '../compare/property.ts';

// This needs a second disposable server with the same login, and both as they were installed.
const {
  CONTROLLER_HOST,
  TOWERKIT_SECOND_HOST,
  CONTROLLER_USERNAME: username,
  CONTROLLER_PASSWORD: password,
} = process.env;
const [seed, rounds] = [Number(process.env.SEED ?? 1), Number(process.env.ROUNDS ?? 12)];

(CONTROLLER_HOST && TOWERKIT_SECOND_HOST ? test : test.skip)(
  'two servers built from the same files in different orders have no diff, and an edit shows as just that',
  async () => {
    const [first, second] = [CONTROLLER_HOST, TOWERKIT_SECOND_HOST].map((url) => {
      return { url, username, password, close: async () => {} };
    });
    const servers = serversOn(first, second);
    const { cli, from, to } = servers;
    const on = ({ server }) => ({ env: { CONTROLLER_HOST: server.url } });
    const before = await servers.onBoth(async (side) => ({
      organizations: await side.names('organizations/'),
      dump: (await cli.run('dump', on(side))).stdout,
    }));
    try {
      await expectEqualBuilds(servers, seed);
      await expectKnownEdits(servers);
      await expectOtherLogins(servers);
      expect(await expectRandomEdits(servers, seed, rounds)).toBeGreaterThan(rounds / 4);
    } finally {
      // Both servers are put back as far as they can be.
      for (const [index, side] of [from, to].entries()) {
        const { organizations, dump } = before[index];
        for (const name of (await side.names('organizations/')).filter((one) => !organizations.includes(one)))
          await cli.run(['organization', '--name', name, '--state', 'absent'], on(side));
        await cli.run(['apply', cli.write('before.yml', dump), '--exact', '--yes'], on(side));
      }
      await servers.close();
    }
  },
  3_600_000,
);
