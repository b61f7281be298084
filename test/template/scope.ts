import { Variables } from '../../src/template/index.ts';

/** Variables that the user wrote, with a lookup `echo` that gives back its terms. */
export function scope(source = {}, data = {}) {
  return new Variables({ lookup: async (_, terms) => terms }).withSource(source).withData(data);
}
