// The questions as methods of a connection.
import { type QuestionOptions, unused, uses, whoCan } from '../estate/questions/index.ts';
import { refuseUnknown } from './refuse-unknown.ts';

/** A misspelt `organization` would make a question one about the whole server. */
function checked(options: QuestionOptions = {}): QuestionOptions {
  refuseUnknown(options, ['organization']);
  return options;
}

export const QUESTIONS: { uses: typeof uses; who_can: typeof whoCan; unused: typeof unused } = {
  /** What refers to an object, and what would be deleted with it. */
  uses: async (runner, type, name, options) => uses(runner, type, name, checked(options)),
  /** The users who have a role on an object, each with the paths that give it. */
  who_can: async (runner, role, type, name, options) => whoCan(runner, role, type, name, checked(options)),
  /** The objects that nothing refers to. */
  unused: async (runner, options) => unused(runner, checked(options)),
};
