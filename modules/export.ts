import { defineModule, endpointOf, type Item, mapValues, nameOf, p, Reader, taskOf, wordsOf } from '../src/kit.ts';
import { ASSETS } from './shared/assets.ts';
import { Exporter } from './shared/exporter.ts';

type Kind = keyof typeof ASSETS;

const lists = mapValues(ASSETS, (module) => p.strings({ help: `Each ${wordsOf(module)} to export, or all.` }));

export const exportAssets = defineModule({
  summary: 'Read objects in the format of awx export. With no option, it reads everything.',
  returns: { assets: 'The objects, by kind. Secrets that the server masks are $encrypted$.' },
  reveals: true,
  params: {
    all: p.boolean({ default: false, help: 'Export every kind.' }),
    ...(lists as Record<Kind, (typeof lists)[string]>),
  },
  async run(module, args) {
    const reader = new Reader(taskOf(module));
    const kinds = Object.keys(ASSETS) as Kind[];
    const named = args.all ? [] : kinds.filter((kind) => args[kind]);
    const namesOf = (kind: Kind): string[] => (args.all || args[kind]?.join() === 'all' ? [] : (args[kind] ?? []));
    const select = async (kind: Kind): Promise<Item[]> => {
      const endpoint = kind === 'inventory' ? 'inventories' : kind;
      const rows = (await reader.list(endpoint)).filter((row) => !row.managed);
      const picked = new Set<number>();
      for (const name of namesOf(kind)) {
        const namesakes = rows.filter((row) => nameOf(row) === name);
        const found = namesakes.length ? namesakes : [(await module.find(endpoint, name)) ?? []].flat();
        if (!found.length) module.warn(`There is no ${wordsOf(endpointOf(endpoint).type)} "${name}" to export.`);
        for (const { id } of found) picked.add(id);
      }
      return namesOf(kind).length ? rows.filter(({ id }) => picked.has(id)) : rows;
    };
    const assets = (named.length ? named : kinds).map(async (kind) => {
      const rows = await select(kind);
      const some = kind === 'inventory' && namesOf(kind).length > 0;
      const exporter = new Exporter(reader, some ? rows.map(({ id }) => id) : undefined);
      return [kind, await Promise.all(rows.map((row) => exporter.asset(ASSETS[kind], row)))];
    });
    return module.finish({ assets: Object.fromEntries(await Promise.all(assets)) });
  },
  examples: [
    { title: 'Export everything', args: { all: true } },
    {
      title: 'Export one template and every credential',
      args: { job_templates: ['Demo Job Template'], credentials: ['all'] },
    },
  ],
});
