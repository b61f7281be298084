// Words the differences between paired objects as the changes of a plan.
import { append, groupBy } from '../../base/lists.ts';
import { isEmpty, toJson } from '../../base/values.ts';
import { type Catalog, holderNameOf, organizationNameOf } from '../../catalog/index.ts';
import type { Change, FieldChange } from '../../diff/index.ts';
import { isDefault } from '../../params/index.ts';
import { compareText } from '../dump/names.ts';
import type { Entity, Value } from './entity.ts';
import type { Both, Findings } from './findings.ts';
import type { Grant } from './grants.ts';
import type { Side } from './side.ts';
import { valueChanges } from './values.ts';

/** An object on the first server and on the second. One of them may lack it. */
export type Pair = Both<Entity | undefined>;

const UNSET: Value = { value: null, param: undefined };

const SIDES = ['before', 'after'] as const;

/** An object that a login cannot see is known only by its type and name. */
function isSame(from: Entity, to: Entity): boolean {
  const [first, second] = [from.object, to.object];
  if (first.row.hidden || second.row.hidden) return first.kind.type === second.kind.type && first.name === second.name;
  return from.partner === to;
}

function isSet({ value, param }: Value): boolean {
  return param ? !isDefault(value, param) : !isEmpty(value);
}

export class Changes {
  readonly #catalog: Catalog;
  /** The objects whose name another object has too, in the same organization and on either server. */
  readonly #namesakes: Set<Entity>;

  constructor(
    private readonly sides: Both<Side>,
    entities: readonly Entity[],
    /** The objects that are not compared, not even as members of a list. */
    private readonly ignored: ReadonlySet<Entity>,
    private readonly findings: Findings,
  ) {
    this.#catalog = sides[0].estate.catalog;
    const groups = groupBy(entities, (entity) => {
      const { kind, name } = entity.object;
      // A group's hosts and a node's edges can only be in its own inventory or workflow.
      const place = kind.importable || kind.inline ? entity.identity : this.#organizationOf(entity);
      return toJson([kind.launches ? null : kind.type, name, place]);
    });
    const several = [...groups.values()].filter((group) => group.length > (group[0]?.partner ? 2 : 1));
    this.#namesakes = new Set(several.flat());
  }

  /** How one object differs, if it does. `roles` are those that it has on one server only. */
  ofObject(pair: Pair, roles: Both<readonly Grant[]>): Change[] {
    const [from, to] = pair;
    const entity = (from ?? to) as Entity;
    const whole = pair.every((one) => !one || one.contents);
    const fields = whole ? [...this.#values(pair, entity), ...this.#references(pair, entity)] : [];
    fields.sort((a, b) => compareText(a.path, b.path));
    for (const [index, side] of SIDES.entries()) {
      const lines = (roles[index] ?? []).map(({ role, on }) =>
        this.#link('roles', side, on as Entity, entity, `${role} on ${on?.object.kind.type} `),
      );
      append(fields, sorted(lines));
    }
    const action = (from && to) || !whole ? 'update' : from ? 'delete' : 'create';
    if (action === 'update' && !fields.length) return [];
    const { kind, name } = entity.object;
    const [parent, organization] = [holderNameOf(this.#catalog, entity.target), this.#organizationOf(entity)];
    const places = { ...(parent !== undefined && { parent }), ...(organization !== undefined && { organization }) };
    return [{ action, type: kind.type, name, ...places, title: entity.title, fields, ...this.#doubt(action) }];
  }

  /** An assignment that only one server has. */
  ofAssignment({ grantee, role, on, kind }: Grant, action: 'create' | 'delete'): Change {
    const type = String(kind?.type);
    const title = `${type} ${toJson(role)} on ${on?.title ?? 'the whole system'} for ${grantee.title}`;
    const organization = on && this.#organizationOf(on);
    return {
      action,
      type,
      name: role,
      ...(organization && { organization }),
      title,
      fields: [],
      ...this.#doubt(action),
    };
  }

  #doubt(action: Change['action']): Pick<Change, 'note'> {
    const other = action === 'update' ? undefined : this.sides[action === 'create' ? 0 : 1];
    return other?.limited ? { note: `it may be on ${other.host} too, where the login does not see everything` } : {};
  }

  #organizationOf({ target }: Entity): string | undefined {
    return organizationNameOf(this.#catalog, target);
  }

  #values(pair: Pair, { object: { kind }, title }: Entity): FieldChange[] {
    const maps = pair.map((one) => one?.contents?.values);
    for (const name of pair.flatMap((one) => one?.contents?.uncompared ?? []))
      this.findings.warn('field', title, `towerkit does not know ${name} of the ${title}, so that is not compared.`);
    const serverMade = pair.flatMap((one) => (one && kind.serverFields?.(one.object.row)) ?? []);
    const names = [...new Set(maps.flatMap((map) => [...(map?.keys() ?? [])]))];
    return names.flatMap((name) => {
      const [from = UNSET, to = UNSET] = maps.map((map) => map?.get(name));
      const field = { kind, title, name, secret: (from.param ?? to.param)?.secret };
      if (serverMade.includes(name) || !(isSet(from) || isSet(to))) return [];
      const lacking = this.sides[[from, to].findIndex(({ value }) => value === undefined)];
      if (!lacking) return valueChanges(field, [from.value, to.value], this.findings);
      this.#unread(lacking, title, name);
      return [];
    });
  }

  #references(pair: Pair, entity: Entity): FieldChange[] {
    const maps = pair.map((one) => one?.contents?.references);
    return [...new Set(maps.flatMap((map) => [...(map?.keys() ?? [])]))].flatMap((field) => {
      const [from, to] = maps.map((map) => (map ? map.get(field)?.filter((one) => !this.ignored.has(one)) : []));
      if (from && to) return this.#memberChanges(entity, field, [from, to]);
      if ((from ?? to)?.length) this.#unread(this.sides[from ? 1 : 0], entity.title, field);
      return [];
    });
  }

  #unread({ host }: Side, title: string, field: string): void {
    this.findings.warn('field', title, `${host} does not give ${field} of the ${title}, so that is not compared.`);
  }

  #memberChanges(entity: Entity, path: string, [from, to]: Both<Entity[]>): FieldChange[] {
    const { kind } = entity.object;
    const single = !this.sides[0].kinds.get(kind)?.get(path)?.element;
    if (single || this.#catalog.relation(kind, path).ordered) {
      if (from.length === to.length && from.every((one, index) => isSame(one, to[index] as Entity))) return [];
      // The change has no room for a note on each object, so those whose names are not enough get their titles.
      const shown = (members: Entity[]): unknown => {
        const names = members.map((one) => (this.#noteOn(one, entity) ? one.title : one.object.name));
        return single ? names[0] : names;
      };
      return [{ path, ...(from.length && { before: shown(from) }), ...(to.length && { after: shown(to) }) }];
    }
    const lone = (members: Entity[], others: Entity[]): Entity[] => {
      const all = new Set<Entity | undefined>(others);
      const byName = groupBy(others, ({ object }) => object.name);
      return members.filter(
        (one) => !all.has(one.partner) && !byName.get(one.object.name)?.some((other) => isSame(one, other)),
      );
    };
    return [
      ...sorted(lone(from, to).map((one) => this.#link(path, 'before', one, entity))),
      ...sorted(lone(to, from).map((one) => this.#link(path, 'after', one, entity))),
    ];
  }

  #link(path: string, side: (typeof SIDES)[number], member: Entity, owner: Entity, prefix = ''): FieldChange {
    const note = this.#noteOn(member, owner);
    return { path, [side]: prefix + member.object.name, ...(note && { note }) };
  }

  /** What has to be said beside a member's name, so that no other object could be meant. */
  #noteOn(member: Entity, owner: Entity): string | undefined {
    if (member.hint) return member.hint;
    if (this.#namesakes.has(member) || member.owner) return member.title;
    const place = this.#organizationOf(member);
    const home = this.#organizationOf(owner) ?? (owner.object.kind.endpoint === 'organizations' && owner.object.name);
    return place === undefined || place === home ? undefined : `in ${place}`;
  }
}

function sorted(changes: FieldChange[]): FieldChange[] {
  return changes.sort((a, b) => compareText(toJson(a), toJson(b)));
}
