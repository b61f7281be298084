import { spawnSync } from 'node:child_process';
import { estate, measure, medians, printTable, scratch, towerkit } from './measure.mjs';
import { settle } from './server.mjs';

const installed = (program, ...args) => spawnSync(program, args, { stdio: 'ignore' }).status === 0;
const hasCollection = (name) => String(spawnSync('ansible-galaxy', ['collection', 'list']).stdout).includes(`${name} `);
const cells = (run) => (run ? [run.seconds.toFixed(2), run.requests, run.megabytes.toFixed(0)] : ['-', '-', '-']);

/** towerkit and each installed peer, on 200 objects. `only` says how they are built: by `apply`, by `run` or both. */
export async function comparePeers(server, generator, withPeers, only) {
  const { proxy } = server;
  const [config, playbook] = [estate(generator, 'config', 2), estate(generator, 'playbook', 2)];
  const vars = { controller_configuration_async_retries: 600 };
  const roles = ['infra.controller_configuration.dispatch'];
  const dispatch = scratch(
    'dispatch.yml',
    JSON.stringify([
      { hosts: 'localhost', connection: 'local', gather_facts: false, collections: ['awx.awx'], vars, roles },
    ]),
  );
  const collection = withPeers && hasCollection('awx.awx');
  const awx = withPeers && installed('awx', '--version');
  const rows = [];

  const empty = () => server.empty(config);
  const note = (work, peerName, ours, theirs) => {
    rows.push([
      work,
      ...cells(ours),
      peerName,
      ...cells(theirs),
      theirs ? (theirs.seconds / ours.seconds).toFixed(1) : '-',
    ]);
    console.error(rows.at(-1).join('  '));
  };

  const builders = [
    [
      'apply',
      ['apply', '--yes', config],
      'dispatch role',
      collection &&
        hasCollection('infra.controller_configuration') && ['ansible-playbook', dispatch, '-e', `@${config}`],
    ],
    ['run', ['run', playbook], 'ansible-playbook', collection && ['ansible-playbook', playbook]],
  ];
  const read = async () => {
    const by = (command, env) => () => command && measure(proxy, command, undefined, env);
    const [dump] = await medians(5, by([...towerkit, 'dump']));
    note('`dump`', '`awx export`', dump, await by(awx && ['awx', 'export'])());

    const { CONTROLLER_USERNAME: user, CONTROLLER_PASSWORD: password } = process.env;
    const commands = [[...towerkit, 'get', 'teams'], awx && ['awx', 'teams', 'list']];
    // No client can do with less than the one request, for which the server checks the password.
    const login = scratch('curlrc', `user = ${JSON.stringify(`${user}:${password}`)}`);
    const curl = installed('curl', '--version') && ['curl', '-sfK', login, `${proxy.url}/api/v2/teams/`];
    const [ours, theirs, floor] = await medians(21, ...[...commands, curl].map((command) => by(command)));
    note('`get teams`', '`awx teams list`', ours, theirs);
    if (floor) note('its floor: that one request by curl', '`awx teams list`', floor, theirs);

    const withToken = await server.withToken((env) => medians(21, ...commands.map((command) => by(command, env))));
    note('`get teams`, with a token', '`awx teams list`', ...withToken);
  };

  for (const [name, args, peerName, peer] of builders.filter(([name]) => only.includes(name))) {
    await empty();
    const first = await measure(proxy, [...towerkit, ...args], /changed=200 /);
    await settle();
    const [second] = await medians(5, () => measure(proxy, [...towerkit, ...args], /changed=0 /));
    console.error(`towerkit ${name}: ${cells(first).join('  ')}, then ${cells(second).join('  ')}`);
    // The first way of building leaves the estate that the readers need.
    if (!rows.length) await read();
    note(`\`${name}\`, nothing to change`, peerName, second, peer && (await measure(proxy, peer)));
    if (peer) await empty();
    note(`\`${name}\`, empty server`, peerName, first, peer && (await measure(proxy, peer)));
  }
  await empty();
  printTable(['work', 's', 'requests', 'MB', 'peer', 's', 'requests', 'MB', 'times faster'], rows);
}
