import yaml from 'js-yaml';
import { readJson } from './json.ts';
import { floatOf, integerOf, Numeral, Timestamp } from './values.ts';

/** An `!unsafe` value: nothing inside it is a template. */
export class Unsafe {
  constructor(readonly value: unknown) {}
}

const INTEGER = /^[-+]?(0b[01_]+|0[0-7_]+|0|[1-9][\d_]*|0x[\da-fA-F_]+|[1-9][\d_]*(:[0-5]?\d)+)$/;
const FLOAT =
  /^([-+]?\d[\d_]*\.[\d_]*([eE][-+]\d+)?|\.\d[\d_]*([eE][-+]\d+)?|[-+]?\d[\d_]*(:[0-5]?\d)+\.[\d_]*|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/;
const TIMESTAMP = /^\d{4}-(\d\d-\d\d|\d\d?-\d\d?([Tt]|[ \t]+)\d\d?:\d\d:\d\d(\.\d*)?([ \t]*(Z|[-+]\d\d?(:\d\d)?))?)$/;
const TRUE = /^(yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(no|No|NO|false|False|FALSE|off|Off|OFF)$/;

function unsigned(text: string): string {
  return text.replace(/^[-+]|_/g, '');
}

function readInteger(text: string): number | Numeral {
  const parts = unsigned(text)
    .replace(/^0(?=\d)/, '0o')
    .split(':');
  return integerOf(parts.reduce((sum, part) => sum * 60n + BigInt(part), 0n) * (text.startsWith('-') ? -1n : 1n));
}

function readFloat(text: string): number | Numeral {
  const parts = unsigned(text).replace(/\.inf/i, 'Infinity').split(':');
  return floatOf(parts.reduce((sum, part) => sum * 60 + Number(part), 0) * (text.startsWith('-') ? -1 : 1));
}

function scalar(name: string, test: (text: string) => boolean, options: yaml.TypeConstructorOptions): yaml.Type {
  const resolve = (text: unknown): boolean => typeof text === 'string' && test(text);
  return new yaml.Type(`tag:yaml.org,2002:${name}`, { kind: 'scalar', resolve, ...options });
}

const isNumber = (value: unknown): boolean => typeof value === 'number' || value instanceof Numeral;

/** A float needs a dot before its exponent in YAML 1.1. */
function writeFloat(value: unknown): string {
  return String(value)
    .replace(/^(-?\d+)e/, '$1.0e')
    .replace('Infinity', '.inf')
    .replace('NaN', '.nan');
}

/** One type for each shape that may follow a tag. */
export function tagged(tag: string, construct: (data: unknown, tag: string) => unknown, multi = false): yaml.Type[] {
  return (['scalar', 'sequence', 'mapping'] as const).map(
    (kind) => new yaml.Type(tag, { kind, multi, construct: (data, name) => construct(data ?? '', name ?? tag) }),
  );
}

/** YAML 1.1 as Ansible reads it. */
export const ANSIBLE_SCHEMA: yaml.Schema = yaml.CORE_SCHEMA.extend({
  implicit: [
    scalar('bool', (text) => TRUE.test(text) || FALSE.test(text), {
      construct: (text: string) => TRUE.test(text),
      predicate: (value: unknown) => typeof value === 'boolean',
      represent: String,
    }),
    scalar('int', (text) => INTEGER.test(text) && !/^[-+]?0[bx]_+$/.test(text), {
      construct: readInteger,
      predicate: (value: unknown) => isNumber(value) && /^-?\d+$/.test(String(value)),
      represent: (value) => String(value),
    }),
    scalar('float', (text) => FLOAT.test(text), { construct: readFloat, predicate: isNumber, represent: writeFloat }),
    scalar('timestamp', (text) => TIMESTAMP.test(text), {
      construct: (text: string) => new Timestamp(text),
      instanceOf: Timestamp,
      represent: (value) => String(value),
    }),
    scalar('merge', (text) => text === '<<', {}),
  ],
  explicit: tagged('!unsafe', (data) => new Unsafe(data)),
});

const JSON_FLOAT = scalar('float', (text) => /^-?[\d.]+([eE][-+]?\d+)?$/.test(text), { construct: readFloat });

/** The schema to read this text with. Like Ansible, it takes `5e-05` for a number in JSON, and for text in YAML. */
export function schemaFor(text: string, schema: yaml.Schema): yaml.Schema {
  const differs = /[:,[]\s*-?[\d.]+[eE][-+]?\d+[\s,\]}]/.test(text) && readJson(text) !== undefined;
  return differs ? schema.extend({ implicit: [JSON_FLOAT] }) : schema;
}
