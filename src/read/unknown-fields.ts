import type { Item } from '../base/items.ts';
import { CONTROLLER, isStandard, type Kind } from '../catalog/index.ts';

/** The fields of a row that AWX 24.6.1 does not have. */
export function unknownFields(kind: Kind, row: Item): string[] {
  if (kind.service !== CONTROLLER || !row.related) return [];
  const { nameField, fields, references, relations } = kind;
  return Object.keys(row).filter(
    (name) =>
      !(isStandard(name) || name === nameField || name in references || name in relations || fields.includes(name)),
  );
}
