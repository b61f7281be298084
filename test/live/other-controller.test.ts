import { writeFileSync } from 'node:fs';
import { serversOn } from '../compare/harness.ts';
import { record } from '../controllers/record.ts';
import { fill } from '../support/every-type.ts';
import { runnerOn } from '../support/harness.ts';
import { customRoles } from '../sync/custom-roles.ts';

// CONTROLLER_HOST is the controller under test, and TOWERKIT_AWX_HOST an AWX 24.6.1 with the same login.
// Both have to be disposable, and both keep what this test makes. With TOWERKIT_RECORDING, a name such as
// `awx-22.7.0`, it writes how the two differ to test/controllers, where the unit tests replay it.
const {
  CONTROLLER_HOST,
  TOWERKIT_AWX_HOST,
  TOWERKIT_RECORDING,
  CONTROLLER_USERNAME: username,
  CONTROLLER_PASSWORD: password,
} = process.env;

/** Features that some controllers lack, beyond those among the objects of every type. */
const OPTIONAL = {
  ...customRoles('Moved'),
  controller_settings: [{ settings: { AUTH_LDAP_USER_DN_TEMPLATE: 'uid=%(user)s,dc=example,dc=org' } }],
};

(CONTROLLER_HOST && TOWERKIT_AWX_HOST ? test : test.skip)(
  'a dump of AWX 24.6.1 applies to another controller, which then differs only in what it lacks',
  async () => {
    const [awx, other] = [TOWERKIT_AWX_HOST, CONTROLLER_HOST].map((url) => {
      return { url, username, password, close: async () => {} };
    });
    const servers = serversOn(awx, other);
    const runner = runnerOn(awx, { batch: true });
    const { cli } = servers;
    const run = async (server, words: string, secrets = {}) => {
      const { code, stdout, stderr } = await cli.run(words, { env: { CONTROLLER_HOST: server.url, ...secrets } });
      expect(code ? stdout + stderr : '').toBe('');
      return stdout;
    };
    try {
      // An earlier run, for another controller, may have filled it.
      if (!(await servers.from.one('organizations', 'Moved'))) {
        await fill(runner);
        await run(awx, `apply ${cli.write('optional.yml', JSON.stringify(OPTIONAL))} --yes`);
      }
      const yaml = await run(awx, 'dump');
      cli.write('awx.yml', yaml);
      const names = [...yaml.matchAll(/!env (\w+)/g)].map(([, name]) => name);
      const secrets = Object.fromEntries(names.map((name) => [name, 'https://user:hush-hush@127.0.0.1:9/']));
      await run(other, 'apply awx.yml --yes', secrets);
      if (TOWERKIT_RECORDING) {
        const recording = { server: TOWERKIT_RECORDING, ...(await record(servers.from.api, servers.to.api)) };
        writeFileSync(`test/controllers/${TOWERKIT_RECORDING}.json`, `${JSON.stringify(recording)}\n`);
      }

      expect(JSON.parse(await run(other, 'plan awx.yml --json', secrets)).changes).toEqual([]);
      const { changes, warnings } = await servers.diff();
      // A dump has no secrets, so the other server has stand-ins for them.
      const isStandIn = ({ before, after }) => [before, after].every((value) => String(value).includes('********'));
      // Nor does it have a setting that is at its default, and the other server may have another default.
      const isDefault = (type: string, { path }) => type === 'settings' && !yaml.includes(`${path.split('.')[0]}:`);
      // It may also have been installed with an execution environment of its own.
      const isExpected = ({ action, type, fields }) =>
        action === 'update'
          ? fields.every((field) => isStandIn(field) || isDefault(type, field))
          : action === 'create' && type === 'execution_environment';
      expect(changes.filter((change) => !isExpected(change))).toEqual([]);
      expect(warnings.filter((text) => !new RegExp(`^${other.url} (has no|does not give) `).test(text))).toEqual([]);

      cli.write('own.yml', await run(other, 'dump'));
      expect(JSON.parse(await run(other, 'plan own.yml --json')).changes).toEqual([]);
    } finally {
      await runner.close();
      await servers.close();
    }
  },
  3_600_000,
);
