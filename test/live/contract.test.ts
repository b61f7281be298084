import { modules } from '../../modules/index.ts';
import { dig } from '../../src/base/paths.ts';
import { Runner } from '../../src/core/index.ts';
import { describeContract } from '../contract/contract.ts';
import { pathsOn } from '../controllers/paths.ts';

const host = process.env.CONTROLLER_HOST;

// No config file is read, so that the run cannot reach a server that was not named for it.
const runnerWith = (options = {}) =>
  new Runner({ env: process.env, cwd: '.', connection: { controller_config_file: '/dev/null' }, modules, ...options });

async function describeServer() {
  const runner = runnerWith();
  try {
    const { client } = (await runner.open({})).connection;
    const read = async (path: string, ...keys: string[]) => dig((await client.request('GET', path)).body, ...keys);
    return {
      open: (await read('config', 'license_info', 'license_type')) === 'open',
      kubernetes: (await read('settings/system', 'IS_K8S')) !== false,
      simulated: false,
      paths: await pathsOn(read),
    };
  } finally {
    await runner.close();
  }
}

if (host) {
  const server = await describeServer();
  describe(`on ${host}`, () => describeContract(server, async (options) => runnerWith(options)));
} else {
  test('a server is named', () => {
    throw new Error(
      'Set CONTROLLER_HOST to an AWX that has the Demo objects, and CONTROLLER_USERNAME and CONTROLLER_PASSWORD (or CONTROLLER_OAUTH_TOKEN) to a superuser of it.',
    );
  });
}
