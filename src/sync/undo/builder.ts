import { isPending } from '../../base/items.ts';
import { append } from '../../base/lists.ts';
import { dig } from '../../base/paths.ts';
import { HIDDEN } from '../../base/secrets.ts';
import { type Fields, isEmpty, leavesOf, mapValues, own } from '../../base/values.ts';
import { type Catalog, type Kind, type List, titleOfTarget, variableOf } from '../../catalog/index.ts';
import type { Declaration, Declarations, TowerModule } from '../../core/index.ts';
import {
  type Change,
  type Copy,
  type Create,
  differencesOf,
  looksSecret,
  type Operation,
  type Update,
} from '../../diff/index.ts';
import { titleOfChange } from '../../diff/render.ts';
import { assignmentItems } from '../../estate/dump/assignments.ts';
import { listFor } from '../../estate/dump/index.ts';
import { inOrder } from '../../estate/dump/names.ts';
import { rolesOf } from '../../estate/dump/roles.ts';
import { holdsSecret, withoutKnownSecrets } from '../../estate/dump/secrets.ts';
import { changedSettings, settingTrail } from '../../estate/dump/settings.ts';
import { Estate, type EstateObject } from '../../estate/index.ts';
import { Reader, uncarriedOf, type View } from '../../read/index.ts';
import { idOf } from '../claims.ts';
import type { Plan } from '../plan/index.ts';
import { deletionOf, goesWithHolder, restorationOf, reversalOf, revocationOf } from './items.ts';
import { Touched } from './touched.ts';

/** What a change does that no item can take back: it starts something, or replaces a secret. */
function limitsOf(change: Change): string[] {
  if (change.action === 'run') return [`what this does: ${titleOfChange(change)}`];
  return change.fields.flatMap(({ path, before }) => {
    // A plain option that came from a reference is hidden in a plan too, but its old value is in the file.
    const plain = before === HIDDEN && !/[.[]/.test(path) && !looksSecret(path, path);
    const hidden = leavesOf(before).some((leaf) => String(leaf).includes(HIDDEN));
    return hidden && !plain ? [`the secret that ${path} of ${titleOfChange(change)} had`] : [];
  });
}

/** Collects the items that take a plan back, from the server as it is before the plan. */
export class UndoBuilder {
  readonly items = new Map<List | undefined, Fields[]>();
  /** What the items cannot restore, each as the end of that sentence. */
  readonly limits = new Set<string>();
  readonly #catalog: Catalog;
  readonly #modules: Declarations;
  readonly #estate: Estate;
  readonly #touched: Touched;
  readonly #operations: Operation[];
  /** By the type and id of their object. */
  readonly #updates = new Map<string, Update[]>();

  constructor(
    private readonly plan: Plan,
    private readonly server: TowerModule,
    view: View,
  ) {
    this.#catalog = view.catalog;
    this.#modules = server.get_modules();
    this.#estate = new Estate(new Reader(server, view.catalog));
    this.#touched = new Touched(this.#estate, view);
    this.#operations = [...plan.operations.values()].flat();
  }

  async build(): Promise<void> {
    for (const operation of this.#operations) await this.#reverse(operation);
    await this.#findHolders();
    for (const object of await inOrder(this.#estate, [...this.#touched.objects.values()])) await this.#restore(object);
    for (const { kind, row } of this.#touched.orphans)
      this.#add(this.#listOf(kind), [{ name: row.id, organization: null, state: 'absent' }]);
    await this.#restoreGrants();
    for (const kind of this.#catalog.settings) await this.#restoreSettings(kind);
    await this.#declareLabels();
    if (this.#touched.losesImported)
      this.limits.add('the hosts and groups that inventory sources made; sync those again');
    for (const limit of this.plan.outcomes.flatMap(({ changes }) => changes.flatMap(limitsOf))) this.limits.add(limit);
  }

  #listOf(kind: Kind): List | undefined {
    return this.#catalog.listOf(this.#catalog.moduleOf(kind) ?? '');
  }

  #add(list: List | undefined, items: readonly Fields[]): void {
    const all = this.items.get(list) ?? [];
    append(all, items);
    this.items.set(list, all);
  }

  /** Adds the item that does the opposite of a create or a grant. Any other operation marks its object as touched. */
  async #reverse(operation: Operation): Promise<void> {
    await this.#touched.add(operation);
    if (operation.action === 'update') this.#noteUpdate(operation);
    else if ('member' in operation && operation.member.key.resource)
      this.#add(this.#catalog.listOf('role'), await reversalOf(this.#estate, operation));
    else if (operation.action === 'create' || operation.action === 'copy') await this.#remove(operation);
  }

  #noteUpdate(update: Update): void {
    const kind = this.#catalog.kind(update.kind);
    const key = kind.singleton ?? idOf({ type: kind.type, id: update.id });
    this.#updates.set(key, [...(this.#updates.get(key) ?? []), update]);
    // The value that a secret replaces is most likely the old secret.
    const { secrets } = this.plan.planner;
    for (const { before, after, link } of differencesOf(kind, update))
      if (!link && leavesOf(after).some((leaf) => secrets.has(leaf))) secrets.addWhole(before);
  }

  async #remove(made: Create | Copy): Promise<void> {
    const kind = this.#catalog.kind(made.kind);
    const list = this.#listOf(kind);
    const declaration = this.#modules[list?.module ?? ''];
    if (!declaration || goesWithHolder(kind, made)) return;
    if (kind.assigns) this.#add(list, await revocationOf(this.#estate, made));
    else if (declaration.params.state?.choices?.includes('absent'))
      this.#add(list, [await deletionOf(this.#estate, declaration, made)]);
    else {
      const unless = kind.droppedWhenUnused ? ', if nothing comes to carry it' : '';
      this.limits.add(`the absence of the new ${titleOfTarget(this.#catalog, made)}${unless}`);
    }
  }

  /** A workflow whose nodes or approvals change is put back as a whole, and so is a group that loses a member. */
  async #findHolders(): Promise<void> {
    const hasNoList = (one: Operation): boolean => 'kind' in one && !this.#listOf(this.#catalog.kind(one.kind));
    for (const [entry, { id }] of this.plan.subjects)
      if (this.plan.operations.get(entry)?.some(hasNoList))
        await this.#touched.change({ kind: entry.module.resource?.endpoint ?? '', id });
    await this.#touched.addContainers();
  }

  async #restore(object: EstateObject): Promise<void> {
    const { kind, row, name } = object;
    const list = listFor(this.#estate, this.#modules, object);
    const declaration = this.#modules[list?.module ?? ''];
    if (!declaration) return;
    const updates = this.#updates.get(idOf(row)) ?? [];
    const restoring = await restorationOf(this.#estate, declaration, object, updates, (hidden) =>
      this.#loses(object, hidden),
    );
    const item = withoutKnownSecrets(restoring, declaration, this.plan.planner.secrets, [kind.type, name]);
    this.#add(list, [item]);
    await this.#noteUncarried(object);
    if (!this.#touched.gone.has(idOf(row))) return;
    this.limits.add('the ids, job history, facts and tokens of deleted objects');
    if (holdsSecret(item)) this.limits.add(`the secrets of ${kind.type} "${name}", unless their variables are set`);
    if (kind.generated?.has(row)) this.limits.add(`the ${kind.generated.what} of ${kind.type} "${name}"`);
  }

  /** What only this server has and no item can set, such as a conditional edge, is lost with its object or node. */
  async #noteUncarried(object: EstateObject): Promise<void> {
    const inline = this.#catalog.heldBy(object.kind).filter((kind) => kind.inline);
    const parts = [object, ...(await Promise.all(inline.map((kind) => this.#estate.heldBy(object, kind)))).flat()];
    // An edge also goes with the node that it leads to, so every node counts once one of them is deleted.
    if (!parts.some(({ row }) => this.#touched.gone.has(idOf(row)))) return;
    for (const { kind, row, name } of parts)
      for (const field of await uncarriedOf(this.#estate.reader, kind, row))
        this.limits.add(`${field} of ${kind.type} "${name}", which towerkit cannot set`);
  }

  /** True if the plan takes an object that the login cannot see away from another. This login could not put it back. */
  #loses({ kind, row, name }: EstateObject, hidden: EstateObject): boolean {
    const isHidden = (target: unknown): boolean =>
      dig(target, 'id') === hidden.row.id && dig(target, 'kind') === hidden.kind.endpoint;
    const drops = (one: Operation): boolean =>
      one.action === 'detach'
        ? isHidden(one.member)
        : one.action === 'update' && Object.values(one.before).some(isHidden);
    const lost = this.#touched.gone.has(idOf(row)) || this.#operations.some(drops);
    if (lost)
      this.limits.add(
        `the ${hidden.kind.type} "${hidden.name}" of ${kind.type} "${name}", which this login cannot see`,
      );
    return lost;
  }

  /** Grants again the roles and assignments that are revoked, or that end because an object or grantee is deleted. */
  async #restoreGrants(): Promise<void> {
    const { gone, grants, revoked } = this.#touched;
    const isGone = ({ row }: EstateObject): boolean => gone.has(idOf(row));
    // A credential that is made anew brings its owner's role along. One that stays has to get it back.
    const endsWithDeletion = (grantee: EstateObject, resource: EstateObject, owns: boolean): boolean =>
      isGone(resource) ? !owns : isGone(grantee);
    if (gone.size) this.#add(this.#catalog.listOf('role'), await rolesOf(this.#estate, endsWithDeletion));
    if (!grants.size && !revoked.size) return;
    const assignments = await assignmentItems(this.#estate, (_, { path, expressed, grantee }) => {
      const ends = revoked.has(path) || (!expressed && grants.has(path));
      const unseen = ends && Boolean(grantee.row.hidden);
      if (unseen)
        this.limits.add(`the roles of the ${grantee.kind.type} "${grantee.name}", whom this login cannot see`);
      return ends && !unseen;
    });
    for (const list of this.#catalog.lists) this.#add(list, assignments[variableOf(list)] ?? []);
  }

  /** A setting that is not at its default is written as a dump has it, which hides its secrets. */
  async #restoreSettings(kind: Kind): Promise<void> {
    const updates = this.#updates.get(kind.singleton ?? '') ?? [];
    const before: Fields = Object.fromEntries(updates.flatMap((update) => Object.entries(update.before)));
    if (isEmpty(before)) return;
    const dumped = await changedSettings(this.#estate.reader, this.server, kind);
    const settings = mapValues(before, (value, name) => own(dumped, name) ?? value);
    const list = this.#listOf(kind);
    const declaration = this.#modules[list?.module ?? ''] as Declaration;
    this.#add(list, [withoutKnownSecrets({ settings }, declaration, this.plan.planner.secrets, settingTrail(kind))]);
  }

  /** The server drops a label that nothing carries, so each one that an item or an operation names is declared too. */
  async #declareLabels(): Promise<void> {
    const { objects } = this.#touched;
    const members = this.#operations.flatMap((one) =>
      'member' in one && !isPending(one.member.id) ? [one.member.key.name] : [],
    );
    const named = new Set([...leavesOf([...this.items.values()]), ...members]);
    for (const kind of this.#catalog.kinds.filter(({ droppedWhenUnused }) => droppedWhenUnused && objects.size))
      for (const object of await this.#estate.objects(kind))
        if (named.has(object.name) && !objects.has(idOf(object.row))) await this.#restore(object);
  }
}
