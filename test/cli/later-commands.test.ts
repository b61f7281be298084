import { COMMANDS } from '../../src/cli/commands/index.ts';
import { useCli } from '../support/cli.ts';

const cli = useCli();
const FIRST = 'run validate plan apply dump get config dynamic-inventory completion sandbox'.split(' ');

beforeAll(() => {
  const command = { flags: {}, run: async () => 42 };
  COMMANDS['from-the-future'] = { summary: 'Came later.', load: async () => ({ command }) };
});

function pluginWith(names: string[]) {
  const module = "{ summary: 'Mine.', params: {}, run: async (module) => module.finish({ mine: true }) }";
  const entries = names.map((name) => `${name.replaceAll('-', '_')}: ${module}`);
  return cli().write('plugin.mjs', `export const modules = { ${entries} };`);
}

test("a plugin's module wins over a command that came after release 0.2.0", async () => {
  const later = Object.keys(COMMANDS).filter((name) => !FIRST.includes(name));
  const plugin = pluginWith(later);
  for (const name of later) {
    expect((await cli().run([name, '--plugin', plugin, '--json'])).json).toMatchObject({ mine: true });
    const env = { TOWERKIT_PLUGINS: plugin };
    expect((await cli().run([name.replaceAll('-', '_'), '--json'], { env })).json).toMatchObject({ mine: true });
  }
  const [commands, modules] = (await cli().run(['--help', '--plugin', plugin])).stdout.split('Modules:');
  expect(commands).not.toMatch(/from.the.future/);
  expect(modules).toMatch(/from_the_future +Mine\./);
});

test('the commands of that release keep their names, and a later one runs where no module has its name', async () => {
  const env = { TOWERKIT_PLUGINS: pluginWith(['get']) };
  expect((await cli().run('get me --json', { env })).json).toMatchObject([{ username: cli().sandbox.username }]);
  expect((await cli().run('from-the-future', { env })).code).toBe(42);
});
