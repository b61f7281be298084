// Needs a disposable eda-server with its workers, in TOWERKIT_EDA_HOST, with the login admin / password.
// TOWERKIT_EDA_REPOSITORY is a git repository with the branch `next` and with hello.yml and alerts.yml in `rulebooks`.
// Each of those has two sources, of which only the first has a name, `events`. TOWERKIT_RECORD=1 renews the recording.
import { readFileSync, writeFileSync } from 'node:fs';
import { converse, RECORDING } from '../eda/conversation.ts';
import { estateOf, expectLifeCycle, linesOf, sync } from '../eda/scenario.ts';
import { Cli } from '../support/cli.ts';

const { TOWERKIT_EDA_HOST: url, TOWERKIT_EDA_REPOSITORY: repository, TOWERKIT_RECORD } = process.env;
const server = { url, username: 'admin', password: 'password', requests: [], close: async () => {} };
const PATIENCE = 600_000;

(url ? describe : describe.skip)('on a real EDA server of October 2024', () => {
  let cli: Cli;
  beforeAll(() => {
    cli = new Cli(server);
  });
  afterAll(() => cli.close());

  test(
    'it answers as recorded',
    async () => {
      const answers = JSON.stringify(await converse(server, repository));
      if (TOWERKIT_RECORD) writeFileSync(RECORDING, answers);
      expect(JSON.parse(answers)).toEqual(JSON.parse(readFileSync(RECORDING, 'utf8')));
    },
    PATIENCE,
  );

  test(
    'every kind is created, changed, dumped, pulled, restored and pruned',
    () => expectLifeCycle(cli, repository),
    PATIENCE,
  );

  test(
    'what it cannot do is refused or warned of, and a running activation is not stopped for nothing',
    async () => {
      const estate = estateOf(repository);
      Object.assign(estate.eda_decision_environments[0], { pull_policy: 'never' });
      await sync(cli, 'apply', estate);
      try {
        const again = await sync(cli, 'plan', estate);
        expect([linesOf(again), JSON.stringify(again)]).toEqual([[], expect.stringContaining('has no pull_policy')]);
        expect(linesOf(await sync(cli, 'plan --exact --organization Default', estate))).toEqual([]);
        const refusalOf = async (...args: string[]) => {
          const { code, stdout, stderr } = await cli.run(args);
          return code ? stdout + stderr : '';
        };
        const activation = ['eda_rulebook_activation', '--name', 'tk react'];
        expect(await refusalOf(...activation, '--log-level', 'debug')).toContain('cannot edit activations');
        expect((await cli.run([...activation, '--json'])).json.changed).toBe(false);
        expect((await cli.run([...activation, '--restart', '--json'])).json.changed).toBe(true);
        const project = ['eda_project', '--name', 'tk rules'];
        expect(await refusalOf(...project, '--url', `${repository}-moved`)).toContain('cannot change the url');
        expect((await cli.run([...project, '--scm-branch', 'no-such'])).stderr).toContain('read no rulebook');
        const lost = ['eda_project', '--name', 'tk lost', '--organization', 'Default', '--url', `${repository}-moved`];
        expect(await refusalOf(...lost)).toContain('import of the project "tk lost" failed');
        expect(await refusalOf(...lost, '--state', 'absent')).toBe('');
      } finally {
        const lists = Object.entries(estate).map(([list, items]) => [
          list,
          items.map(({ name }) => ({ name, state: 'absent' })),
        ]);
        await sync(cli, 'apply', Object.fromEntries(lists));
      }
    },
    PATIENCE,
  );
});
