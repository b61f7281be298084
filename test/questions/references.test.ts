import { type Sandbox, startSandbox } from '../../src/sandbox/index.ts';
import { testReferences } from './references.ts';

let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await startSandbox();
});
afterAll(() => sandbox.close());

describe('on the sandbox', () => testReferences(() => sandbox, 'x-', 120_000));
