import { type Fields, type Item, mapLeaves, type Problem, type Refuses, type Rows } from '../../src/kit.ts';

/** The problem, if `found` is truthy, as a list that can be joined with others. */
export function fault(found: unknown, path: string | readonly (string | number)[], message: string): Problem[] {
  return found ? [{ path: [path].flat(), message }] : [];
}

/** A value as it arrives in JSON, where a date is text and every number is a plain one. */
export function asSent(value: unknown): unknown {
  return mapLeaves(value, (leaf) => (leaf as { toJSON?(): unknown } | null)?.toJSON?.() ?? leaf);
}

/** The object that a field refers to. It is undefined if there is none, or if the login does not see it. */
export async function linked(rows: Rows, endpoint: string, id: unknown): Promise<Item | undefined> {
  return typeof id === 'number' ? (await rows.find(endpoint, { id }))[0] : undefined;
}

/** What a credential is for, such as `ssh`, `scm` or `cloud`. */
export async function kindOfCredential(rows: Rows, credential: Fields | undefined): Promise<string | undefined> {
  return (await linked(rows, 'credential_types', credential?.credential_type))?.kind as string | undefined;
}

/** A smart or constructed inventory takes its contents from other inventories, so nothing can be put in it. */
export const refusedInventory: Refuses = async (_, sent, rows) => {
  const { kind } = (await linked(rows, 'inventories', sent.inventory)) ?? ({} as Fields);
  const derived = kind === 'smart' || kind === 'constructed';
  return fault(
    derived,
    'inventory',
    `is a ${kind} inventory, which takes its contents from others. Use an ordinary inventory.`,
  );
};
