import { Cli } from '../support/cli.ts';
import { expectExactAndUndo } from '../sync/exact-property.ts';

const { CONTROLLER_HOST: url, CONTROLLER_USERNAME: username, CONTROLLER_PASSWORD: password, SEED = 1 } = process.env;
const cli = new Cli({ url, username, password, close: async () => {} } as never);
const organizations = async () => (await cli.run('get organizations --json')).json.map(({ name }) => name);

// The property edits and prunes the whole server, which is then put back as far as it can be.
let before: string[];
beforeAll(async () => {
  before = await organizations();
  cli.write('before.yml', (await cli.run('dump')).stdout);
}, 600_000);

afterAll(async () => {
  for (const name of (await organizations()).filter((one) => !before.includes(one)))
    await cli.run(['organization', '--name', name, '--state', 'absent']);
  await cli.run('apply before.yml --exact --yes');
  await cli.close();
}, 600_000);

test('an exact plan sees every edit, and an apply can be undone', async () => {
  expect(await expectExactAndUndo(cli, Number(SEED), 8)).toBeGreaterThan(3);
}, 3_600_000);
