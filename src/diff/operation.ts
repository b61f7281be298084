import type { Fields } from '../base/values.ts';
import type { Target } from '../catalog/index.ts';

/** One value that differs. A side that does not exist is left out, and secrets are already hidden. */
export interface FieldChange {
  /** Such as `description` or `variables.region`. A key that holds a dot is in brackets: `variables["a.b"]`. */
  path: string;
  before?: unknown;
  after?: unknown;
  /** Why this counts as a change, where the two sides do not show it. */
  note?: string;
}

/** One write, made or planned, as users see it. `run` is any request that is not one of the others, such as a launch. */
export interface Change {
  action: 'create' | 'update' | 'delete' | 'associate' | 'disassociate' | 'run';
  /** The kind of object, such as `job_template`. */
  type: string;
  name: string;
  /** Negative for an object that a check run would create. */
  id?: number;
  /** The name of the inventory, workflow or organization that holds the object. */
  parent?: string;
  /** The name of the organization that the object is in, directly or through its holder. */
  organization?: string;
  /** Names the object so that no other could be meant: `host "app1" in Main in Acme`. */
  title?: string;
  fields: FieldChange[];
  /** For a planned deletion: what the server deletes with the object, by type. Grants have the type `grant`. */
  along?: { type: string; count: number /** Those of the first few. */; titles: string[] }[];
  /** For a planned deletion: the objects that stay, each with the field or list in which it loses something. */
  broken?: { type: string; id: number | undefined; title: string; lacks: string }[];
  /** Why `along` and `broken` may be incomplete. */
  note?: string;
}

/** The fields that a write sets. The values are the real ones, secrets included. */
export interface Values {
  /** What the server has now. It is empty for a new object. */
  before: Fields;
  after: Fields;
  /** The fields that refer to another object. On both sides each of them holds a `Target`, or null. */
  links: string[];
}

export interface Create extends Target, Values {
  action: 'create';
  /** Where the object is posted, if not to its endpoint: `organizations/3/users`. */
  via?: string | undefined;
}

export interface Copy extends Target {
  action: 'copy';
  source: Target;
}

export interface Update extends Target, Values {
  action: 'update';
}

/** What a deletion does to other objects. */
export interface Impact {
  /** The objects that the server deletes too. */
  along: Target[];
  /** The grants that end. An `id` is the path of one on the server. */
  grants: { id: string; title: string }[];
  /** The objects that stay, each with the field or list in which it loses something. */
  broken: (Target & { lacks: string })[];
  /** The login does not see everything, so there may be more. */
  partial?: boolean;
}

export interface Delete extends Target {
  action: 'delete';
  /** The object's fields, as far as they were read. A reference is an id. */
  before: Fields;
  /** It is read only where it is reviewed: in check mode, and when a plan is applied. */
  impact?: Impact | undefined;
  /** The list from which the object is detached, where that deletes less than a DELETE would. */
  via?: string | undefined;
}

export interface Association extends Target {
  action: 'attach' | 'detach';
  relation: string;
  member: Target;
}

/** Any other write, such as a launch. Nothing is known about what it changes. */
export interface Request {
  action: 'request';
  method: 'POST' | 'PATCH' | 'DELETE';
  path: string;
  body?: Fields | undefined;
  /** Sending it twice does no harm, so it is sent again if the reply is lost. */
  repeatable?: boolean | undefined;
  /** How it reads in a diff or plan. */
  shown: Change;
}

/** One write as plain data. `changed`, a diff and a plan are all views of operations. */
export type Operation = Create | Copy | Update | Delete | Association | Request;
