export {
  type Assignment,
  assignmentsOf,
  copiedDefinitions,
  definitionsOf,
  hasOlderRole,
  isCovered,
} from './assignments.ts';
export { isCreatorsRole } from './creators-role.ts';
export { Estate } from './estate.ts';
export type { EstateObject } from './object.ts';
export { PlannedReader } from './planned-reader.ts';
