import { InputError, Refusal } from '../base/errors.ts';
import { type Item, KNOWN_LATER } from '../base/items.ts';
import { type Fields, isEmpty, leavesOf, own } from '../base/values.ts';
import { holderOf, identityOf } from '../catalog/index.ts';
import { bodyOf, type Operation, type Request, type Update } from '../diff/index.ts';
import type { Reply } from '../http/index.ts';
import { label, type Overlay, type View } from '../read/index.ts';
import { expectedRow, withSurvey } from './expected-row.ts';
import type { Outcome, SideEffect, Subject } from './subject.ts';

/** Check mode: notes what each operation would do, so that the run's later lookups see it, and sends nothing. */
export class Simulator {
  constructor(
    private readonly view: View,
    private readonly planned: Overlay,
  ) {}

  async perform(operation: Exclude<Operation, Request>, subject: Subject): Promise<Outcome> {
    const { planned } = this;
    const { kind: endpoint } = operation;
    let { item } = subject;
    switch (operation.action) {
      case 'create':
        await this.#refuse(endpoint, 'fields', item, bodyOf(this.view.catalog.kind(endpoint), operation));
        item = this.#add(endpoint, item);
        break;
      case 'copy':
        item = await this.#copy(endpoint, item, String(operation.key.name));
        break;
      case 'update':
        item = await this.#update(operation, item);
        break;
      case 'delete':
        planned.delete(endpoint, item.id);
        for (const { kind, id } of operation.impact?.along ?? []) planned.delete(kind, id as number);
        return { item, response: undefined };
      default: {
        const member = subject.members?.get(`${operation.member.kind}/${operation.member.id}`) as Item;
        if (operation.action === 'attach') await this.#refuse(endpoint, operation.relation, item, member);
        planned.members.put(endpoint, item.id, operation.relation, member, operation.action === 'attach');
        return { item, response: undefined };
      }
    }
    this.#note(subject.effects?.(item) ?? []);
    return { item, response: undefined };
  }

  async request(_: Request, expected: Fields | undefined, effects: readonly SideEffect[]): Promise<Reply> {
    this.#note(effects);
    return { status: 202, body: { ...expected, id: this.planned.pendingId() } };
  }

  #note(effects: readonly SideEffect[]): void {
    const { planned } = this;
    for (const effect of effects) {
      if ('member' in effect)
        planned.members.put(effect.endpoint, effect.item.id, effect.relation, effect.member, effect.attached);
      else if (effect.item) planned.put(effect.endpoint, { ...effect.item, ...effect.fields }, effect.item);
      else this.#add(effect.endpoint, effect.fields);
    }
  }

  /** Notes a new object. Like a real one it has roles of its own, which later tasks may grant. */
  #add(endpoint: string, fields: Fields): Item {
    const { type, roles } = this.view.catalog.kind(endpoint);
    const item: Item = { type, ...fields, id: this.planned.pendingId() };
    const object_roles = roles?.map((role) => [`${role}_role`, { id: this.planned.pendingRoleId() }]);
    if (object_roles)
      item.summary_fields = { ...(fields.summary_fields as Fields), object_roles: Object.fromEntries(object_roles) };
    this.planned.put(endpoint, item);
    return item;
  }

  async #update(operation: Update, item: Item): Promise<Item> {
    const { catalog } = this.view;
    const { kind: endpoint, after } = operation;
    const { singleton } = catalog.kind(endpoint);
    const row =
      'survey_spec' in after
        ? { ...withSurvey(item, after.survey_spec), ...after }
        : expectedRow(catalog, endpoint, item, operation);
    await this.#refuseTakenName(operation, row);
    const request = 'survey_spec' in after ? 'survey_spec' : 'fields';
    await this.#refuse(endpoint, request, row, bodyOf(catalog.kind(endpoint), operation));
    if (singleton) this.planned.singletons.set(singleton, { ...this.planned.singletons.get(singleton), ...after });
    else this.planned.put(endpoint, row, item);
    return row;
  }

  /** Fails if the kind knows that the server refuses this request. A value that is not known yet might be right. */
  async #refuse(endpoint: string, request: string, row: Item, sent: Fields): Promise<void> {
    const refuses = own(this.view.catalog.kind(endpoint).refuses ?? {}, request);
    if (!refuses || leavesOf(sent).some((leaf) => typeof leaf === 'string' && leaf.includes(KNOWN_LATER))) return;
    const problems = await refuses(row, sent, this.view);
    if (problems.length) throw new Refusal(problems);
  }

  /** The server refuses a rename to a name that is in use, so a check run has to as well. */
  async #refuseTakenName({ kind: endpoint, after }: Update, row: Item): Promise<void> {
    const { catalog } = this.view;
    const kind = catalog.kind(endpoint);
    if (!(kind.nameField in after) || !catalog.has(endpoint)) return;
    // Objects that have no parent, such as personal credentials, may share a name.
    if (Object.keys(kind.parents).some((field) => isEmpty(row[field]))) return;
    const namesakes = await this.view.find(endpoint, identityOf(kind, row));
    const message = `the ${label(catalog, endpoint, row)} exists already.`;
    if (namesakes.some(({ id }) => id !== row.id)) throw new InputError([{ path: [`new_${kind.nameField}`], message }]);
  }

  /** Notes a copy, and copies of all that the server would copy with it. */
  async #copy(endpoint: string, source: Item, name: string): Promise<Item> {
    const { planned, view } = this;
    const copies = new Map<string, Item>();
    const copy = (of: string, original: Item, changes: Fields, summaries: Fields): Item => {
      const summary_fields = { ...(original.summary_fields as Fields), ...summaries };
      const item = this.#add(of, { ...original, ...changes, summary_fields });
      copies.set(`${original.type}/${original.id}`, item);
      planned.origins.set(item.id, { original, copies, edits: planned.members.copyOf(of, original.id) });
      return item;
    };
    // A sync that is running belongs to the original.
    const made = copy(endpoint, source, { name }, { current_update: undefined });
    for (const kind of view.catalog.heldBy(view.catalog.kind(endpoint)).filter((held) => held.copiedWithHolder)) {
      const field = holderOf(kind)?.field ?? '';
      for (const part of await view.find(kind.endpoint, { [field]: source.id })) {
        const summaries: Fields = { [field]: { id: made.id, name } };
        // A node's approval belongs to the node, so the server copies that too, and renames it.
        const target = (part.summary_fields as Fields | undefined)?.unified_job_template as Item | undefined;
        if (target?.unified_job_type === 'workflow_approval')
          summaries.unified_job_template = { ...target, id: planned.pendingId(), name: `${target.name} copy` };
        copy(kind.endpoint, part, { [field]: made.id }, summaries);
      }
    }
    return made;
  }
}
