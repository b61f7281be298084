import { VARIABLES } from '../../base/secret-rule.ts';
import { type Fields, filterValues } from '../../base/values.ts';
import { holderOf, type Kind } from '../../catalog/index.ts';
import type { Declarations } from '../../core/index.ts';
import { formOf, MASK, parseVariables } from '../../diff/index.ts';
import { type Param, storedParams } from '../../params/index.ts';
import { extensionsOf, uncarriedOf } from '../../read/index.ts';
import type { Estate, EstateObject } from '../index.ts';
import { type Contents, Entity } from './entity.ts';
import type { GapReader } from './reader.ts';

/** The kinds that modules manage, each with the options of all those modules, by the field that they set. */
export function optionsByKind({ catalog }: Estate, modules: Declarations): Map<Kind, Map<string, Param>> {
  const kinds = new Map<Kind, Map<string, Param>>();
  for (const { resource, params } of Object.values(modules)) {
    if (!resource) continue;
    const kind = catalog.kind(resource.endpoint);
    const options = kinds.get(kind) ?? new Map<string, Param>();
    for (const { field, param } of storedParams(params)) options.set(field, options.get(field) ?? param);
    // A node's module writes the edges itself, since their order matters, but the server has them as plain lists.
    for (const field of kind.inline ? Object.keys(kind.relations) : [])
      if (params[field]) options.set(field, params[field]);
    for (const field of [kind.nameField, ...kind.qualifiers, ...Object.keys(kind.parents)]) options.delete(field);
    kinds.set(kind, options);
  }
  return kinds;
}

/** One of the two servers, and what has been read of it. */
export class Side {
  readonly #entities = new Map<string, Promise<Entity>>();

  constructor(
    /** The server's address. */
    readonly host: string,
    readonly estate: Estate,
    readonly reader: GapReader,
    readonly kinds: ReadonlyMap<Kind, ReadonlyMap<string, Param>>,
    /** The login is neither a superuser nor a system auditor, so the server hides objects from it. */
    readonly limited: boolean,
  ) {}

  /** Everything that has been read or referred to so far. */
  entities(): Promise<Entity[]> {
    return Promise.all(this.#entities.values());
  }

  entityOf(object: EstateObject): Promise<Entity> {
    const id = `${object.kind.type}/${object.row.id}`;
    const entity = this.#entities.get(id) ?? this.#identify(object);
    this.#entities.set(id, entity);
    return entity;
  }

  /** Reads what is compared of an object. */
  async read(object: EstateObject): Promise<void> {
    const { kind, row } = object;
    const entity = await this.entityOf(object);
    if (entity.contents) return;
    const contents: Contents = { values: new Map(), references: new Map(), uncompared: [] };
    entity.contents = contents;
    const options = [...(this.kinds.get(kind) ?? [])].filter(([field]) => !kind.serverFields?.(row).includes(field));
    await Promise.all(
      options.map(async ([field, param]) => {
        if (param.endpoint ?? param.element?.endpoint) await this.#readReferences(entity, contents, field, param);
        else contents.values.set(field, { value: await this.#valueOf(object, field, param), param });
      }),
    );
    for (const { field, value } of await extensionsOf(this.reader.descriptions, kind, row))
      contents.values.set(field, { value, param: undefined });
    contents.uncompared = await uncarriedOf(this.reader, kind, row);
    const derived = (await kind.derivedOptions?.(row, (path) => this.reader.list(path))) ?? {};
    for (const [field, value] of Object.entries(derived))
      contents.values.set(field, { value: value ?? null, param: contents.values.get(field)?.param });
  }

  async #identify(object: EstateObject): Promise<Entity> {
    const parents: Record<string, Entity | null> = {};
    for (const [field, endpoint] of object.row.hidden ? [] : Object.entries(object.kind.parents)) {
      const parent = await object.linked(field, endpoint);
      parents[field] = parent && (await this.entityOf(parent));
    }
    return new Entity(this.estate.catalog, object, parents, (await object.owner())?.name);
  }

  async #valueOf({ kind, row }: EstateObject, field: string, param: Param): Promise<unknown> {
    if (formOf(kind, field).writeOnly) return MASK;
    const reading = this.reader.value(kind.endpoint, row, field, param);
    const value = await this.reader.permitted(`${kind.endpoint}/${row.id}/${field}`, reading);
    return VARIABLES.test(field) && typeof value === 'string' ? parseVariables(value) : value;
  }

  async #readReferences(entity: Entity, contents: Contents, field: string, param: Param): Promise<void> {
    const { object } = entity;
    const path = `${object.kind.endpoint}/${object.row.id}/${field}`;
    const stored = await this.reader.permitted(path, object.option(field, param));
    if (this.reader.gaps.has(path)) return;
    const found = await Promise.all(([stored ?? []].flat() as EstateObject[]).map((one) => this.#own(object, one)));
    // An approval belongs to its node, so it is compared as a part of that.
    const approval = found.flat().find(({ kind }) => kind.type === 'workflow_approval');
    if (field === 'unified_job_template' && object.kind.inline) {
      const { name, description, timeout }: Fields = approval?.row ?? {};
      const value = filterValues({ name, description, timeout }, Boolean);
      contents.values.set('approval_node', { value, param: undefined });
    }
    const members = await Promise.all(approval ? [] : found.flat().map((one) => this.entityOf(one)));
    const { ordered } = this.estate.catalog.relation(object.kind, field);
    for (const [index, member] of members.entries()) entity.connect(ordered ? `${field} ${index}` : field, member);
    contents.references.set(field, members);
  }

  /** A group's member, which is known only by name, as the whole object. One that a source imported gives nothing. */
  async #own(object: EstateObject, member: EstateObject): Promise<EstateObject[]> {
    const holder = holderOf(object.kind);
    if (!holder || !member.kind.importable || member.row.id) return [member];
    const inventory = await object.linked(holder.field, holder.endpoint);
    return inventory ? this.estate.heldBy(inventory, member.kind, { name: member.name }) : [];
  }
}
