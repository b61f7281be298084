import {
  type Catalog,
  catalogOf,
  checkOptions,
  type Declaration,
  type Declarations,
  didYouMean,
  dig,
  type Fields,
  filterValues,
  forAnyServer,
  InputError,
  isEmpty,
  isMap,
  keyOf,
  optionsOfExported,
  type Problem,
  roleOptionOf,
  type Subtask,
  spellingsOf,
} from '../../src/kit.ts';
import { exportedKinds } from './exporter.ts';

type Path = (string | number)[];

/** The task that imports one object or grant, and where the export has it. */
export interface Asset extends Subtask {
  path: Path;
}

/** Turns an export into tasks, and finds its mistakes on the way. */
class Importer {
  readonly problems: Problem[] = [];
  readonly ignored = new Set<string>();
  /** By natural key, since schedules and labels are exported with everything that has them. */
  readonly objects = new Map<string, Asset>();
  readonly grants: Asset[] = [];

  readonly #catalog: Catalog;

  constructor(private readonly modules: Declarations) {
    this.#catalog = catalogOf(modules);
  }

  list(name: string, items: unknown, path: Path): void {
    if (!Array.isArray(items ?? [])) this.problems.push({ path, message: 'must be a list.' });
    for (const [index, item] of Array.isArray(items) ? items.entries() : []) {
      if (isMap(item)) this.#object(name, item, [...path, index]);
      else this.problems.push({ path: [...path, index], message: 'must be a map.' });
    }
  }

  #object(name: string, item: Fields, path: Path): void {
    const module = forAnyServer(this.modules[name] as Declaration);
    // An empty relation or survey says nothing, since an import removes neither.
    const related = filterValues(isMap(item.related) ? item.related : {}, (value) => !isEmpty(value));
    const args = filterValues(optionsOfExported(module, { ...item, related }), (_, key) => {
      if (!spellingsOf(module.params).has(key)) this.ignored.add(`${key} of ${name}`);
      return spellingsOf(module.params).has(key);
    });
    if (module.params.update_secrets) args.update_secrets ??= false;
    const identity = [...(module.resource?.identity ?? []), 'user'].map((key) => [
      keyOf(args[key]),
      dig(args[key], 'type'),
    ]);
    const key = JSON.stringify([name, identity]);
    if (!this.objects.has(key)) this.objects.set(key, this.#checked({ module: name, args, path }));
    for (const [relation, held] of this.#nestedIn(module, item))
      this.list(held, related[relation], [...path, 'related', relation]);
    for (const [index, node] of [related.workflow_nodes ?? []].flat().entries())
      this.list('label', dig(node, 'related', 'labels'), [
        ...path,
        'related',
        'workflow_nodes',
        index,
        'related',
        'labels',
      ]);
    for (const [index, role] of [related.roles ?? []].flat().entries())
      this.#grant(name, item.natural_key ?? args, role, [...path, 'related', 'roles', index]);
  }

  /** The relations in which an item has whole objects and not only their keys, each with the module for those. */
  #nestedIn({ resource }: Declaration, item: Fields): [relation: string, module: string][] {
    const catalog = this.#catalog;
    const nestable = catalog.kinds.flatMap(({ exportsWith = [] }) => exportsWith);
    // Nodes are an option of their workflow, and a smart or constructed inventory finds its hosts itself.
    const held = catalog
      .heldBy(catalog.kind(resource?.endpoint ?? ''))
      .filter(
        ({ endpoint, inline, importable }) => nestable.includes(endpoint) && !inline && !(importable && item.kind),
      );
    // Labels have no list of their own in an export.
    return [...held, catalog.kind('labels')].map((kind) => [kind.endpoint, catalog.moduleOf(kind) ?? '']);
  }

  #grant(holder: string, key: unknown, role: unknown, path: Path): void {
    const resource = dig(role, 'content_object');
    // A role on the whole system is a field of its user.
    if (!resource) return;
    const option = roleOptionOf(this.#catalog.ofType(dig(resource, 'type')));
    const name = String(dig(role, 'name'))
      .toLowerCase()
      .replace('ad hoc', 'adhoc')
      .replace(/^approve$/, 'approval');
    const args = { role: name.replaceAll(' ', '_'), [`${holder}s`]: [key], [option ?? 'content_object']: [resource] };
    this.grants.push(this.#checked({ module: 'role', args, path }));
  }

  #checked(asset: Asset): Asset {
    const { args, path } = asset;
    const { params, rules } = forAnyServer(this.modules[asset.module] as Declaration);
    const { problems } = checkOptions(params, args, rules);
    for (const problem of problems) this.problems.push({ ...problem, path: [...path, ...(problem.path ?? [])] });
    return asset;
  }
}

/** `awx export` gives a schedule its template's inventory, which would then no longer follow the template. */
function dropInherited(modules: Declarations, objects: readonly Asset[]): void {
  const address = (type: unknown, key: unknown): string =>
    `${catalogOf(modules).ofType(type)?.endpoint ?? type} ${keyOf(key)}`;
  const inventories = new Map(
    objects.map(({ module, args }) => [
      address(modules[module]?.resource?.endpoint, { name: args.name, organization: args.organization }),
      args.inventory,
    ]),
  );
  for (const { args } of objects) {
    const target = args.unified_job_template;
    const inherited = dig(target, 'inventory') ?? inventories.get(address(dig(target, 'type'), target));
    if (inherited && keyOf(inherited) === keyOf(args.inventory)) delete args.inventory;
  }
}

/** The tasks that import `assets`, and the fields that no module has. Throws if anything is wrong with them. */
export function tasksOf(modules: Declarations, assets: Fields): { tasks: Asset[]; ignored: string[] } {
  const importer = new Importer(modules);
  const catalog = catalogOf(modules);
  const kinds = new Map(exportedKinds(catalog).map(([name, kind]) => [name, catalog.moduleOf(kind)]));
  for (const [kind, items] of Object.entries(assets)) {
    const name = kinds.get(kind);
    const path = ['assets', kind];
    if (name) importer.list(name, items, path);
    else importer.problems.push({ path, message: `is not a kind of asset.${didYouMean(kind, kinds.keys())}` });
  }
  if (importer.problems.length) throw new InputError(importer.problems);
  const objects = [...importer.objects.values()];
  dropInherited(modules, objects);
  // A credential's roles go only to members of its organization.
  const grants = importer.grants.sort((a, b) => Number(!a.args.organizations) - Number(!b.args.organizations));
  return { tasks: [...objects, ...grants], ignored: [...importer.ignored] };
}
