import { startSandbox } from '../../src/sandbox/index.ts';
import { useCli } from '../support/cli.ts';

const cli = useCli();

test('a diff of AWX and AAP warns once of each service that AWX lacks, and counts each of its lists', async () => {
  const platform = await startSandbox({ platform: true });
  try {
    for (const [name, { url, username, password }] of Object.entries({ awx: cli().sandbox, aap: platform }))
      cli().write(`${name}.cfg`, JSON.stringify({ host: url, username, password }));
    const { json } = await cli().run('diff --from awx.cfg --to aap.cfg --json', { env: { CONTROLLER_HOST: '' } });
    expect(json.warnings.filter((warning: string) => warning.includes('has no list of'))).toEqual([
      expect.stringMatching(/eda:credentials, .*eda:projects, /),
      expect.stringMatching(/gateway:authenticators, .*gateway:settings, so they are not compared/),
    ]);
    for (const item of ['eda:projects', 'gateway:routes'])
      expect(json.unchecked).toContainEqual(expect.objectContaining({ what: 'list', item }));
  } finally {
    await platform.close();
  }
});
