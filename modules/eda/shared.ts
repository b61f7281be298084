import { type Fields, type Item, p, type TowerModule } from '../../src/kit.ts';

export const organization = p.ref('organizations', {
  aliases: ['organization_name'],
  help: 'Organization that owns it. Its name must still be unique in all of EDA.',
});

/** An object whose organization has no id at the controller cannot be shown to be in a declared one. */
export const prune = (row: Item): true | string =>
  Boolean(row.organization) || 'Its organization is known to EDA alone, or this login cannot see it.';

/** Those of these fields that a row lacks, because its server is older than they are. */
export const lacking = (row: Item, fields: readonly string[]): string[] => fields.filter((field) => !(field in row));

/**
 * An older server ignores the `newer` fields, so each would be a change on every run. This takes those that `existing`
 * lacks out of `fields`, with a warning. It gives a hook that warns in the same way about a new object.
 */
export function leaveOutLacking(
  module: TowerModule,
  existing: Item | null,
  fields: Fields,
  newer: readonly string[],
): (module: TowerModule, created: Item) => void {
  const leaveOut = (_: TowerModule, row: Item | null): void => {
    // A row that is only planned has no time, and says nothing about the server.
    for (const field of row?.created_at ? lacking(row, newer) : []) {
      if (fields[field]) module.warn_unchecked('field', `This EDA server has no ${field}, so that is not applied.`);
      fields[field] = undefined;
    }
  };
  leaveOut(module, existing);
  return leaveOut;
}
