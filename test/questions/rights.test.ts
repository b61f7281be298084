import { type Sandbox, startSandbox } from '../../src/sandbox/index.ts';
import { testRights } from './rights.ts';

let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await startSandbox();
});
afterAll(() => sandbox.close());

describe('on the sandbox', () => testRights(() => sandbox, 'x-', 120_000));
