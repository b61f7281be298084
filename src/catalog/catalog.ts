import { InputError } from '../base/errors.ts';
import { nameOf } from '../base/items.ts';
import { dig } from '../base/paths.ts';
import { own } from '../base/values.ts';
import {
  CONTROLLER,
  defineKind,
  endpointsOf,
  holderOf,
  identityFields,
  type Kind,
  type Relation,
  withTraitsOf,
} from './kind.ts';
import { type List, type ListDeclaration, variableOf } from './list.ts';

/** What one module adds to the catalogue. */
export interface Contribution {
  module: string;
  kinds: readonly Kind[];
  list?: (ListDeclaration & { service?: string | undefined }) | undefined;
}

/** Every kind of object and every variable list that the modules of a run declare. */
export class Catalog {
  /** In the order in which they read best. */
  readonly lists: readonly List[];
  readonly #declared = new Map<string, Kind>();
  readonly #byType = new Map<unknown, Kind>();
  readonly #modules = new Map<string, string>();
  readonly #identifying = new Map<string, string[]>();

  /** Several modules may manage one endpoint, as a plugin's can. The first says what the kind is; others add traits. */
  constructor(contributions: readonly Contribution[]) {
    for (const { module, kinds } of contributions) {
      for (const kind of kinds) {
        this.#identifying.set(kind.endpoint, [...this.lookupFields(kind.endpoint), ...identityFields(kind)]);
        const first = this.#declared.get(kind.endpoint);
        const whole = first ? withTraitsOf(first, kind) : kind;
        this.#declared.set(whole.endpoint, whole);
        this.#byType.set(whole.type, whole);
        if (!first) this.#modules.set(kind.endpoint, module);
      }
    }
    const lists = contributions.flatMap(({ module, kinds, list }): List[] => {
      if (!list) return [];
      const { role = list.name, service = CONTROLLER } = list;
      return [{ ...list, role, service, module, bareName: kinds.find(({ exportAs }) => exportAs)?.exportAs ?? role }];
    });
    for (const list of lists) {
      const first = lists.find((other) => variableOf(other) === variableOf(list));
      if (first !== list)
        throw new InputError(`The modules ${first?.module} and ${list.module} both have the list ${variableOf(list)}.`);
    }
    const rankOf = ({ rank }: List): number => rank ?? Number.MAX_SAFE_INTEGER;
    this.lists = lists.sort((a, b) => rankOf(a) - rankOf(b));
  }

  get kinds(): Kind[] {
    return [...this.#declared.values()];
  }

  /** The kind at any path. One that no module declares has a name and no parents. */
  kind(endpoint: string): Kind {
    // The objects at `job_templates/3/schedules` are respelt like all other schedules.
    const listed = (): Kind | undefined => this.#declared.get(endpoint.split('/').at(-1) ?? '');
    return this.#declared.get(endpoint) ?? defineKind({ endpoint, forms: listed()?.forms });
  }

  /** True for a list of configuration, which a run may cache. Jobs, tokens and sub-lists are not. */
  has(endpoint: string): boolean {
    return this.#declared.has(endpoint) && !this.kind(endpoint).singleton;
  }

  /** The kind whose objects have this `type`. */
  ofType(type: unknown): Kind | undefined {
    return this.#byType.get(type);
  }

  /** The kind whose objects start jobs of this type. */
  launching(jobType: unknown): Kind | undefined {
    return this.kinds.find(({ launches }) => launches && launches === jobType);
  }

  /** The kinds whose objects are found at an endpoint. For `unified_job_templates` there are several. */
  listedAt(endpoint: string): Kind[] {
    const others = this.kinds.filter((kind) => kind.endpoint !== endpoint && endpointsOf(kind).includes(endpoint));
    return others.length ? others : [this.kind(endpoint)];
  }

  /** The kinds that an object of this one holds, such as an inventory's hosts, groups and sources. */
  heldBy(holder: Kind): Kind[] {
    return this.kinds.filter((kind) => endpointsOf(holder).includes(holderOf(kind)?.endpoint ?? ''));
  }

  /** The kinds of which a server has only one object. These are the settings of each service. */
  get settings(): Kind[] {
    return this.kinds.filter(({ singleton }) => singleton);
  }

  /** The settings that a module changes, if it is such a module. */
  settingsOf(module: string): Kind | undefined {
    return this.settings.find((kind) => this.moduleOf(kind) === module);
  }

  /** The list of a module, if it has one. */
  listOf(module: string): List | undefined {
    return this.lists.find((list) => list.module === module);
  }

  /** The name of the module that declares a kind. */
  moduleOf({ endpoint }: Kind): string | undefined {
    return this.#modules.get(endpoint);
  }

  /** The fields by which any module identifies the objects of an endpoint. */
  lookupFields(endpoint: string): string[] {
    return this.#identifying.get(endpoint) ?? ['id'];
  }

  /** A relation that the kind does not declare is taken to be like those of the same name on other kinds. */
  relation(kind: Kind, name: string): Relation {
    const declared = own(kind.relations, name) ?? this.kinds.map(({ relations }) => own(relations, name)).find(Boolean);
    return declared ?? { endpoint: name, ordered: false };
  }

  /** An object's name, from the field in which its kind has it. */
  nameOf(item: unknown, kind = this.ofType(dig(item, 'type'))): string {
    return String(dig(item, kind?.nameField ?? 'name') || nameOf(item));
  }
}
