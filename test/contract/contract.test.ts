import { startSandbox } from '../../src/sandbox/index.ts';
import { runnerOn } from '../support/harness.ts';
import { describeContract } from './contract.ts';

const sandbox = await startSandbox();
afterAll(() => sandbox.close());

describe('on the sandbox', () => {
  describeContract({ open: true, kubernetes: true, simulated: true }, async (options) => {
    const runner = runnerOn(sandbox, {}, options);
    const { client } = (await runner.open({})).connection;
    await client.request('PATCH', 'settings/all', { body: { IS_K8S: true } });
    return runner;
  });
});
