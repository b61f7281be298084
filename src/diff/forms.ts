import {
  type Fields,
  filledLines,
  filterValues,
  isEmpty,
  isMap,
  mapValues,
  own,
  toJson,
  trimmed,
} from '../base/values.ts';
import { readVariables } from '../base/variables.ts';
import type { Form, Kind } from '../catalog/index.ts';
import { textOf } from '../params/index.ts';

export const asMap = (value: unknown): Fields => (isMap(value) ? value : {});
export const asMaps = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(asMap) : []);

/** A map without its empty entries, at any depth. */
export function withoutEmpty(value: unknown): unknown {
  return isMap(value) ? filterValues(mapValues(value, withoutEmpty), (member) => !isEmpty(member)) : value;
}

/** Stored variables as a map. Text that only Ansible can read, because it holds `!vault` for example, stays text. */
export function parseVariables(value: unknown): unknown {
  if (typeof value !== 'string') return value ?? {};
  try {
    return readVariables(value);
  } catch {
    return value;
  }
}

/** The server stores variables as YAML or JSON text. They are compared by what the text means. */
const variables: Form = {
  // A map that was given as text is sent as that text, and the server trims it before it reads it.
  view: (value) => parseVariables((isMap(value) ? textOf(value)?.trimEnd() : undefined) ?? value),
  encode: (value) => (isMap(value) ? (textOf(value) ?? toJson(value)) : (value ?? '')),
  unmasked: true,
};

function lines(value: unknown): unknown {
  return typeof value === 'string' ? filledLines(value) : value;
}

/** An empty default is kept, since it defines the question's variable. Any other empty key has no effect. */
function viewQuestion({ variable: _, ...question }: Fields): unknown {
  const choosing = String(question.type).startsWith('multi');
  const viewed = mapValues(question, (value, key) =>
    choosing && /^(choices|default)$/.test(key) ? lines(value) : value,
  );
  return filterValues(viewed, (value, key) => value !== undefined && (key === 'default' || !isEmpty(value)));
}

/** The keys that the server needs in every question. */
export const QUESTION_KEYS = ['variable', 'question_name', 'type', 'required'];

/** A whole question replaces the stored one. One that lacks a needed key can only be an edit of the stored one. */
function settleQuestion(question: Fields, stored: unknown): Fields {
  const { variable, type } = question;
  const old = asMaps(asMap(stored).spec).find(
    (other) => other.variable === variable && (type ?? other.type) === other.type,
  );
  const whole = QUESTION_KEYS.every((key) => question[key] !== undefined) ? question : { ...old, ...question };
  // The server takes no null for a default.
  return filterValues(whole, (value, key) => key !== 'default' || value !== null);
}

/** A survey's questions are matched by their variable. */
const survey: Form = {
  settle(wanted, stored, { exact }): unknown {
    if (isEmpty(wanted)) return {};
    const merged = { ...(!exact && asMap(stored)), ...asMap(wanted) };
    const spec = asMaps(merged.spec).map((question) => settleQuestion(question, stored));
    return spec.length ? { ...merged, name: merged.name ?? '', description: merged.description ?? '', spec } : {};
  },
  view(value): unknown {
    const questions = asMaps(asMap(value).spec);
    const spec = Object.fromEntries(questions.map((question) => [question.variable, viewQuestion(question)]));
    const order = questions.map(({ variable }) => variable);
    return filterValues({ ...asMap(value), spec, order }, (member) => !isEmpty(member));
  },
};

/** A list in which neither order nor repetition counts. */
export const unordered: Form = { view: (value) => (Array.isArray(value) ? [...new Set(value)].sort() : value) };

/** These fields mean the same wherever the API has them, in a launch too. A kind declares its other forms itself. */
const COMMON: Record<string, Form> = {
  variables,
  extra_vars: variables,
  source_vars: variables,
  // The server keeps a text that it is given here, and reads it as variables at launch.
  extra_data: { view: parseVariables },
  survey_spec: survey,
};

export function formOf({ forms = {} }: Kind, field: string): Form {
  return typeof forms === 'function' ? forms(field) : (own(forms, field) ?? own(COMMON, field) ?? {});
}

/** A field's value as it is compared and shown. The server trims text, unless the field's form says otherwise. */
export function viewOf(kind: Kind, field: string, value: unknown): unknown {
  const { view } = formOf(kind, field);
  if (view) return view(value);
  return typeof value === 'string' ? trimmed(value) : value;
}

/** False for fields that hold the user's own maps, which may only look like objects: variables and settings. */
export function mayLink(field: string): boolean {
  return /^[a-z]/.test(field) && field !== 'extra_data' && own(COMMON, field) !== variables;
}
