import { InputError } from '../../base/errors.ts';
import { dig } from '../../base/paths.ts';
import { type Fields, isMap, mapLeaves } from '../../base/values.ts';
import { Vaulted } from '../../base/vault.ts';
import { locate, readYaml } from '../../base/yaml.ts';
import { connectionParams, NAMES } from '../../config/settings.ts';
import type { Client } from '../../http/index.ts';
import { checkOptions, type Params, p, type Ref } from '../../params/index.ts';
import { resolveRef } from '../../read/index.ts';
import { defineCommand } from '../command.ts';
import type { Context } from '../context.ts';
import { EXIT } from '../exit.ts';
import { inputFlags, serverFlags } from '../flags.ts';

const own = {
  inventory_id: p.ref('inventories', {
    aliases: ['inventory'],
    help: 'The inventory to print, by name, id or named URL. The default is $CONTROLLER_INVENTORY.',
  }),
  include_metadata: p.boolean({ help: "Add the server's version and licence type as controller_metadata." }),
};

/** The keys of the collection's inventory plugin file. */
const sourceParams: Params = {
  ...own,
  plugin: p.string({ help: '' }),
  ...Object.fromEntries(
    Object.entries(NAMES).map(([key, { option }]) => [option, { ...connectionParams[option], aliases: [key] }]),
  ),
};

async function readSource(context: Context, file: string): Promise<Fields> {
  const written = readYaml(file, await context.reading());
  if (!isMap(written)) throw new InputError('must be a map of settings.', { file });
  const opened = mapLeaves(written, (leaf) => (leaf instanceof Vaulted ? leaf.reveal() : leaf)) as Fields;
  const { args, problems } = checkOptions(sourceParams, opened);
  if (!problems.length) return args;
  throw new InputError(problems.map((problem) => ({ ...problem, location: locate(written, ...(problem.path ?? [])) })));
}

async function metadataOf(client: Client): Promise<Fields> {
  const { body } = await client.request('GET', 'config');
  const fact = (...path: string[]): unknown => dig(body, ...path) ?? 'unknown';
  const facts = {
    license_type: fact('license_info', 'license_type'),
    version: fact('version'),
    ansible_version: fact('ansible_version'),
  };
  return { controller_metadata: facts, tower_metadata: facts };
}

export const command = defineCommand({
  flags: {
    list: p.boolean({ help: 'Print all groups and hosts.' }),
    source: p.string({ help: "A file written for the collection's inventory plugin, such as controller.yml." }),
    ...own,
    ...inputFlags,
    ...serverFlags,
  },
  // Ansible means one of the inventory's hosts by --host, so here the server is --controller-host.
  options: { host: p.string({ help: "Print this host's variables." }) },
  examples: [['--list --inventory Production', 'Print an inventory for Ansible']],
  async run(context, { flags, typed }): Promise<number> {
    if (!flags.list && typed.host === undefined) throw new InputError('Give --list or --host NAME.');
    const source = flags.source ? await readSource(context, context.path(flags.source)) : {};
    const runner = await context.runner({}, { basicRequests: 5, connection: { ...source, ...context.connection } });
    const wanted = await runner.resolve(
      flags.inventory_id ?? source.inventory_id ?? context.io.env.CONTROLLER_INVENTORY,
    );
    if (!wanted) throw new InputError('Name the inventory with --inventory or CONTROLLER_INVENTORY.');
    const task = await runner.open({});
    const { client } = task.connection;
    const { id } = await resolveRef(task.view, 'inventories', wanted as Ref);
    const query = { hostvars: 1, towervars: 1, all: 1 };
    const { body } = await client.request<Record<string, Fields>>('GET', `inventories/${id}/script`, { query });
    if (flags.include_metadata ?? source.include_metadata) {
      body.all = { ...body.all, vars: { ...(body.all?.vars as Fields), ...(await metadataOf(client)) } };
    }
    // Ansible logs in to the hosts with these variables, so they must arrive as they are.
    context.output.revealing().json(flags.list ? body : (dig(body, '_meta', 'hostvars', String(typed.host)) ?? {}));
    return EXIT.ok;
  },
});
