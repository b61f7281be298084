import { readFileSync, writeFileSync } from 'node:fs';
import { modules } from '../modules/index.ts';
import { COMMANDS } from '../src/cli/commands/index.ts';
import { commandOf } from '../src/cli/commands/module.ts';
import { EXIT } from '../src/cli/exit.ts';
import { NAMES } from '../src/config/settings.ts';
import { connect, p, TowerModule } from '../src/index.ts';
import { useCli } from './support/cli.ts';

// One line for each owner: its name, a colon, and everything that it offers.
const RECORD = 'test/surface.txt';
const cli = useCli();

/** An option's spellings and choices, its default, and `name?` while it may be left out. */
function optionsOf(params, prefix = ''): string[] {
  return Object.keys(params).flatMap((key) => {
    const { required, aliases = [], choices = [], members, element, default: fallback } = params[key];
    const name = prefix + key;
    return [
      ...[key, ...aliases].map((spelling) => prefix + spelling),
      ...(required ? [] : [`${name}?`]),
      ...choices.map((choice) => `${name}=${choice}`),
      ...(fallback === undefined ? [] : [`${name}:${JSON.stringify(fallback)}`]),
      ...optionsOf(members ?? element?.members ?? {}, `${name}.`),
    ];
  });
}

function exportsOf(file: string): string[] {
  const names = readFileSync(file, 'utf8').matchAll(/^export (?:type )?\{([^}]*)\}|^export (?:async )?\w+ (\w+)/gm);
  return [...names].flatMap(([, list, single]) => single ?? list.replaceAll('type ', '').match(/\w+/g));
}

function keysOf(value, prefix = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((member) => keysOf(member, prefix));
  if (typeof value !== 'object' || !value) return [];
  return Object.keys(value).flatMap((key) => [prefix + key, ...keysOf(value[key], `${prefix}${key}.`)]);
}

async function surface(): Promise<Record<string, string[]>> {
  const tower = await connect({ env: cli().env, cwd: cli().dir });
  await tower.close();
  const commands = [];
  // Jest fails to link a file that two imports in flight share.
  for (const [name, entry] of Object.entries(COMMANDS)) commands.push([name, (await entry.load()).command]);
  cli().write('tasks.yml', '- team: {name: A, organization: Default, description: x}');
  cli().write('config.yml', 'controller_teams: [{name: A, organization: Default, description: y}]');
  const printed = [];
  const samples = {
    run: 'run tasks.yml',
    plan: 'plan config.yml',
    apply: 'apply config.yml --yes',
    MODULE: 'team --name A --organization Default --description z',
    failure: 'team',
    dump: 'dump',
    config: 'config',
  };
  for (const [name, args] of Object.entries(samples))
    printed.push([`json ${name}`, keysOf((await cli().run(`${args} --json`)).json)]);
  return Object.fromEntries([
    ['export towerkit', exportsOf('src/index.ts')],
    ['export towerkit/sandbox', exportsOf('src/sandbox/index.ts')],
    ['connection', Object.keys(tower)],
    ['TowerModule', Object.getOwnPropertyNames(TowerModule.prototype)],
    ['p', Object.keys(p)],
    ['settings', Object.entries(NAMES).flatMap(([key, { option, variables }]) => [key, option, ...variables])],
    ['exit codes', Object.entries(EXIT).map(([name, code]) => `${name}=${code}`)],
    ...printed,
    ...[...commands, ['MODULE', commandOf(modules.team)] as const].map(([name, { flags }]) => [
      `flags ${name}`,
      optionsOf(flags),
    ]),
    ...Object.entries(modules).flatMap(([name, { params, returns }]) => [
      [`options ${name}`, optionsOf(params)],
      [`result ${name}`, Object.keys(returns ?? {})],
    ]),
  ]);
}

const lacking = (all: Record<string, string[]>, from: Record<string, string[]>): string[] =>
  Object.entries(all).flatMap(([owner, names]) =>
    names.filter((name) => !from[owner]?.includes(name)).map((name) => `${owner}: ${name}`),
  );

test('all that was ever offered still is, and additions are recorded with RECORD_SURFACE=1', async () => {
  const lines = [...readFileSync(RECORD, 'utf8').matchAll(/^(.+?): (.+)$/gm)];
  const recorded = Object.fromEntries(lines.map(([, owner, names]) => [owner, names.split(' ')]));
  const offered = await surface();
  expect({ broken: lacking(recorded, offered) }).toEqual({ broken: [] });
  if (!process.env.RECORD_SURFACE)
    return expect({ unrecorded: lacking(offered, recorded) }).toEqual({ unrecorded: [] });
  const filled = Object.entries(offered).filter(([, names]) => names.length);
  // New names go to the end of their line, so that a diff shows only what was added.
  const grown = filled.map(
    ([owner, names]) => `${owner}: ${[...new Set([...(recorded[owner] ?? []), ...names])].join(' ')}\n`,
  );
  writeFileSync(RECORD, grown.join(''));
});
