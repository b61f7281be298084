import type { Anywhere, Scalar } from './mistakes.ts';

type QuestionType = 'text' | 'textarea' | 'password' | 'integer' | 'float' | 'multiplechoice' | 'multiselect';

/** A new question needs the first four keys. One that lacks any is an edit of the stored question of its `variable`. */
interface Question {
  variable?: string | Anywhere;
  question_name?: string | Anywhere;
  type?: QuestionType | Anywhere;
  required?: boolean | Anywhere;
  question_description?: unknown;
  default?: unknown;
  choices?: readonly (Scalar | Anywhere)[] | string | Anywhere;
  min?: number | Anywhere;
  max?: number | Anywhere;
}

/** The `survey_spec` of a job template or workflow. `{}` removes the survey. */
export interface Survey {
  name?: string | Anywhere;
  description?: string | Anywhere;
  spec?: readonly (Question | Anywhere)[] | Anywhere;
  /** Refuses a bare list of questions, which would otherwise count as a survey without keys. */
  [Symbol.iterator]?: never;
}
