import { type Fields, filterValues, isEmpty, isMap, mapLeaves, mapValues, own, toJson } from '../base/values.ts';
import { parseData } from '../base/yaml.ts';
import { textOf } from '../params/index.ts';
import { MASK } from './diff.ts';
import { settleRrule, storedRrule } from './rrule.ts';
import { respelt } from './settings.ts';

/** How the server treats one field, where that is more than storing it. */
export interface Form {
  /** The whole value to store, given the part that the user wrote. */
  settle?(wanted: unknown, stored: unknown): unknown;
  /** The value as it is compared and shown. */
  view?(value: unknown): unknown;
  encode?(value: unknown): unknown;
  /** The server masks nothing here, so `$encrypted$` is ordinary text. */
  unmasked?: boolean;
}

const asMap = (value: unknown): Fields => (isMap(value) ? value : {});
const asMaps = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(asMap) : []);

function withoutEmpty(value: unknown): unknown {
  return isMap(value) ? filterValues(mapValues(value, withoutEmpty), (member) => !isEmpty(member)) : value;
}

/** Stored variables as a map. Text that only Ansible can read (it may hold `!vault`) stays text. */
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

const variables: Form = {
  view: parseVariables,
  encode: (value) => (isMap(value) ? (textOf(value) ?? toJson(value)) : (value ?? '')),
  unmasked: true,
};

/** The server keeps every message that is not replaced, so one is cleared by blanking its texts. */
function mergeMessages(wanted: unknown, stored: unknown): unknown {
  if (!isMap(stored)) return wanted;
  if (isEmpty(wanted)) return mapLeaves(stored, (leaf) => (leaf === null ? null : ''));
  return { ...stored, ...mapValues(asMap(wanted), (member, key) => mergeMessages(member, own(stored, key))) };
}

function lines(value: unknown): unknown {
  return typeof value === 'string' ? value.split(/\r\n|[\r\n]/).filter((line) => line.trim()) : value;
}

function viewQuestion({ variable: _, ...question }: Fields): unknown {
  const choosing = String(question.type).startsWith('multi');
  return withoutEmpty(
    choosing ? { ...question, choices: lines(question.choices), default: lines(question.default) } : question,
  );
}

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

function viewInputSchema(value: unknown): unknown {
  const typed = (list: unknown): Fields[] => asMaps(list).map((field) => ({ type: 'string', ...field }));
  return withoutEmpty({ ...asMap(value), fields: typed(asMap(value).fields) });
}

const unordered: Form = { view: (value) => (Array.isArray(value) ? [...new Set(value)].sort() : value) };

/** The server reads only what follows the service (`awx.`, `shared.`), and answers with its own spelling. */
function asStored(wanted: unknown, stored: unknown): unknown {
  const bare = (name: unknown): string => String(name).replace(/.*\./, '');
  return mapLeaves(wanted, (name) => [stored].flat().find((other) => bare(other) === bare(name)) ?? name);
}

const words = (value: unknown): string[] => [value].flat().join(' ').split(/\s+/).filter(Boolean);

const FORMS: Record<string, Form> = {
  redirect_uris: { view: words, encode: (value) => words(value).join(' ') },
  peers: unordered,
  policy_instance_list: unordered,
  'role_definitions.permissions': { ...unordered, settle: asStored },
  'role_definitions.content_type': { settle: asStored },
  variables,
  extra_vars: variables,
  source_vars: variables,
  survey_spec: survey,
  rrule: { settle: settleRrule, view: (value) => (typeof value === 'string' ? storedRrule(value) : value) },
  capacity_adjustment: { view: (value) => (isEmpty(value) ? value : Number(value)) },
  messages: { settle: mergeMessages, view: withoutEmpty },
  // The server fills in defaults here, and refuses a map that is not complete.
  notification_configuration: {
    settle: (wanted, stored) => ({
      ...asMap(stored),
      ...mapValues(asMap(wanted), (value, key) => (value === MASK ? (own(asMap(stored), key) ?? '') : value)),
    }),
    view: withoutEmpty,
  },
  'credentials.inputs': { settle: withoutEmpty, view: withoutEmpty },
  'credential_types.inputs': { view: viewInputSchema },
};

const plain: Form = { view: (value) => (typeof value === 'string' ? value.trim() : value) };

export function formOf(endpoint: string, field: string): Form {
  if (endpoint === 'settings') return { ...plain, settle: (wanted, stored) => respelt(field, wanted, stored) };
  return own(FORMS, `${endpoint}.${field}`) ?? own(FORMS, field) ?? plain;
}
