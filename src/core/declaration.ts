import { perObject } from '../base/memo.ts';
import { type Fields, mapValues, own } from '../base/values.ts';
import {
  Catalog,
  defineKind,
  type Form,
  type Kind,
  type KindDeclaration,
  type ListDeclaration,
  type Traits,
} from '../catalog/index.ts';
import type { Param, Params, Rules } from '../params/index.ts';

export interface Example<Options = Fields> {
  title: string;
  args: Options;
}

/** What every declaration says about its module. Flags, help, docs, the schema and the types all come from it. */
export interface Description<P extends Params> {
  summary: string;
  params: P;
  rules?: Rules;
  /** What SOURCE and TARGET are, for a module that joins two things. */
  joins?: { SOURCE: string; TARGET: string };
  /** The result's own keys, each with its help. */
  returns?: Readonly<Record<string, string>>;
  /** The result is a secret that the user asked for, so the module's command prints it. */
  reveals?: boolean;
  /** The variable list whose items are this module's options. `crews` is read and dumped as `controller_crews`. */
  list?: string | ListDeclaration | undefined;
  /** The API that the module works with, if that is not the controller's but another that a gateway lists, such as `eda`. */
  service?: string;
  /** Kinds of object that the module works with, and that no module manages as its resource. */
  kinds?: readonly KindDeclaration[] | undefined;
}

/** The parts of a declaration whose exact types the SDK's types are derived from. */
export interface Typed<List extends string, Renames, Rows> {
  list?: List | { name: List; renames?: Renames } | undefined;
  /**
   * For the compiler only. By endpoint, the fields of its rows that no option shows, or that the server gives in another
   * type than the option suggests: `rows: {} as { crews: { size: number | null } }`.
   */
  rows?: Rows;
}

/** Which objects a module manages. */
export interface ResourceDescription {
  endpoint: string;
  /** The option that names the object, then those that the name is unique within. */
  identity: readonly string[];
  neededToCreate?: readonly string[] | undefined;
  traits?: Traits | undefined;
  existsOnlyChecks?: boolean | undefined;
}

/** Everything about a module but its code. */
export interface Declaration<P extends Params = Params> extends Description<P> {
  examples?: readonly Example[];
  /** Set for a module that manages the objects of one endpoint. */
  resource?: ResourceDescription;
}

export type Declarations = Readonly<Record<string, Declaration>>;

/** The server's name for what an option sets. */
export function fieldOf(params: Params, option: string): string {
  return own(params, option)?.field || option;
}

function kindFrom(params: Params, { endpoint, identity, traits }: ResourceDescription): Kind {
  const byField = <T>(options: readonly string[], pick: (param: Param) => T | undefined): Record<string, T> =>
    Object.fromEntries(
      options.flatMap((option) => {
        const value = params[option] && pick(params[option]);
        return value ? [[fieldOf(params, option), value]] : [];
      }),
    );
  const [name = 'name', ...within] = identity;
  const stored = Object.keys(params).filter((option) => params[option]?.field !== false || identity.includes(option));
  const plain = (options: readonly string[]): string[] =>
    Object.keys(byField(options, (param) => !(param.endpoint ?? param.element?.endpoint)));
  const forms = traits?.forms ?? {};
  const nullable = byField(stored, (param) => param.nullable);
  return defineKind({
    ...traits,
    forms:
      typeof forms === 'function'
        ? (field): Form => ({ exact: own(nullable, field), ...forms(field) })
        : { ...forms, ...mapValues(nullable, (exact, field) => ({ exact, ...own(forms, field) })) },
    endpoint,
    nameField: fieldOf(params, name),
    parents: byField(within, (param) => param.endpoint),
    qualifiers: [...plain(within), ...(traits?.qualifiers ?? [])],
    references: byField(stored, (param) => param.endpoint),
    relations: byField(Object.keys(params), ({ element, ordered = false }) =>
      element?.endpoint ? { endpoint: element.endpoint, ordered } : undefined,
    ),
    fields: plain(stored),
  });
}

const kinds = new WeakMap<ResourceDescription, Kind>();

/** The kind of object that a module manages, as its options, identity and traits describe it. */
export function kindOf({ params, resource }: Declaration): Kind | undefined {
  if (resource && !kinds.has(resource)) kinds.set(resource, kindFrom(params, resource));
  return resource && kinds.get(resource);
}

function kindsOf(declaration: Declaration): Kind[] {
  return [...(declaration.kinds ?? []).map(defineKind), kindOf(declaration) ?? []].flat();
}

/** Collects the kinds and lists that these modules declare. */
export const catalogOf = perObject((modules: Declarations): Catalog => {
  const contributions = Object.entries(modules).map(([module, declaration]) => {
    const list = typeof declaration.list === 'string' ? { name: declaration.list } : declaration.list;
    const service = kindOf(declaration)?.service ?? declaration.service;
    return { module, kinds: kindsOf(declaration), list: list && { ...list, service } };
  });
  return new Catalog(contributions);
});

/**
 * The bundled modules with a user's own. One that replaces a bundled module takes over its list, and leaves its kind
 * as it was, since other modules refer to such objects.
 */
export function withOwnModules<M extends Declaration>(
  bundled: Readonly<Record<string, M>>,
  added: Readonly<Record<string, M>> = {},
): Record<string, M> {
  const inheriting = mapValues(added, (module, name) => {
    const replaced = own(bundled, name);
    if (!replaced) return module;
    return { ...module, list: module.list ?? replaced.list, kinds: [...kindsOf(replaced), ...(module.kinds ?? [])] };
  });
  return { ...bundled, ...inheriting };
}
