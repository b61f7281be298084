import { type Fields, filterValues, isEmpty, isMap, mapValues, own, toJson } from '../../base/values.ts';
import { idsIn } from '../engine/decode.ts';
import { linked } from '../engine/relations.ts';
import { refuse, refuseAny } from '../engine/replies.ts';
import {
  type Call,
  choice,
  count,
  each,
  type Field,
  flag,
  integer,
  json,
  type Relation,
  type Row,
  ref,
  type Store,
  text,
} from '../engine/schema.ts';
import { checkVariables, variablesOf } from '../engine/variables.ts';
import { checkFreeSlot, INSTANCE_GROUPS, LABELS } from './attachments.ts';
import { passwordsNeeded } from './credentials.ts';
import { answerProblem, maskAnswers, questionsOf } from './surveys.ts';

export const VERBOSITY = choice([0, 1, 2, 3, 4, 5]);

/** What a launch may override. Null leaves it to the template. */
export const PROMPTS: Record<string, Field> = {
  inventory: ref('inventories'),
  ...each('scm_branch job_tags skip_tags limit', text({ initial: null })),
  job_type: choice(['', 'run', 'check'], { initial: null }),
  diff_mode: flag(null),
  verbosity: { ...VERBOSITY, initial: null },
  execution_environment: ref('execution_environments'),
  ...each('forks job_slice_count', count(null)),
  timeout: integer(null),
};

/** Prompts that are lists of ids, each named after its table. */
export const PROMPT_LISTS: Record<string, Field> = mapValues(
  each('credentials labels instance_groups', 0),
  (_, table) => json(null, { check: idsIn(table) }),
);

/** The prompts that a schedule or a workflow node keeps. */
export const SAVED_PROMPTS: Record<string, Field> = {
  extra_data: json(
    {},
    {
      check: checkVariables,
      show: (store, row) =>
        isMap(row.extra_data) ? maskAnswers(store.follow(row, 'unified_job_template'), row.extra_data) : row.extra_data,
    },
  ),
  ...PROMPTS,
};

const ASKED_AS: Record<string, string> = { extra_vars: 'variables', job_tags: 'tags', credentials: 'credential' };

export const askFlag = (prompt: string): string => `ask_${ASKED_AS[prompt] ?? prompt}_on_launch`;

export const ALL_PROMPTS = ['extra_vars', ...Object.keys(PROMPTS), ...Object.keys(PROMPT_LISTS)];

interface Verdict {
  accepted: Fields;
  ignored: Fields;
  /** Why each was ignored, and what is wrong with the survey's answers. */
  errors: Fields;
}

/** Python finds true equal to 1. */
const spelling = (value: unknown): string => toJson(typeof value === 'boolean' ? Number(value) : value);

function checkVariablesGiven(template: Row, given: Fields, required: boolean, verdict: Verdict): void {
  const questions = questionsOf(template);
  const problems = questions.flatMap((question) => {
    const answer = own(given, String(question.variable));
    if (answer !== undefined) return answerProblem(question, answer) ?? [];
    return required && question.required ? `${question.variable} must be given.` : [];
  });
  if (problems.length) verdict.errors.variables_needed_to_start = problems;
  const open = template.ask_variables_on_launch || template.table === 'system_job_templates';
  const isAsked = (name: string): boolean => !!open || questions.some(({ variable }) => variable === name);
  const stored = variablesOf(template.extra_vars);
  const unasked = filterValues(
    given,
    (value, name) => !isAsked(name) && spelling(value) !== spelling(own(stored, name)),
  );
  verdict.accepted.extra_vars = filterValues(given, (_, name) => isAsked(name));
  if (isEmpty(unasked)) return;
  verdict.ignored.extra_vars = unasked;
  verdict.errors.extra_vars = [
    `${template.name} does not prompt for the variables ${Object.keys(unasked).join(', ')}.`,
  ];
}

/** Sorts what was given for a launch by whether the template prompts for it. */
export function checkPrompts(store: Store, template: Row, given: Fields, required = true): Verdict {
  const verdict: Verdict = { accepted: {}, ignored: {}, errors: {} };
  checkVariablesGiven(template, variablesOf(given.extra_vars), required, verdict);
  for (const name of ALL_PROMPTS.slice(1)) {
    const value = (name === 'job_type' ? given[name] || null : given[name]) ?? null;
    const stored = name in PROMPT_LISTS ? store.linked(template, name).map(({ id }) => id) : template[name];
    const inherited = name === 'scm_branch' && stored === '' && value === store.follow(template, 'project')?.scm_branch;
    if (value === null || inherited || (askFlag(name) in template && toJson(value) === toJson(stored))) continue;
    // A workflow passes over the prompts that no workflow has.
    if (template.table === 'workflow_job_templates' && !(askFlag(name) in template)) continue;
    if (template[askFlag(name)]) verdict.accepted[name] = value;
    else {
      verdict.ignored[name] = value;
      verdict.errors[name] = [`${template.name} does not prompt for this.`];
    }
  }
  return verdict;
}

/** Refuses saved prompts that the template does not ask for. A node need not answer the survey; a schedule must. */
export function checkSavedPrompts(store: Store, template: Row, draft: Fields, sent: Fields, required: boolean): void {
  // An update that sends none of these goes unchecked, even when it changes the template or another prompt.
  if (draft.id && !['extra_data', 'inventory', 'execution_environment'].some((name) => name in sent)) return;
  const variables = variablesOf(draft.extra_data);
  const { extra_vars, ...errors } = checkPrompts(store, template, { ...draft, extra_vars: variables }, required).errors;
  if (template.table === 'job_templates' && !template.inventory && !draft.inventory)
    errors.resources_needed_to_start = [`${template.name} has no inventory.`];
  refuseAny({ ...errors, ...(extra_vars ? { extra_data: extra_vars } : {}) });
}

function checkPromptedCredential(call: Call, row: Row, credential: Row): void {
  const template = call.store.follow(row, 'unified_job_template');
  if (!template?.ask_credential_on_launch) {
    refuse({ msg: 'The template does not prompt for credentials.' });
  }
  if (passwordsNeeded(credential).length)
    refuse({ msg: 'A credential that asks for a password cannot be saved here.' });
  checkFreeSlot(call, row, credential);
  if (call.store.linked(template, 'credentials').includes(credential))
    refuse({ msg: 'The template has this credential.' });
}

export const PROMPT_RELATIONS: Record<string, Relation> = {
  credentials: linked('credentials', 'credentials', {}, checkPromptedCredential),
  labels: LABELS,
  instance_groups: INSTANCE_GROUPS,
};
