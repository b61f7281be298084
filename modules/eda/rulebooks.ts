import {
  didYouMean,
  type Fields,
  InputError,
  type Item,
  KNOWN_LATER,
  p,
  type Ref,
  type TowerModule,
} from '../../src/kit.ts';
import { awaitImport, isImporting } from './imports.ts';

const RULEBOOKS = 'eda:rulebooks';

/** One member of an activation's `event_streams`. */
export const mapping = p.object(
  {
    event_stream: p.ref('eda:event_streams', { required: true, help: 'The event stream.' }),
    source_name: p.string({ help: 'Name of the source that it replaces. One without a name is __SOURCE_1 and so on.' }),
    source_index: p.integer({ help: "Position of that source among the rulebook's, from 0, instead of its name." }),
  },
  { help: 'An event stream, and the source of the rulebook that it replaces.' },
);

interface Mapping {
  event_stream: Ref;
  source_name?: string;
  source_index?: number;
}

/** The rulebook of this name that a project has now. */
export async function storedRulebook(module: TowerModule, project_id: number, name: string): Promise<Item | undefined> {
  return (await module.get_all(RULEBOOKS, { project_id, name })).find((one) => one.name === name);
}

/** A project's rulebook, or undefined if the import that will tell whether it is there is only planned. */
export async function rulebookIn(module: TowerModule, project: Item, name: string): Promise<Item | undefined> {
  if (project.import_state === KNOWN_LATER) return undefined;
  if (isImporting(project)) await awaitImport(module, project);
  const rulebook = await storedRulebook(module, project.id, name);
  if (rulebook) return rulebook;
  const names = (await module.get_all(RULEBOOKS, { project_id: project.id })).map((one) => String(one.name));
  const hint = didYouMean(name, names) || ' If it is new in the repository, give the project sync: true.';
  throw new InputError([{ path: ['rulebook'], message: `"${name}" is not in the project "${project.name}".${hint}` }]);
}

/**
 * The mappings as a row has them, with the name of each stream and of each source. While an import is only planned, a
 * `source_index` goes by the rulebook that the activation runs now. Otherwise each sync would plan to stop and edit it.
 */
export function namedMappings(
  module: TowerModule,
  mappings: readonly Mapping[],
  findRulebook: () => Promise<Item | undefined>,
  findRunning: () => Promise<Item | undefined>,
): Promise<Fields[]> {
  const sourceOf = async ({ source_name, source_index }: Mapping, index: number): Promise<string> => {
    const refuse = (message: string): never => {
      throw new InputError([{ path: ['event_streams', index], message }]);
    };
    if (!source_name === (source_index === undefined)) refuse('needs either source_name or source_index.');
    if (source_name) return source_name;
    const certain = await findRulebook();
    const rulebook = certain ?? (await findRunning());
    const sources = rulebook ? await module.get_all(`${RULEBOOKS}/${rulebook.id}/sources`) : [];
    const source = sources.at(source_index ?? 0);
    if (source) return String(source.name);
    return certain ? refuse(`has source_index ${source_index}, but there are ${sources.length} sources.`) : KNOWN_LATER;
  };
  return Promise.all(
    mappings.map(async (one, index) => ({
      event_stream: (await module.resolve('eda:event_streams', one.event_stream)).name,
      source_name: await sourceOf(one, index),
    })),
  );
}
