import { type Fields, mapValues } from '../../base/values.ts';
import { Database } from './database.ts';
import type { Row } from './table.ts';

export type { Row };

/** Where a service is, and how its API differs from AWX's. */
export interface Api {
  /** A path such as `/api/v2/`. */
  root: string;
  /** The id of the first row in each table. */
  firstId?: number;
  /** The size of a page unless the request gives one. */
  pageSize?: number;
  /** Rows do not say their `type`, nor what the user may do with them. */
  plainRows?: boolean;
  /** System settings that AWX 24.6.1 lacks, with their defaults. */
  newerSettings?: Fields;
  /** Who may do what, in place of AWX's rules. `role` is `read`, `admin` or the name of an action's role. */
  access?: {
    may(call: Pick<Call, 'store' | 'user'>, role: string, row: Row): boolean;
    mayCreate(call: Call, table: string): boolean;
  };
}

/** Everything that one simulated service holds. */
export type Store = Database<Model, Api>;

export interface Call {
  store: Store;
  user: Row;
  path: string;
  query: URLSearchParams;
  body: Fields;
}

/** Sent as JSON, unless `headers` give another content type, in which case `body` is text. */
export interface Reply {
  status: number;
  body?: unknown;
  headers?: Record<string, string | string[]>;
}

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE' | 'OPTIONS';
export type Route = Partial<Record<Method, (call: Call) => Reply>>;
export type Action = Partial<Record<Method, (call: Call, row: Row) => Reply>>;

export interface Field {
  kind: 'string' | 'integer' | 'boolean' | 'id' | 'json';
  /** The value when none is given. A field that starts as null may be set to null. */
  initial?: unknown;
  required?: boolean;
  nullable?: boolean;
  /** Bounds of an integer; `max` is also the length limit of a text. */
  min?: number;
  max?: number;
  choices?: readonly unknown[];
  /** What an id refers to, and whether this row is deleted with it. */
  table?: string;
  cascade?: boolean;
  readOnly?: boolean;
  /** Can be filtered on, but is not a key of the reply. */
  hidden?: boolean;
  /** Cannot be filtered on. */
  secret?: boolean;
  /** Can be filtered on although it is computed here, because AWX stores it. */
  searchable?: boolean;
  /** Gives a computed or masked value instead of the stored one. */
  show?: (store: Store, row: Row) => unknown;
  /** Says what is wrong with a value that is not blank. */
  check?: (value: unknown, store: Store) => string | undefined;
}

/** A list under an object, which filters can also cross. */
export interface Relation {
  table: string;
  rows: (store: Store, row: Row) => Row[];
  /** The members' field that points at the parent. */
  key?: string;
  /** Whether `key` finds the members of this parent; otherwise `rows` must. */
  keyed?: (row: Row) => boolean;
  /** Keeps the order of attachment. */
  ordered?: boolean;
  /** For filters only. */
  hidden?: boolean;
  /** Fields that a member created through this list gets. */
  preset?: (row: Row) => Fields;
  /** Creating a member that exists attaches it instead. */
  reuse?: boolean;
  attach?: (call: Call, row: Row, member: Row) => void;
  detach?: (call: Call, row: Row, member: Row) => void;
}

export interface Model {
  type: string;
  fields: Record<string, Field>;
  /** A second table that lists these rows too and gives them their ids. */
  family?: string;
  /** Shows the rows of another table. */
  viewOf?: string;
  listed?: (row: Row) => boolean;
  /** Has no list of its own, or nothing but a list. */
  only?: 'details' | 'list';
  without?: readonly Method[];
  unique?: readonly string[];
  order?: readonly string[];
  /** Parts of the named URL: own fields, then references. */
  naming?: readonly string[];
  /** What other objects' summary_fields say of it, beside id, name and description. */
  brief?: readonly string[];
  roles?: readonly string[];
  /** The reference whose permissions apply to it. Anyone may read a model with neither this nor roles. */
  owner?: string;
  /** Fields by which unfinished jobs hold it against deletion. */
  heldBy?: readonly string[];
  relations?: Record<string, Relation>;
  actions?: Record<string, Action>;
  summary?: (store: Store, row: Row) => Fields;
  /** Refuses or normalises `draft`, the row as it would be stored. `call.body` is what was sent. */
  check?: (call: Call, draft: Fields, old?: Row) => void;
  saved?: (call: Call, row: Row, old?: Row) => void;
  /** Replace the usual POST and DELETE. */
  post?: (call: Call) => Reply;
  delete?: (call: Call, row: Row) => Reply;
  /** Says why a row may not be deleted. */
  undeletable?: (store: Store, row: Row) => string | undefined;
  /** Runs while the row still has its members. */
  removing?: (store: Store, row: Row) => void;
  removed?: (store: Store, row: Row) => void;
  /** The table of the jobs that a template starts. */
  jobs?: string;
  /** Simulates a job of this kind. */
  run?: (store: Store, job: Row) => void;
}

export type Models = Record<string, Model>;
type More = Partial<Field>;

export const READ_ONLY: readonly Method[] = ['POST', 'PUT', 'PATCH', 'DELETE'];
export const MASK = '$encrypted$';

export const text = (more?: More): Field => ({ kind: 'string', initial: '', ...more });
export const flag = (initial: boolean | null = false): Field => ({ kind: 'boolean', initial });
export const integer = (initial: number | null = 0, more?: More): Field => ({ kind: 'integer', initial, ...more });
export const count = (initial: number | null = 0): Field => integer(initial, { min: 0 });
export const json = (initial: unknown = {}, more?: More): Field => ({ kind: 'json', initial, ...more });
export const ref = (table: string, more?: More): Field => ({ kind: 'id', initial: null, table, ...more });
export const parent = (table: string): Field => ref(table, { required: true, cascade: true });
export const fixed = (field: Field): Field => ({ ...field, readOnly: true });
export const internal = (field: Field): Field => ({ ...field, readOnly: true, hidden: true });
export const computed = (show: NonNullable<Field['show']>): Field => ({ kind: 'json', readOnly: true, show });
export const column = (show: NonNullable<Field['show']>): Field => ({ ...computed(show), searchable: true });

/** The first choice is the default. */
export function choice(choices: readonly (string | number)[], more?: More): Field {
  return { kind: typeof choices[0] === 'number' ? 'integer' : 'string', initial: choices[0], choices, ...more };
}

/** The same entry under each of the space-separated names. */
export function each<T>(names: string, entry: T): Record<string, T> {
  return Object.fromEntries(names.split(' ').map((name) => [name, entry]));
}

export function pick(source: Fields, names: readonly string[]): Fields {
  return Object.fromEntries(names.filter((name) => Object.hasOwn(source, name)).map((name) => [name, source[name]]));
}

export const NAMED = { name: text({ required: true, max: 512 }), description: text() };

/** Fields that every model has. */
export const COMMON: Record<string, Field> = {
  id: internal({ kind: 'integer' }),
  ...each('created modified', fixed({ kind: 'string' })),
  ...each('created_by modified_by', internal(ref('users'))),
};

/** An empty store, whose models have the common fields too. */
export function newStore(models: Models, api: Api): Store {
  const whole = mapValues(models, (model) => ({ ...model, fields: { ...COMMON, ...model.fields } }));
  return new Database<Model, Api>(whole, api);
}
