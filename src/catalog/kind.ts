import type { Problem } from '../base/errors.ts';
import type { Item } from '../base/items.ts';
import type { Fields } from '../base/values.ts';
import type { DescribedField } from './extensions.ts';

/** How the server treats one field, where it does more than store it. */
export interface Form {
  /**
   * Gives the whole value to store, from the part that the user wrote and what is stored now.
   * With `exact`, what the user left out goes back to its default.
   */
  settle?(wanted: unknown, stored: unknown, how: { exact: boolean }): unknown;
  /** Gives the value as it is compared and shown. Two values with the same view are equal. */
  view?(value: unknown): unknown;
  /** Gives the value as the server takes it. */
  encode?(value: unknown): unknown;
  /** The server keeps `null`, `""`, `[]` and `{}` apart in this field. A nullable option's field always has this. */
  exact?: boolean | undefined;
  /** Fields that the server clears when a request sets this one and leaves them out. */
  sentWith?: readonly string[];
  /** The server masks nothing in this field, so `$encrypted$` is ordinary text. */
  unmasked?: boolean;
  /** The field is a secret that older servers leave out of their replies instead of masking it. */
  writeOnly?: boolean;
  /** The server pads the value with empty entries, so a dump writes its view instead. */
  padded?: boolean;
}

/** A list of other objects that an object has, such as a job template's `credentials`. */
export interface Relation {
  /** Where the members are listed. */
  endpoint: string;
  /** The server keeps the members in the order in which they were attached. */
  ordered: boolean;
}

/** Reads every object at a path of the API, such as `inventories/3/inventory_sources`. Each path is read once. */
export type ReadList = (path: string) => Promise<Item[]>;

/** Reads objects and their members, as they are after what a check run has planned so far. */
export interface Rows {
  find(endpoint: string, match: Match): Promise<Item[]>;
  members(endpoint: string, item: Item, relation: string): Promise<Item[]>;
  survey(endpoint: string, item: Item): Promise<unknown>;
}

/**
 * Gives the reasons for which every server refuses a request. `row` is the object as it would be afterwards, and a new
 * one lacks the server's defaults. `sent` holds the fields that are written, or is the member that is attached.
 */
export type Refuses = (row: Item, sent: Fields, rows: Rows) => Problem[] | Promise<Problem[]>;

/** What the server does with an object when another that it refers to is deleted. `refused` means that it deletes neither. */
export type Fate = 'deleted' | 'cleared' | 'refused';

/** Who has one role on an object, where its name does not tell. A role elsewhere is written `organization.member`. */
export interface Right {
  /** The permission that the server checks, if it is not named after the role and the kind, as `use_inventory` is. */
  permission?: string;
  /** On a server without role definitions, the roles that give it. Only a kind without `roles` has to say that. */
  olderRoles?: readonly string[];
  /** Roles that give it on every server, whatever their permissions. */
  alsoGivenBy?: readonly string[];
  /** While this setting is on, these roles on any organization give it too. */
  anyOrganization?: { setting: string; roles: readonly string[] };
  /** While this setting is off, only superusers have it. */
  needsSetting?: string;
  /** True for an object on which every user has it. */
  everyone?(row: Item): boolean;
}

/** Reads any path of the API, as the methods of `TowerModule` do. */
export interface Api {
  get_all(endpoint: string, filter?: Fields): Promise<Item[]>;
  get_endpoint(path: string, query?: Record<string, string | number>): Promise<{ body: unknown }>;
}

/** Uses of an object that are in no reference and no list, such as a smart inventory's use of the one that has its hosts. */
export interface OtherUses {
  /** Only something in an object's own organization can use it in this way. */
  withinOrganization?: boolean;
  /** Gives each use of one of `rows`: the id that it is `of`, and the object or the setting's name that it is `by`. */
  find(rows: readonly Item[], api: Api): Promise<{ of: number; by: Item | string; field: string }[]>;
}

/** What a module says about its kind of object, beyond what its options and identity tell. All of it is optional. */
export interface Traits {
  /** What the server gives as an object's `type`, if that is not the endpoint in the singular. */
  type?: string;
  /** Plain fields that tell two objects of one name apart, such as the `kind` of a credential type. */
  qualifiers?: readonly string[];
  /** The reference from which the server copies the organization, such as a job template's `project`. */
  organizationFrom?: string;
  /** The type of job that such an object starts. These kinds are also listed under `unified_job_templates`. */
  launches?: string;
  /** There is only one such object, and it has no id. This is its path. */
  singleton?: string;
  /** Where a singleton gives only the fields that someone has set, if the server has such a path. */
  changedAt?: string;
  /** Such an object is a role assignment: it gives a user or a team one of the role definitions at that endpoint. */
  assigns?: { grantee: 'user' | 'team'; definitions: string };
  /** The fields that the server respells, by name. A function gives the form of any field. */
  forms?: Readonly<Record<string, Form>> | ((field: string) => Form);
  /**
   * Fields and choices that only some servers have. Most have no option of their own. A run asks its server about any
   * that it does not know. These are the ones that a check without a server, such as `validate`, lets through.
   */
  extensions?: Readonly<Record<string, DescribedField>>;
  /** The roles that can be granted on such an object. */
  roles?: readonly string[];
  /** Role definitions can be assigned on such an object, although it has no `roles`. */
  assignable?: boolean;
  /** What role definitions call the kind, such as `activation` in `eda.activation`, if its endpoint does not tell. */
  model?: string;
  /** By role, the exceptions to the rule that whoever has the permission of that name has the role. */
  rights?: Readonly<Record<string, Right>>;
  /** `towerkit unused` lists such an object if nothing uses it. */
  listedIfUnused?: boolean;
  /**
   * By reference or relation, the filter that leads from the other end back to these objects. A job template has
   * `inventory: 'jobtemplates'`, because `inventories/?jobtemplates__isnull=true` lists those that no template has.
   */
  reverseFilters?: Readonly<Record<string, string>>;
  otherUses?: OtherUses;
  /** The option of the role module that lists such objects, if it is not named after the endpoint. */
  roleOption?: string;
  /** When the server copies the holder, it copies these objects too. */
  copiedWithHolder?: boolean;
  /** The holder is of no use until these objects exist, so whatever refers to the holder waits for them too. */
  completesHolder?: boolean;
  /**
   * The endpoints of objects that these may need without a reference that says so, as a rulebook names the templates
   * that it launches. In a run that writes both, those go first.
   */
  writtenAfter?: readonly string[];
  /** The server deletes such an object in the background, and its name stays taken until then. */
  deletedLater?: boolean;
  /** The server deletes such an object when the last thing that has it as a member drops it. */
  droppedWhenUnused?: boolean;
  /** The members that the server deletes with this object, unless another object has them too. */
  dropsWith?(row: Item, api: Api): Promise<Item[]>;
  /** A DELETE takes other objects along. Detaching the object from its holder deletes it alone. */
  deletedByDetaching?: boolean;
  /** By field, the exceptions to the rule that an object is deleted with its holder and loses any other reference. */
  fates?: Readonly<Record<string, Fate>>;
  /** What a DELETE does beyond that: which objects go `along`, and which are left `broken` because they lack something. */
  onDelete?(row: Item, rows: Rows): Promise<{ along?: Item[]; broken?: { row: Item; lacks: string }[] }>;
  /** What a check run fails with, by request: `fields` for a create or update, `survey_spec`, or a relation's name. */
  refuses?: Readonly<Record<string, Refuses>>;
  /** Inventory sources make such objects too. Those belong to their source, and are neither dumped nor pruned. */
  importable?: boolean;
  /** The option of the holder's module that lists these objects, such as `workflow_nodes`. */
  inline?: string;
  /** Whether such an object comes with the server, although its row does not say `managed`. */
  isBuiltIn?: true | ((row: Item) => boolean);
  /** A reference that makes an object count as built in if the other object is, such as a service node's cluster. */
  builtInWith?: string;
  /** People configure the built-in objects too, and every server has the same ones, so a diff compares them. */
  configurableBuiltIn?: true;
  /** The fields of this object that the server fills in itself, and that a dump therefore leaves out. */
  serverFields?(row: Item): readonly string[];
  /** True if the server made up this object's name, so that the same object may have another on another server. */
  hasGeneratedName?(row: Item): boolean;
  /** What the server makes for some of these objects and cannot be given again, such as `webhook keys`. */
  generated?: { what: string; has(row: Item): boolean };
  /** The options that a dump cannot take from one field as it is, such as an instance's `peers`. */
  derivedOptions?(row: Item, read: ReadList): Promise<Fields>;
  /**
   * False if prune never takes such an object. A function decides for one that the files do not declare:
   * it gives true to let prune take it, false to keep it, or a warning to keep it and say why.
   */
  prune?:
    | false
    | ((row: Item, read: ReadList, how: { exact: boolean }) => boolean | string | Promise<boolean | string>);
  /** Fields that no option sets, but on which it depends whether the object may be deleted. */
  guards?: readonly string[];
  /** The name of the kind's list in an `awx export` file. */
  exportAs?: string;
  /** The endpoints of the objects that an `awx export` file nests in each of these. */
  exportsWith?: readonly string[];
}

/** Everything that towerkit knows about one kind of object. */
export interface Kind extends Traits {
  /** The API that has these objects: `controller`, or another that a gateway lists, such as `eda`. */
  service: string;
  /** The path of their list, and the name of the kind. Outside the controller it has a prefix: `eda:projects`. */
  endpoint: string;
  type: string;
  nameField: string;
  /** The references that a name is unique within, each with its endpoint, in the order of a named URL. */
  parents: Readonly<Record<string, string>>;
  qualifiers: readonly string[];
  /** Every field that refers to one other object, with that object's endpoint. */
  references: Readonly<Record<string, string>>;
  relations: Readonly<Record<string, Relation>>;
  /** The fields that hold plain values and that an option sets. */
  fields: readonly string[];
}

export type KindDeclaration = Partial<Kind> & { endpoint: string };

export const CONTROLLER = 'controller';

/** The list of everything that starts a job: templates, workflows, projects and inventory sources. */
export const UNIFIED = 'unified_job_templates';

/** Fills in what a declaration leaves out. */
export function defineKind(declaration: KindDeclaration): Kind {
  const [path = '', prefix] = declaration.endpoint.split(':').reverse();
  const service = declaration.service ?? prefix ?? CONTROLLER;
  const singular = path.replace(/ies$/, 'y').replace(/s$/, '');
  const [endpoint, type] = service === CONTROLLER ? [path, singular] : [`${service}:${path}`, `${service}_${singular}`];
  const defaults = { type, nameField: 'name', parents: {}, qualifiers: [], references: {}, relations: {}, fields: [] };
  return { ...defaults, ...declaration, service, endpoint };
}

/** True for an object that comes with the server. */
export function isBuiltIn({ isBuiltIn: test }: Traits, row: Item): boolean {
  return Boolean(row.managed ?? row.managed_by_tower) || test === true || Boolean(test?.(row));
}

/** Whether a kind lets prune take an object. A text says why not. */
export async function mayPrune(
  { prune }: Traits,
  row: Item,
  read: ReadList,
  how: { exact: boolean },
): Promise<boolean | string> {
  return typeof prune === 'function' ? prune(row, read, how) : prune !== false;
}

/** A kind with the traits of a further declaration of its endpoint. An object that either protects stays protected. */
export function withTraitsOf(first: Kind, other: Kind): Kind {
  const formsOf = ({ forms }: Kind): Record<string, Form> | undefined =>
    typeof forms === 'object' ? forms : undefined;
  return {
    ...other,
    ...first,
    ...(other.forms && { forms: formsOf(other) ? { ...formsOf(first), ...other.forms } : other.forms }),
    ...(other.isBuiltIn && { isBuiltIn: (row) => isBuiltIn(first, row) || isBuiltIn(other, row) }),
    ...(other.prune !== undefined && {
      async prune(row, read, how): Promise<boolean | string> {
        const verdict = await mayPrune(first, row, read, how);
        return verdict === true ? mayPrune(other, row, read, how) : verdict;
      },
    }),
  };
}

/** The parent that holds an object, such as a host's `inventory` or a team's `organization`. It is the last one. */
export function holderOf({ parents }: Kind): { field: string; endpoint: string } | undefined {
  const [field, endpoint] = Object.entries(parents).at(-1) ?? [];
  return field && endpoint ? { field, endpoint } : undefined;
}

/** What becomes of an object of this kind when the object that `field` refers to is deleted. */
export function fateOf(kind: Kind, field: string): Fate {
  return kind.fates?.[field] ?? (field === holderOf(kind)?.field ? 'deleted' : 'cleared');
}

/** The fields that together tell an object from all others of its kind. */
export function identityFields({ nameField, parents, qualifiers }: Kind): string[] {
  return [nameField, ...Object.keys(parents), ...qualifiers];
}

/** Equality on an object's own fields. `null` matches a field that is not set. */
export type Match = Readonly<Record<string, string | number | boolean | null>>;

/** What finds this row again, or any other object that has its identity. */
export function identityOf(kind: Kind, row: Fields): Match {
  return Object.fromEntries(identityFields(kind).map((field) => [field, row[field] ?? null])) as Match;
}

/** The endpoints under which objects of this kind are listed. */
export function endpointsOf({ endpoint, launches }: Kind): string[] {
  return launches ? [endpoint, UNIFIED] : [endpoint];
}

/** The option of the role module that lists objects of this kind, if roles can be granted on them. */
export function roleOptionOf(kind: Kind | undefined): string | undefined {
  return kind?.roles && (kind.roleOption ?? kind.endpoint);
}
