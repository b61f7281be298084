import { Cli } from '../support/cli.ts';

/** For a test file that edits and prunes the whole server, which is then put back as far as it can be. */
export function useWholeServer(): Cli {
  const { CONTROLLER_HOST: url, CONTROLLER_USERNAME: username, CONTROLLER_PASSWORD: password } = process.env;
  const cli = new Cli({ url, username, password, close: async () => {} } as never);
  const organizations = async () => (await cli.run('get organizations --json')).json.map(({ name }) => name);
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
  return cli;
}
