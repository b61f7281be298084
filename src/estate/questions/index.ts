export type { Answer, NamedObject, QuestionOptions } from './question.ts';
export type { Name } from './subject.ts';
export { type Unused, unused } from './unused.ts';
export { type Uses, uses } from './uses.ts';
export { type WhoCan, whoCan } from './who-can.ts';
