import { spawnSync } from 'node:child_process';
import { estate, measure, medians, printTable, scratch, towerkit } from './measure.mjs';
import { settle } from './server.mjs';

const installed = (program, ...args) => spawnSync(program, args, { stdio: 'ignore' }).status === 0;
const hasCollection = (name) => String(spawnSync('ansible-galaxy', ['collection', 'list']).stdout).includes(`${name} `);
const cells = (run) => (run ? [run.seconds.toFixed(2), run.requests, run.megabytes.toFixed(0)] : ['-', '-', '-']);

/** The two ways to build the estate: towerkit's arguments for each, and its peer's command if that is installed. */
function buildersOf(config, playbook, withPeers) {
  const play = {
    hosts: 'localhost',
    connection: 'local',
    gather_facts: false,
    collections: ['awx.awx'],
    vars: { controller_configuration_async_retries: 600 },
    roles: ['infra.controller_configuration.dispatch'],
  };
  const dispatch = ['ansible-playbook', scratch('dispatch.yml', JSON.stringify([play])), '-e', `@${config}`];
  const hasModules = withPeers && hasCollection('awx.awx');
  const hasRoles = hasModules && hasCollection('infra.controller_configuration');
  return [
    { args: ['apply', '--yes', config], peerName: 'dispatch role', peer: hasRoles && dispatch },
    { args: ['run', playbook], peerName: 'ansible-playbook', peer: hasModules && ['ansible-playbook', playbook] },
  ];
}

/** towerkit and each installed peer, on 200 objects. `only` says how they are built: by `apply`, by `run` or both. */
export async function comparePeers(server, generator, withPeers, only) {
  const config = estate(generator, 'config', 2);
  const builders = buildersOf(config, estate(generator, 'playbook', 2), withPeers);
  const awx = withPeers && installed('awx', '--version');
  const rows = [];

  // In these functions, `env` holds the token of a login by token. Without it, the login is by password.
  const ours = (args, env, expected) => () => measure(server.proxy, [...towerkit, ...args], expected, env);
  const theirs = (command, env) => () => command && measure(server.proxy, command, undefined, env);
  const note = (work, env, peerName, our, their) => {
    const ratio = their ? (their.seconds / our.seconds).toFixed(1) : '-';
    rows.push([work, env ? 'token' : 'password', ...cells(our), peerName, ...cells(their), ratio]);
    console.error(rows.at(-1).join('  '));
  };
  const withEachLogin = async (work) => {
    await work();
    await server.withToken(work);
  };
  const read = async (env) => {
    const [dump] = await medians(5, ours(['dump'], env));
    note('`dump`', env, '`awx export`', dump, await theirs(awx && ['awx', 'export'], env)());
    const lists = await medians(21, ours(['get', 'teams'], env), theirs(awx && ['awx', 'teams', 'list'], env));
    note('`get teams`', env, '`awx teams list`', ...lists);
  };

  for (const { args, peerName, peer } of builders.filter(({ args }) => only.includes(args[0]))) {
    await server.empty(config);
    const built = await ours(args, undefined, /changed=200 /)();
    await settle();
    // The first way of building leaves the estate that the readers need.
    if (!rows.length) await withEachLogin(read);
    await withEachLogin(async (env) => {
      const [again] = await medians(5, ours(args, env, /changed=0 /));
      note(`\`${args[0]}\`, nothing to change`, env, peerName, again, await theirs(peer, env)());
    });
    if (peer) await server.empty(config);
    note(`\`${args[0]}\`, empty server`, undefined, peerName, built, await theirs(peer)());
  }
  await server.empty(config);
  printTable(['work', 'login', 's', 'requests', 'MB', 'peer', 's', 'requests', 'MB', 'times faster'], rows);
}
