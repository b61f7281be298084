export { Catalog, type Contribution } from './catalog.ts';
export { holderNameOf, type KnownRows, sameTarget, type Target, targetOf } from './keys.ts';
export {
  defineKind,
  endpointsOf,
  type Form,
  holderOf,
  identityFields,
  identityOf,
  isBuiltIn,
  type Kind,
  type KindDeclaration,
  type Match,
  mayPrune,
  type ReadList,
  roleOptionOf,
  type Traits,
  UNIFIED,
} from './kind.ts';
export { type List, type ListDeclaration, spellings, variableOf, variablesOf } from './list.ts';
