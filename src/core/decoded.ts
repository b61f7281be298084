import type { Fields } from '../base/values.ts';
import { type Checked, checkOptions } from '../params/index.ts';
import type { Declaration } from './declaration.ts';

const decoded = new WeakMap<Fields, Checked & { module: Declaration }>();

/**
 * An entry's options, decoded once for all the steps of a plan that look at them. So neither they nor the result may be
 * edited: to change an entry's options, give it new `args`.
 */
export function decodedOf({ module, args }: { module: Declaration; args: Fields }): Checked {
  let known = decoded.get(args);
  if (known?.module !== module) {
    known = Object.assign(checkOptions(module.params, args, module.rules), { module });
    decoded.set(args, known);
  }
  return known;
}
