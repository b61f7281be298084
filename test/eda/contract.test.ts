import { startSandbox } from '../../src/sandbox/index.ts';
import { describeContract } from '../contract/contract.ts';
import { runnerOn } from '../support/harness.ts';

const sandbox = await startSandbox({ platform: true });
afterAll(() => sandbox.close());

describe('on the platform sandbox', () => {
  const server = { open: true, kubernetes: false, simulated: true };
  describeContract(server, async (options) => runnerOn(sandbox, {}, options), 'eda');
});
