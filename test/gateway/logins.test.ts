import { startSandbox } from '../../src/sandbox/index.ts';
import { describeLogins } from './logins.ts';

const sandbox = await startSandbox({ platform: true });
afterAll(() => sandbox.close());

describe('on the sandbox', () => describeLogins(sandbox, 'tk-'));
