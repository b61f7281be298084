import {
  catalogOf,
  type Declarations,
  defineModule,
  type Item,
  type Kind,
  type Module,
  nameOf,
  type Param,
  p,
  Reader,
  type TowerModule,
  wordsOf,
} from '../src/kit.ts';
import { warnOfParts, warnOfRest } from './shared/export-gaps.ts';
import { Exporter, exportedKinds } from './shared/exporter.ts';

/** `all`, and one option for each list of an export. */
type Options = Record<string, Param<boolean | string | readonly string[], boolean | string[]>>;

/** The objects that have these names or, if no name is given, all that the server does not manage itself. */
async function select(module: TowerModule, reader: Reader, { endpoint, type }: Kind, names: string[]): Promise<Item[]> {
  const rows = (await reader.list(endpoint)).filter((row) => !row.managed);
  const picked = new Set<number>();
  for (const name of names) {
    const namesakes = rows.filter((row) => nameOf(row) === name);
    const found = namesakes.length ? namesakes : [(await module.find(endpoint, name)) ?? []].flat();
    if (!found.length) module.warn(`There is no ${wordsOf(type)} "${name}" to export.`);
    for (const { id } of found) picked.add(id);
  }
  return names.length ? rows.filter(({ id }) => picked.has(id)) : rows;
}

/** The export module. It has an option for each kind that one of `others` declares with `exportAs`. */
export function exportModule(others: Declarations): Module<Options> {
  const kinds = exportedKinds(catalogOf(others));
  const lists = kinds.map(([name, { type }]) => [
    name,
    p.strings({ help: `Name of each ${wordsOf(type)} to export, or the word all.` }),
  ]);
  return defineModule<Options>({
    summary: 'Read objects in the format of awx export. With no option, it reads everything.',
    returns: { assets: 'The objects, by kind. Secrets that the server masks are $encrypted$.' },
    reveals: true,
    params: { all: p.boolean({ default: false, help: 'Export every kind.' }), ...Object.fromEntries(lists) },
    async run(module, args) {
      const reader = new Reader(module, catalogOf(module.get_modules()));
      const named = args.all ? [] : kinds.filter(([name]) => args[name]);
      const assets = (named.length ? named : kinds).map(async ([name, kind]) => {
        const given = (args[name] ?? []) as string[];
        const names = args.all || given.join() === 'all' ? [] : given;
        const rows = await select(module, reader, kind, names);
        await warnOfParts(reader, kind, rows);
        const some = kind.endpoint === 'inventories' && names.length > 0;
        const exporter = new Exporter(reader, module.get_modules(), some ? rows.map(({ id }) => id) : undefined);
        return [name, await Promise.all(rows.map((row) => exporter.asset(kind, row)))];
      });
      const exported = Object.fromEntries(await Promise.all(assets));
      await warnOfRest(reader, named.length === 0, exported);
      return module.finish({ assets: exported });
    },
    examples: [
      { title: 'Export everything', args: { all: true } },
      {
        title: 'Export one template and every credential',
        args: { job_templates: ['Demo Job Template'], credentials: ['all'] },
      },
    ],
  });
}
