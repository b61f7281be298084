export {
  type AssignmentKind,
  assignmentKinds,
  assignmentsAt,
  DEFINITIONS,
  definitionKinds,
  GRANTEES,
  type Grantee,
  grantsRoles,
  isAssignable,
  kindAssigned,
  modelOf,
  roleMirrored,
  setsAuditorFlag,
  withoutService,
} from './assignments.ts';
export { Catalog, type Contribution } from './catalog.ts';
export { type DescribedField, isPlainField, isStandard } from './extensions.ts';
export { keyProblems } from './key-problems.ts';
export { type KnownRows, sameTarget, type Target, targetOf } from './keys.ts';
export {
  CONTROLLER,
  defineKind,
  endpointsOf,
  type Form,
  fateOf,
  holderOf,
  identityFields,
  identityOf,
  isBuiltIn,
  type Kind,
  type KindDeclaration,
  type Match,
  mayPrune,
  type OtherUses,
  type ReadList,
  type Refuses,
  type Right,
  type Rows,
  roleOptionOf,
  type Traits,
  UNIFIED,
} from './kind.ts';
export { type List, type ListDeclaration, spellings, variableOf, variablesOf } from './list.ts';
export { holderNameOf, organizationNameOf, titleOfAssignment, titleOfTarget } from './titles.ts';
