import { dig, type Fields, type Item, type SideEffect, TaskError, type TowerModule } from '../../src/kit.ts';

export const ACTIVATIONS = 'eda:rulebook_activations';

/** Refuses an edit before the activation is stopped for it. Only the server's own rows have a `status`. */
async function checkEditable(module: TowerModule, { id, name, status }: Item, paths: readonly string[]): Promise<void> {
  if (!status || dig(await module.options_endpoint(`${ACTIVATIONS}/${id}`), 'body', 'actions', 'PATCH')) return;
  throw new TaskError(
    `The activation "${name}" differs in ${paths.join(', ')}, but this server cannot edit activations, or this login may not. ` +
      'Delete it with state: absent, and then create it anew.',
  );
}

/**
 * Gives an activation these fields, and leaves it enabled or not. The server edits only one that has stopped, so a
 * running one is disabled first. `paths` names what differs.
 */
export async function edit(
  module: TowerModule,
  existing: Item,
  { is_enabled, ...fields }: Fields,
  paths: readonly string[],
  effects: (item: Item) => SideEffect[],
): Promise<void> {
  let item = existing;
  const write = async (values: Fields, more = {}): Promise<void> => {
    ({ item } = await module.update_if_needed(ACTIVATIONS, item, values, { ...more, handle_response: false }));
  };
  if (paths.length) {
    await checkEditable(module, existing, paths);
    await write({ is_enabled: false });
    // An edit that is refused must not leave the activation stopped.
    await write(fields, { effects, on_update: () => module.invalidate() }).catch(async (error: unknown) => {
      if (existing.is_enabled && is_enabled)
        await write({ is_enabled }).catch(() => module.warn(`The activation "${existing.name}" is left disabled.`));
      throw error;
    });
  }
  await write({ is_enabled });
}

/** The credentials are written as one field, so a check run has to be told how that changes the list of them. */
export function credentialEffects(before: readonly Item[], after: readonly Item[]): (item: Item) => SideEffect[] {
  const change = (item: Item, member: Item, attached: boolean): SideEffect => ({
    endpoint: ACTIVATIONS,
    item,
    relation: 'eda_credentials',
    member,
    attached,
  });
  return (item) => [...before.map((one) => change(item, one, false)), ...after.map((one) => change(item, one, true))];
}
