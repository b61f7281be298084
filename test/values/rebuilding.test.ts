import { startCli, useCli } from '../support/cli.ts';
import { fill } from '../support/every-type.ts';
import { runnerOn } from '../support/harness.ts';
import { syncOn } from '../sync/harness.ts';

const current = useCli();

/** Runs the tasks, applies the dump to an empty server with no variable set, and gives what that has at `path`. */
async function rebuilt(tasks, path: string) {
  const runner = runnerOn(current().sandbox);
  await fill(runner, tasks).finally(() => runner.close());
  const { stdout } = await current().run(['dump']);
  const other = await startCli();
  try {
    expect(await other.run(['apply', '--yes', other.write('awx.yml', stdout)])).toMatchObject({ code: 0 });
    return (await syncOn(other.sandbox).api(path)).results;
  } finally {
    await other.close();
  }
}

test('a password that is asked for at launch needs no secret', async () => {
  const inputs = { username: 'deploy', password: 'ASK' };
  const tasks = [['credential', { name: 'Asking', organization: 'Default', credential_type: 'Machine', inputs }]];
  expect(await rebuilt(tasks, 'credentials/?name=Asking')).toMatchObject([{ inputs }]);
});

test('a constructed inventory that was renamed keeps the settings of its source', async () => {
  const tasks = [
    ['inventory', { name: 'Old', organization: 'Default', kind: 'constructed' }],
    ['inventory_source', { name: 'Auto-created source for: Old', inventory: 'Old', limit: 'north' }],
    ['inventory', { name: 'Old', new_name: 'New', organization: 'Default' }],
  ];
  expect(await rebuilt(tasks, 'inventory_sources/?inventory__name=New')).toMatchObject([{ limit: 'north' }]);
});
