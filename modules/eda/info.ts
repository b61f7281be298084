// The modules that only read. They ask for EDA's own paths, since playbooks expect the rows as EDA gives them.
import { defineModule, type Item, type Module, p, type TowerModule } from '../../src/kit.ts';
import { PROJECTS } from './imports.ts';

const name = p.string({ help: 'List only the one with this name.' });

/** EDA's filter also takes part of a name. */
async function named(module: TowerModule, path: string, wanted: string | undefined, filter = {}): Promise<Item[]> {
  const rows = await module.get_all(`eda:${path}`, { ...filter, name: wanted || undefined });
  return rows.filter((row) => !wanted || row.name === wanted);
}

type Listing<Key extends string> = Module<
  { name: typeof name },
  { result: { changed: boolean } & Record<Key, Item[]>; list: string; renames: unknown; rows: unknown }
>;

function listing<Key extends string>(key: Key, path: string): Listing<Key> {
  const words = key.replaceAll('_', ' ');
  return defineModule({
    summary: `List the ${words} of Event-Driven Ansible.`,
    returns: { [key]: `The ${words}, as the server gives them.` },
    params: { name },
    run: async (module, args) => module.finish({ [key]: await named(module, path, args.name) }),
    examples: [{ title: 'List them all', args: {} }],
  });
}

export const eda_credential_info = listing('credentials', 'eda-credentials');
export const eda_credential_type_info = listing('credential_types', 'credential-types');
export const eda_decision_environment_info = listing('decision_environments', 'decision-environments');
export const eda_event_stream_info = listing('event_streams', 'event-streams');
export const eda_project_info = listing('projects', 'projects');
export const eda_rulebook_activation_info = listing('activations', 'activations');

export const eda_rulebook_info = defineModule({
  summary: 'List the rulebooks of Event-Driven Ansible, with their sources.',
  returns: { rulebooks: 'The rulebooks, as the server gives them, each with its sources.' },
  params: {
    name,
    project: p.ref(PROJECTS, { aliases: ['project_name'], help: 'List only the rulebooks of this project.' }),
  },
  async run(module, args) {
    const project_id = args.project ? await module.resolve_name_to_id(PROJECTS, args.project) : undefined;
    const rulebooks = (await named(module, 'rulebooks', args.name, { project_id })).map(async (row) => ({
      ...row,
      sources: await module.get_all(`eda:rulebooks/${row.id}/sources`),
    }));
    return module.finish({ rulebooks: await Promise.all(rulebooks) });
  },
  examples: [{ title: "List a project's rulebooks", args: { project: 'Site rulebooks' } }],
});
