import { InputError } from '../../base/errors.ts';
import { filterValues } from '../../base/values.ts';
import { type Catalog, titleOfTarget, variableOf } from '../../catalog/index.ts';
import { reporting, TowerModule } from '../../core/index.ts';
import type { Operation } from '../../diff/index.ts';
import { withVariables } from '../../estate/dump/secrets.ts';
import type { Config } from '../config.ts';
import type { Plan } from '../plan/index.ts';
import { UndoBuilder } from './builder.ts';
import { installationOf, writeUndoFile } from './file.ts';

/** An undo file finds a renamed object by its old name or its new one, so a name must not pass from one to another. */
function refuseHandedOnNames(catalog: Catalog, operations: readonly Operation[]): void {
  const renames = operations.flatMap((one) => {
    const field = one.action === 'update' ? catalog.kind(one.kind).nameField : '';
    return one.action === 'update' && field in one.after
      ? [{ one, from: one.before[field], to: one.after[field] }]
      : [];
  });
  const taker = renames.find(({ one, to }) =>
    renames.some((other) => other.one.kind === one.kind && other.from === to),
  );
  if (!taker) return;
  const message = `cannot take back a plan in which the ${titleOfTarget(catalog, taker.one)} gets the name that another gives up. Apply one rename at a time.`;
  throw new InputError([{ path: ['--undo-file'], message }]);
}

/** Writes the variable file that takes back what a plan does, from the server as it is now. */
export async function writeUndo(file: string, { connection }: Config, plan: Plan): Promise<void> {
  const { catalog } = plan.planner;
  refuseHandedOnNames(catalog, [...plan.operations.values()].flat());
  const task = await plan.planner.fork({ batch: true, maxAge: Infinity }, connection).open({});
  const undo = new UndoBuilder(plan, new TowerModule(task), task.view);
  const [install_uuid] = await reporting(task, () => Promise.all([installationOf(task.view), undo.build()]));
  const lists = Object.fromEntries(catalog.lists.map((list) => [variableOf(list), undo.items.get(list) ?? []]));
  const variables = withVariables(filterValues(lists, (some) => some.length > 0));
  const header = { server: plan.server, install_uuid, all_fields: true, cannot_restore: [...undo.limits] };
  const kept = writeUndoFile(file, header, variables);
  if (kept)
    plan.warnings.push(
      `${file} takes back only this apply. The earlier one is kept as ${kept}; to go further back, apply that next.`,
    );
}
