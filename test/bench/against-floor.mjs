import { fileURLToPath } from 'node:url';
import { estate, measure, medians, printTable, scratch, towerkit } from './measure.mjs';
import { settle } from './server.mjs';

const floor = (...args) => [process.execPath, fileURLToPath(new URL('floor.mjs', import.meta.url)), ...args];
const UNCHANGED = /changed=0 /;

/** One inventory of hosts that all have the same description. */
function hostsFile(count) {
  const host = (_, index) => ({
    name: `web${index}`,
    inventory: 'many',
    description: 'Web server',
    variables: { rack: index % 5 },
  });
  const lists = {
    controller_organizations: [{ name: 'many' }],
    controller_inventories: [{ name: 'many', organization: 'many' }],
    controller_hosts: Array.from({ length: count }, host),
  };
  return scratch(`hosts-${count}.yml`, JSON.stringify(lists));
}

/** Collects the rows of the table, and shows each as soon as it is known. */
class Comparison {
  rows = [];

  constructor(server, runs) {
    Object.assign(this, { server, runs });
  }

  run(args, expected, env) {
    return measure(this.server.proxy, [...towerkit, ...args], expected, env);
  }

  floor(args, env) {
    return measure(this.server.proxy, floor(...args), undefined, env);
  }

  note(work, login, ours, least) {
    const cells = ({ seconds, requests }) => [seconds.toFixed(2), requests];
    this.rows.push([work, login, ...cells(ours), ...cells(least), (ours.seconds / least.seconds).toFixed(2)]);
    console.error(this.rows.at(-1).join('  '));
  }

  /** Work that changes nothing, and so can be repeated. */
  async reading(work, args, expected, floorArgs, env) {
    const runs = [() => this.run(args, expected, env), () => this.floor(floorArgs, env)];
    this.note(work, env ? 'token' : 'password', ...(await medians(this.runs, ...runs)));
  }
}

async function measureEstate(comparison, generator, objects) {
  const { server } = comparison;
  const file = estate(generator, 'config', objects / 100);
  await server.empty(file);
  const least = await comparison.floor(['apply', file]);
  // The floor counts only if it has done the same work.
  await comparison.run(['plan', file], UNCHANGED);
  await server.empty(file);
  const built = await comparison.run(['apply', '--yes', file], new RegExp(`changed=${objects} `));
  comparison.note(`\`apply\` of ${objects} objects, empty server`, 'password', built, least);
  await settle();

  const title = (command) => `\`${command}\` of ${objects} objects, nothing to change`;
  await comparison.reading(title('plan'), ['plan', file], UNCHANGED, ['plan', file]);
  const dump = scratch('dump.yml', (await comparison.run(['dump'])).stdout);
  await server.withToken(async (env) => {
    const login = `[general]\nhost = ${server.proxy.url}\noauth_token = ${env.CONTROLLER_OAUTH_TOKEN}\n`;
    const [from, to] = ['from.cfg', 'to.cfg'].map((name) => scratch(name, login));
    await comparison.reading(title('plan'), ['plan', file], UNCHANGED, ['plan', file], env);
    await comparison.reading(title('plan --exact'), ['plan', '--exact', dump], UNCHANGED, ['plan', file], env);
    await comparison.reading(title('pull'), ['pull', dump], /^No changes/m, ['plan', file], env);
    await comparison.reading(
      title('diff'),
      ['diff', '--from', from, '--to', to, '--detailed-exitcode'],
      undefined,
      ['planTwice', file],
      env,
    );
  });
  await server.empty(file);
}

async function measureHosts(comparison) {
  const { server } = comparison;
  const [all, half] = [hostsFile(2000), hostsFile(1000)];
  const fill = () => comparison.run(['apply', '--yes', all]).then(settle);
  await fill();
  const title = (command) => `\`${command}\` of 2000 hosts with a description, nothing to change`;
  await comparison.reading(title('plan'), ['plan', all], UNCHANGED, ['planHosts', all]);
  await server.withToken(async (env) => {
    await comparison.reading(title('plan'), ['plan', all], UNCHANGED, ['planHosts', all], env);
    const exact = ['plan', '--exact', '--organization', 'many', all];
    await comparison.reading(title('plan --exact'), exact, UNCHANGED, ['planHosts', all], env);
  });
  const least = await comparison.floor(['pruneHosts', half]);
  await fill();
  const pruned = await comparison.run(['apply', '--yes', '--prune', half], /changed=1000 /);
  comparison.note('`apply --prune` of 1000 hosts', 'password', pruned, least);
  await server.empty(half);
}

/** towerkit beside the floor. `parts` are numbers of objects, and `hosts` for the work on one large inventory. */
export async function compareWithFloor(server, generator, parts, runs) {
  const comparison = new Comparison(server, runs);
  for (const part of parts)
    await (part === 'hosts' ? measureHosts(comparison) : measureEstate(comparison, generator, Number(part)));
  printTable(['work', 'login', 's', 'requests', 'floor: s', 'floor: requests', 'times the floor'], comparison.rows);
}
