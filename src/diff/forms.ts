import { type Fields, filterValues, isEmpty, isMap, mapValues, own, toJson } from '../base/values.ts';
import { parseData } from '../base/yaml.ts';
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
  // JSON.parse would round a long integer, and so hide a change to it. It would also make 1.0 an integer.
  const readers = /\d{16}|[:,[]\s*-?\d+\.0\s*[,\]}]/.test(value) ? [parseData] : [JSON.parse, parseData];
  for (const read of readers) {
    try {
      return read(value) ?? {};
    } catch {}
  }
  return value;
}

/** The server stores variables as YAML or JSON text. They are compared by what the text means. */
const variables: Form = {
  view: parseVariables,
  encode: (value) => (isMap(value) ? (textOf(value) ?? toJson(value)) : (value ?? '')),
  unmasked: true,
};

function lines(value: unknown): unknown {
  return typeof value === 'string' ? value.split(/\r\n|[\r\n]/).filter((line) => line.trim()) : value;
}

function viewQuestion({ variable: _, ...question }: Fields): unknown {
  const choosing = String(question.type).startsWith('multi');
  return withoutEmpty(
    choosing ? { ...question, choices: lines(question.choices), default: lines(question.default) } : question,
  );
}

/** A survey's questions are matched by their variable, and each keeps the keys that the user leaves out. */
const survey: Form = {
  settle(wanted, stored): unknown {
    if (isEmpty(wanted)) return {};
    const merged = { ...asMap(stored), ...asMap(wanted) };
    const spec = asMaps(merged.spec).map((question) => {
      const { variable, type } = question;
      const old = asMaps(asMap(stored).spec).find(
        (other) => other.variable === variable && (type ?? other.type) === other.type,
      );
      // The server takes no null for a default.
      return { ...old, ...question, ...(question.default === null && { default: '' }) };
    });
    return spec.length ? { ...merged, name: merged.name ?? '', description: merged.description ?? '', spec } : {};
  },
  view(value): unknown {
    const questions = asMaps(asMap(value).spec);
    const spec = Object.fromEntries(questions.map((question) => [question.variable, viewQuestion(question)]));
    return withoutEmpty({ ...asMap(value), spec, order: questions.map(({ variable }) => variable) });
  },
};

/** A list in which neither order nor repetition counts. */
export const unordered: Form = { view: (value) => (Array.isArray(value) ? [...new Set(value)].sort() : value) };

/** These fields mean the same wherever the API has them, in a launch too. A kind declares its other forms itself. */
const COMMON: Record<string, Form> = { variables, extra_vars: variables, source_vars: variables, survey_spec: survey };

export function formOf({ forms = {} }: Kind, field: string): Form {
  return typeof forms === 'function' ? forms(field) : (own(forms, field) ?? own(COMMON, field) ?? {});
}

/** A field's value as it is compared and shown. The server trims text, unless the field's form says otherwise. */
export function viewOf(kind: Kind, field: string, value: unknown): unknown {
  const { view } = formOf(kind, field);
  if (view) return view(value);
  return typeof value === 'string' ? value.trim() : value;
}

/** False for fields that hold the user's own maps, which may only look like objects: variables and settings. */
export function mayLink(field: string): boolean {
  return /^[a-z]/.test(field) && field !== 'extra_data' && own(COMMON, field) !== variables;
}
