import { type Item, isPending } from '../../base/items.ts';
import { dig } from '../../base/paths.ts';
import { mapPlaces, placeOf } from '../../base/secret-rule.ts';
import { HIDDEN, type Secrets } from '../../base/secrets.ts';
import { type Fields, filterValues, isEmpty, leavesOf, mapValues, own } from '../../base/values.ts';
import { type Kind, type List, titleOfTarget, variableOf } from '../../catalog/index.ts';
import { type Declaration, reporting, TowerModule } from '../../core/index.ts';
import type { Operation, Update } from '../../diff/index.ts';
import { titleOfChange } from '../../diff/render.ts';
import { assignmentItems, type Candidate } from '../../estate/dump/assignments.ts';
import { listFor } from '../../estate/dump/index.ts';
import { inOrder } from '../../estate/dump/names.ts';
import { rolesOf } from '../../estate/dump/roles.ts';
import { holdsSecret, Secret, withVariables } from '../../estate/dump/secrets.ts';
import { settingsOf } from '../../estate/dump/settings.ts';
import { Estate } from '../../estate/index.ts';
import { Reader } from '../../read/index.ts';
import { idOf } from '../claims.ts';
import type { Config } from '../config.ts';
import type { Plan } from '../plan/index.ts';
import { writeUndoFile } from './file.ts';
import { deletionOf, goesWithHolder, restorationOf, reversalOf, revocationOf } from './items.ts';
import { isAssignment, Touched } from './touched.ts';

/** The lists of an undo file, and what it cannot put back. */
class Undo {
  readonly items = new Map<List | undefined, Fields[]>();
  readonly limits = new Set<string>();

  add(list: List | undefined, items: readonly Fields[]): void {
    for (const item of items) if (!this.items.get(list)?.push(item)) this.items.set(list, [item]);
  }
}

/** The settings that updates change, as they are now. A masked secret cannot be read, and so is left out. */
async function settingsBefore(estate: Estate, server: TowerModule, updates: readonly Update[]): Promise<Fields[]> {
  const before: Fields = Object.assign({}, ...updates.map((update) => update.before));
  if (isEmpty(before)) return [];
  const dumped = (dig(await settingsOf(estate.reader, server), 0, 'settings') ?? {}) as Fields;
  const settings = mapValues(before, (value, name) => own(dumped, name) ?? value);
  return [{ settings, ...(holdsSecret(settings) && { update_secrets: false }) }];
}

/** Hides the values that the run knows to be secrets, such as those from a vault, although no key says so. */
function withoutKnown(item: Fields, { params }: Declaration, secrets: Secrets, trail: readonly string[]): Fields {
  const hidden = mapValues(item, (value, name) =>
    params.update_secrets && params[name]?.kind === 'map'
      ? mapPlaces(value, placeOf(), (leaf, { names }) => (secrets.has(leaf) ? new Secret([...trail, ...names]) : leaf))
      : value,
  );
  return { ...hidden, ...(holdsSecret(hidden) && { update_secrets: false }) };
}

/** What a plan does that no item can take back, beside deleting. */
function limitsOf({ outcomes }: Plan): string[] {
  return outcomes.flatMap(({ changes }) =>
    changes.flatMap((change) => {
      if (change.action === 'run') return [`what this does: ${titleOfChange(change)}`];
      const replaced = change.fields.filter(({ before }) =>
        leavesOf(before).some((leaf) => String(leaf).includes(HIDDEN)),
      );
      return replaced.map(({ path }) => `the secret that ${path} of ${titleOfChange(change)} had`);
    }),
  );
}

async function undoOf(plan: Plan, estate: Estate, server: TowerModule, touched: Touched): Promise<Undo> {
  const { catalog, secrets } = plan.planner;
  const modules = server.get_modules();
  const undo = new Undo();
  const operations: Operation[] = [...plan.operations.values()].flat();
  const updates = new Map<string, Update[]>();
  const listOfKind = (kind: Kind): List | undefined => catalog.listOf(catalog.moduleOf(kind) ?? '');
  for (const operation of operations) {
    await touched.add(operation);
    if (operation.action === 'request') continue;
    const kind = catalog.kind(operation.kind);
    if (operation.action === 'update') {
      const key = kind.singleton ?? idOf({ type: kind.type, id: operation.id });
      updates.set(key, [...(updates.get(key) ?? []), operation]);
    } else if ('member' in operation && operation.member.key.resource)
      undo.add(catalog.listOf('role'), await reversalOf(estate, operation));
    else if (operation.action === 'create' && isAssignment(operation))
      undo.add(listOfKind(kind), await revocationOf(estate, operation));
    else if ((operation.action === 'create' || operation.action === 'copy') && !goesWithHolder(kind, operation)) {
      const declaration = modules[listOfKind(kind)?.module ?? ''];
      if (declaration?.params.state?.choices?.includes('absent'))
        undo.add(listOfKind(kind), [await deletionOf(estate, declaration, operation)]);
      else if (declaration) {
        const unless = kind.droppedWhenUnused ? ', if nothing comes to carry it' : '';
        undo.limits.add(`the absence of the new ${titleOfTarget(catalog, operation)}${unless}`);
      }
    }
  }
  // A workflow whose nodes or approvals change is put back as a whole.
  for (const [entry, self] of plan.subjects) {
    const inner = plan.operations.get(entry)?.some((one) => 'kind' in one && !listOfKind(catalog.kind(one.kind)));
    if (inner && !isPending(self.id))
      await touched.change({ kind: entry.module.resource?.endpoint ?? '', id: self.id });
  }
  await touched.addContainers();

  for (const object of await inOrder(estate, [...touched.objects.values()])) {
    const list = listFor(estate, modules, object);
    const declaration = modules[list?.module ?? ''];
    if (!declaration) continue;
    const item = await restorationOf(estate, declaration, object, updates.get(idOf(object.row)) ?? []);
    const hidden = withoutKnown(item, declaration, secrets, [object.kind.type, object.name]);
    undo.add(list, [hidden]);
    if (!touched.gone.has(idOf(object.row))) continue;
    const title = `${object.kind.type} "${object.name}"`;
    undo.limits.add('the ids, job history, facts and tokens of deleted objects');
    if (holdsSecret(hidden)) undo.limits.add(`the secrets of ${title}, unless their variables are set`);
    if (object.kind.generated?.has(object.row)) undo.limits.add(`the ${object.kind.generated.what} of ${title}`);
  }
  for (const { kind, row } of touched.orphans)
    undo.add(listOfKind(kind), [{ name: row.id, organization: null, state: 'absent' }]);
  if (touched.losesImported) undo.limits.add('the hosts and groups that inventory sources made; sync those again');

  const isGone = ({ row }: { row: Item }): boolean => touched.gone.has(idOf(row));
  const ends = (grantee: { row: Item }, resource: { row: Item }, owns: boolean): boolean =>
    isGone(resource) ? !owns : isGone(grantee);
  if (touched.gone.size) undo.add(catalog.listOf('role'), await rolesOf(estate, ends));
  const isLost = (_: Item, { path, expressed }: Candidate): boolean =>
    touched.revoked.has(path) || (!expressed && touched.grants.has(path));
  const assignments = touched.grants.size + touched.revoked.size ? await assignmentItems(estate, isLost) : {};
  for (const list of catalog.lists) undo.add(list, assignments[variableOf(list)] ?? []);
  const singleton = catalog.kind('settings').singleton ?? '';
  undo.add(catalog.listOf('settings'), await settingsBefore(estate, server, updates.get(singleton) ?? []));

  // The server drops a label that nothing carries, so each one that is in play is declared too.
  const members = operations.flatMap((one) =>
    'member' in one && !isPending(one.member.id) ? [one.member.key.name] : [],
  );
  const inPlay = new Set([...leavesOf([...undo.items.values()]), ...members]);
  for (const kind of catalog.kinds.filter(({ droppedWhenUnused }) => droppedWhenUnused))
    for (const object of touched.objects.size ? await estate.objects(kind) : []) {
      const declaration = modules[listOfKind(kind)?.module ?? ''];
      if (declaration && inPlay.has(object.name) && !touched.objects.has(idOf(object.row)))
        undo.add(listOfKind(kind), [await restorationOf(estate, declaration, object, [])]);
    }
  for (const limit of limitsOf(plan)) undo.limits.add(limit);
  return undo;
}

/** Writes the variable file that takes back what a plan does, from the server as it is now. */
export async function writeUndo(file: string, { connection }: Config, plan: Plan): Promise<void> {
  const { catalog } = plan.planner;
  const task = await plan.planner.fork({ batch: true, maxAge: Infinity }, connection).open({});
  const server = new TowerModule(task);
  const estate = new Estate(new Reader(server, catalog));
  const { items, limits } = await reporting(task, () => undoOf(plan, estate, server, new Touched(estate, task.view)));
  const lists = Object.fromEntries(catalog.lists.map((list) => [variableOf(list), items.get(list) ?? []]));
  const variables = withVariables(filterValues(lists, (some) => some.length > 0));
  writeUndoFile(file, plan.server, [...limits], variables);
}
