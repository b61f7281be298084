import { type Item, isPending } from '../../base/items.ts';
import { identityOf } from '../../catalog/index.ts';
import { fieldOf, kindOf } from '../../core/index.ts';
import type { Estate } from '../../estate/index.ts';
import { isDefault, type Param } from '../../params/index.ts';
import type { ConfigEntry } from '../entry.ts';

/** Those of an entry's empty options, which count as omitted, for which its object has a value. */
export async function ignoredEmpties(estate: Estate, entry: ConfigEntry, self: Item): Promise<string[]> {
  const { module, empties = [] } = entry;
  const kind = kindOf(module);
  if (!kind || !empties.length || isPending(self.id) || entry.args.state === 'absent') return [];
  // A task reads only as much of a host as its options need.
  const partial = kind.importable && empties.some((option) => !(fieldOf(module.params, option) in self));
  const [row = self] = partial ? await estate.reader.where(kind.endpoint, identityOf(kind, self)) : [];
  const object = estate.object(row);
  const filled = empties.map(async (option) => {
    const inline = estate.catalog.heldBy(kind).find((held) => held.inline === option);
    const param = module.params[option] as Param;
    const field = fieldOf(module.params, option);
    if (kind.serverFields?.(row).includes(field)) return false;
    return !isDefault(await (inline ? estate.heldBy(object, inline) : object.option(field, param)), param);
  });
  const verdicts = await Promise.all(filled);
  return empties.filter((_, index) => verdicts[index]);
}
