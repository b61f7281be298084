import { toJson } from '../../base/values.ts';
import type { Param } from '../../params/index.ts';

const KINDS = {
  string: 'text',
  integer: 'integer',
  number: 'number',
  boolean: 'boolean',
  list: 'list',
  map: 'map',
  object: 'map',
  ref: 'name or id',
  raw: 'any',
} as const;

export function kindOf({ kind, element }: Param): string {
  return element ? `list (${kindOf(element)})` : KINDS[kind];
}

export function choicesOf(param: Param): readonly (string | number)[] | undefined {
  return param.choices ?? param.element?.choices;
}

/** What an option's declaration says beside its help, as sentences. */
export function factsOf(param: Param): string[] {
  const spell = (value: unknown): string => (typeof value === 'string' && value ? value : toJson(value));
  const choices = choicesOf(param)?.map(spell).join(', ');
  return [
    param.required && 'Required.',
    choices && `${param.element ? 'Any' : 'One'} of: ${choices}.`,
    param.default !== undefined && `Default: ${spell(param.default)}.`,
  ].filter((fact) => typeof fact === 'string');
}
