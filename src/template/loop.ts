import { fail } from './errors.ts';
import { equals } from './python/compare.ts';
import { type Call, Helper, Undefined } from './python/values.ts';

const NO_ITEM = new Undefined(() => 'the loop has no previous or next item here.');

/** Makes the variable `loop` for each turn of a loop. `again` is what calling it does, in a recursive one. */
export function loopHelper(
  items: readonly unknown[],
  depth: number,
  again: Call | undefined,
): (index: number) => Helper {
  const { length } = items;
  let last: unknown[] | undefined;
  const changed = new Helper('function', {}, (values) => {
    const same = last !== undefined && equals(last, values);
    last = values;
    return !same;
  });
  return (index) => {
    const cycle: Call = (values) =>
      values.length ? values[index % values.length] : fail('loop.cycle() needs values.');
    const attributes = {
      index: index + 1,
      index0: index,
      revindex: length - index,
      revindex0: length - index - 1,
      first: index === 0,
      last: index === length - 1,
      length,
      depth: depth + 1,
      depth0: depth,
      previtem: index > 0 ? items[index - 1] : NO_ITEM,
      nextitem: index + 1 < length ? items[index + 1] : NO_ITEM,
      cycle: new Helper('function', {}, cycle),
      changed,
    };
    return new Helper('LoopContext', attributes, again);
  };
}
