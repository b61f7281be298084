import { dig } from '../../base/paths.ts';
import { type Fields, toJson } from '../../base/values.ts';
import { type Catalog, type Target, titleOfTarget, UNIFIED } from '../../catalog/index.ts';
import type { Param } from '../../params/index.ts';
import type { EstateObject } from '../index.ts';

/** A field that holds plain data, as the server stores it. The value is undefined if the server has no such field. */
export interface Value {
  value: unknown;
  param: Param | undefined;
}

/** What is compared of an object, apart from its key. */
export interface Contents {
  values: Map<string, Value>;
  /** The objects that each field or list refers to. A list that the login may not read is left out. */
  references: Map<string, Entity[]>;
  /** The fields that are set and that towerkit cannot compare. */
  uncompared: string[];
}

/** An object of one server, as it is compared with the other's. */
export class Entity {
  /** Undefined for an object that is only referred to, such as a built-in one or one of another organization. */
  contents: Contents | undefined;
  /** The same object on the other server. */
  partner: Entity | undefined;
  /** The objects that it has to do with, in either direction, each with a word for how. They tell namesakes apart. */
  readonly neighbours: [how: string, entity: Entity][] = [];
  readonly parents: readonly Entity[];
  /** How many objects hold it, one inside the other. */
  readonly depth: number;
  /** Its key as text, less any name that the server made up. Partners have the same, and so may namesakes. */
  readonly identity: string;
  readonly target: Target;

  constructor(
    private readonly catalog: Catalog,
    readonly object: EstateObject,
    parents: Readonly<Record<string, Entity | null>>,
    /** The name of the user who owns it, if it is a personal credential. */
    readonly owner: string | undefined,
  ) {
    const { kind, name, row } = object;
    const key: Fields = { [kind.nameField]: name };
    for (const [field, parent] of Object.entries(parents)) {
      const type = kind.parents[field] === UNIFIED && parent?.object.kind.type;
      key[field] = parent && { ...parent.target.key, ...(type && { type }) };
      if (parent) this.connect(field, parent);
    }
    this.target = { kind: kind.endpoint, key };
    this.parents = Object.values(parents).filter((parent) => parent !== null);
    this.depth = Math.max(0, ...this.parents.map(({ depth }) => depth + 1));
    const own = toJson([kind.type, this.hasGeneratedName ? null : name, kind.qualifiers.map((field) => row[field])]);
    this.identity = `(${own} ${Object.values(parents).map((parent) => parent?.identity)})`;
  }

  get hasGeneratedName(): boolean {
    return Boolean(this.object.kind.hasGeneratedName?.(this.object.row));
  }

  /** For a node with a generated identifier, what people know it by: `runs job_template "Deploy"`. */
  get hint(): string | undefined {
    const runs = this.hasGeneratedName && dig(this.object.row, 'summary_fields', 'unified_job_template');
    if (!runs) return undefined;
    const kind = this.catalog.launching(dig(runs, 'unified_job_type'));
    return `${kind ? `runs ${kind.type}` : 'approval'} ${toJson(dig(runs, 'name'))}`;
  }

  get title(): string {
    const { catalog, target, owner, hint } = this;
    return `${titleOfTarget(catalog, target)}${owner ? ` of ${owner}` : ''}${hint ? ` (${hint})` : ''}`;
  }

  connect(how: string, other: Entity): void {
    this.neighbours.push([`to ${how}`, other]);
    other.neighbours.push([`from ${how}`, this]);
  }
}
