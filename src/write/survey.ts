import { InputError } from '../base/errors.ts';
import type { Item } from '../base/items.ts';
import { dig } from '../base/paths.ts';
import { type Fields, isEmpty, isMap } from '../base/values.ts';
import { UNIFIED } from '../catalog/index.ts';
import { type CompareRules, compareFields, formOf, MASK, QUESTION_KEYS, type Values } from '../diff/index.ts';
import type { View } from '../read/index.ts';

/** What comparing a survey needs of the task. */
interface Context {
  view: View;
  /** Keeps a value out of all output. */
  conceal(value: unknown): void;
}

const questionsOf = (survey: unknown): Fields[] => (dig(survey, 'spec') ?? []) as Fields[];
const passwordsOf = (survey: unknown): Fields[] => questionsOf(survey).filter(({ type }) => type === 'password');

/** Gives each password question that has no default a mask, which stands for the stored default if there is one. */
function keepingPasswords(survey: unknown): unknown {
  const spec = questionsOf(survey).map((one) =>
    one.type === 'password' && one.default === undefined ? { ...one, default: MASK } : one,
  );
  return { ...(survey as Fields), spec };
}

/** The write that gives a template this survey, or undefined if none is needed. `item` is null for a new template. */
export async function compareSurvey(
  context: Context,
  endpoint: string,
  item: Item | null,
  wanted: unknown,
  rules: CompareRules,
): Promise<Values | undefined> {
  if (wanted === undefined) return undefined;
  const { view } = context;
  const path = ['survey_spec', 'spec'];
  const given = isEmpty(dig(wanted, 'spec')) ? [] : dig(wanted, 'spec');
  if (!Array.isArray(given) || !given.every(isMap))
    throw new InputError([{ path, message: 'must be a list of questions, each a map.' }]);
  const stored = item ? await view.survey(endpoint, item) : {};
  const whole = formOf(view.catalog.kind(endpoint), 'survey_spec').settle?.(wanted, stored, {
    exact: Boolean(rules.exact),
  });
  if (given.length) context.conceal(passwordsOf(whole).map((question) => question.default));
  const survey_spec = given.length && !rules.updateSecrets && !rules.exact ? keepingPasswords(wanted) : wanted;
  const values = compareFields(view, endpoint, { survey_spec: stored }, { survey_spec }, rules);
  if (isEmpty(values.after)) return undefined;
  // The server would refuse an incomplete question only after the template itself has been written.
  const problems = (given.length ? questionsOf(whole) : []).flatMap((question, index) => {
    const missing = QUESTION_KEYS.filter((key) => (question[key] ?? null) === null);
    return missing.length ? [{ path: [...path, index], message: `needs ${missing.join(', ')}.` }] : [];
  });
  if (problems.length) throw new InputError(problems);
  return values;
}

/** Hides the answers that a schedule or workflow node gives to the password questions of its template's survey. */
export async function concealAnswers(context: Context, row: Fields, { after }: Values): Promise<void> {
  const { view } = context;
  if (isEmpty(after.extra_data) || !row.unified_job_template) return;
  const [template] = await view.find(UNIFIED, { id: Number(row.unified_job_template) });
  const survey = template && (await view.survey(view.catalog.ofType(template.type)?.endpoint ?? '', template));
  context.conceal(passwordsOf(survey).map(({ variable }) => dig(after.extra_data, String(variable))));
}
