export { approvalOf, foreseenIn } from './approval.ts';
export { changeOf, fieldChangesOf } from './change.ts';
export { bodyOf, type CompareRules, compareFields } from './compare.ts';
export { type Difference, differencesIn, differencesOf, formatKeys, same } from './differences.ts';
export {
  asMap,
  asMaps,
  formOf,
  mayLink,
  parseVariables,
  QUESTION_KEYS,
  unordered,
  viewOf,
  withoutEmpty,
} from './forms.ts';
export { type AssociationMode, memberSteps } from './members.ts';
export type {
  Association,
  Change,
  Copy,
  Create,
  Delete,
  FieldChange,
  Impact,
  Operation,
  Request,
  Update,
  Values,
} from './operation.ts';
export { type Need, type Step, stepsOf } from './order.ts';
export { type Concealed, looksSecret, MASK } from './secrets.ts';
export type { KeptSecret } from './stored-secrets.ts';
