import { startSandbox } from '../../src/sandbox/index.ts';
import { startCli } from '../support/cli.ts';
import { fill } from '../support/every-type.ts';
import { runnerOn } from '../support/harness.ts';
import { expectExactAndUndo } from './exact-property.ts';

const SEEDS = (process.env.SEEDS ?? '1,2').split(',').map(Number);

test.each(SEEDS)(
  'an exact plan sees every edit, and an apply can be undone: seed %d',
  async (seed) => {
    const cli = await startCli();
    const reset = async () => {
      await cli.sandbox.close();
      const sandbox = await startSandbox();
      Object.assign(cli, { sandbox });
      cli.env.CONTROLLER_HOST = sandbox.url;
      const runner = runnerOn(sandbox);
      await fill(runner).finally(() => runner.close());
    };
    expect(await expectExactAndUndo(cli, seed, 16, reset).finally(() => cli.close())).toBeGreaterThan(5);
  },
  300_000,
);
