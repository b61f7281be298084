import { type Item, KNOWN_LATER, type SideEffect, TaskError, type TowerModule } from '../../src/kit.ts';

export const PROJECTS = 'eda:projects';

/** Seconds. The server itself gives up on an import after five minutes. */
const PATIENCE = 600;

export const isImporting = ({ import_state }: Item): boolean =>
  import_state === 'pending' || import_state === 'running';

/** After an import that is only planned, nothing is known about a project's rulebooks. */
export function plannedImport(item: Item): SideEffect[] {
  return [{ endpoint: PROJECTS, item, fields: { import_state: KNOWN_LATER } }];
}

/** The server calls an import completed, with an error beside it, if it found no rulebook or not even the branch. */
export function warnOfEmptyImport(module: TowerModule, { name, import_state, import_error }: Item): void {
  if (import_state === 'completed' && import_error)
    module.warn(
      `The last import of the project "${name}" read no rulebook. Check its url and scm_branch. EDA says: ${import_error}`,
    );
}

/** Waits until the server has read the project's repository, and throws if it could not. */
export async function awaitImport(module: TowerModule, { id, name }: Item): Promise<void> {
  const look = async (): Promise<Item | undefined> => {
    const { body } = await module.get_endpoint(`${PROJECTS}/${id}`);
    return isImporting(body) ? undefined : body;
  };
  const what = `import of the project "${name}"`;
  const ended = await module.wait_until(`the ${what}`, look, { timeout: PATIENCE });
  if (!ended) throw new TaskError(`The ${what} has not ended after ${PATIENCE} s. Check EDA's workers.`);
  if (ended.import_state === 'failed') throw new TaskError(`The ${what} failed: ${ended.import_error}`);
  warnOfEmptyImport(module, ended);
}
