import {
  dig,
  type Fields,
  type Item,
  isMap,
  parseVariables,
  same,
  TaskError,
  type TowerModule,
  wordsOf,
} from '../../src/kit.ts';

/** The switches that are not named after their field. */
const SWITCHES: Record<string, string> = { job_tags: 'tags', credentials: 'credential' };

/** The switch with which a template asks for this field at launch. */
export const switchOf = (field: string): string => `ask_${SWITCHES[field] ?? field}_on_launch`;

/** Hides the answers to password questions, and gives the variables that the template's survey asks for. */
export async function surveyed(module: TowerModule, template: Item, variables: Fields): Promise<unknown[]> {
  const survey = template.survey_enabled && (await module.get_survey(`${template.type}s`, template));
  const questions = [dig(survey, 'spec') ?? []].flat() as Fields[];
  module.conceal(questions.map(({ type, variable }) => type === 'password' && dig(variables, String(variable))));
  return questions.map(({ variable }) => variable);
}

async function refusedVariables(module: TowerModule, template: Item, field: string, given: Fields): Promise<string[]> {
  const asked = await surveyed(module, template, given);
  const stored = parseVariables(template.extra_vars);
  const refused = Object.keys(given).filter((name) => !asked.includes(name) && !same(given[name], dig(stored, name)));
  if (template.ask_variables_on_launch || !refused.length) return [];
  return [`${field} (${refused.join(', ')}) needs ask_variables_on_launch or a survey question`];
}

/** An answer that repeats the template's own value needs no prompt. */
async function isOwn(module: TowerModule, template: Item, field: string, value: unknown): Promise<boolean> {
  const stored = template[field];
  if (!Array.isArray(value)) return same(stored, isMap(value) ? value.id : value) || (!stored && !value);
  if (template.type !== 'job_template') return false;
  const own = (await module.get_members('job_templates', template, field)).map(({ id }) => id);
  const ids = value.map(({ id }: Item) => id);
  return field === 'instance_groups' ? same(own, ids) : ids.every((id) => own.includes(id));
}

/** Why the server would ignore this answer, if it would. */
async function refusals(module: TowerModule, template: Item, field: string, value: unknown): Promise<string[]> {
  if (field === 'extra_vars' || field === 'extra_data')
    return refusedVariables(module, template, field, value as Fields);
  const prompt = switchOf(field);
  if (field === 'scm_branch' && template.project && value !== template.scm_branch) {
    const project = await module.resolve('projects', { id: template.project });
    if (value === project.scm_branch)
      return template[prompt] || !template.scm_branch ? [] : [`${field} needs ${prompt}`];
    if (!project.allow_override)
      return [`${field} needs ${prompt}, and allow_override on the project "${project.name}"`];
  }
  return template[prompt] || (await isOwn(module, template, field, value)) ? [] : [`${field} needs ${prompt}`];
}

/** Fails if the template does not take one of the answers, since the server would launch without it. */
export async function checkAnswers(module: TowerModule, template: Item, answers: Fields): Promise<void> {
  const found = await Promise.all(
    Object.entries(answers).map(([field, value]) => refusals(module, template, field, value)),
  );
  const errors = found.flat();
  if (!errors.length) return;
  const subject = `The ${wordsOf(template.type)} "${template.name}"`;
  throw new TaskError(`${subject} does not accept what was given, so nothing was launched: ${errors.join('; ')}.`, {
    errors,
  });
}
