import type { Fields } from '../../base/values.ts';
import { connectionParams } from '../../config/index.ts';
import type { Module } from '../../core/index.ts';
import { type Kind, type Param, type Params, spellingsOf } from '../../params/index.ts';
import { fullNames } from '../../playbook/names.ts';

const TASK_LISTS = ['tasks', 'pre_tasks', 'post_tasks', 'handlers', 'block', 'rescue', 'always'];

/** Text can stand for anything: it may be a template, JSON, or the argument of a tag such as `!env`. */
const TYPES: Partial<Record<Kind, string[]>> = {
  boolean: ['boolean', 'string', 'null'],
  integer: ['number', 'string', 'null'],
  number: ['number', 'string', 'null'],
  map: ['object', 'string', 'null'],
};

export const ref = (name: string): Fields => ({ $ref: `#/definitions/${name}` });

function schemaOf({ kind, choices, element, members }: Param): Fields {
  if (choices) return { anyOf: [{ enum: choices }, ref('later')] };
  if (members) return { properties: propertiesOf(members) };
  return element?.choices || element?.members ? { items: schemaOf(element) } : { type: TYPES[kind] };
}

function propertiesOf(params: Params): Fields {
  const entries = [...spellingsOf(params)].map(([spelling, name]) => {
    const param = params[name] as Param;
    return [spelling, { description: spelling === name ? param.help : `The same as ${name}.`, ...schemaOf(param) }];
  });
  return Object.fromEntries(entries);
}

/** Nothing is required, since `module_defaults` and `args` may supply any option. */
function moduleSchema({ summary, params }: Module): Fields {
  const properties = propertiesOf(params);
  const known = { anyOf: [{ enum: Object.keys(properties) }, ref('connection_names')] };
  return { description: summary, allOf: [ref('connection')], properties, propertyNames: known };
}

/** A JSON Schema of a playbook or task list. */
export function playbookSchema(modules: Readonly<Record<string, Module>>): string {
  const names = Object.keys(modules);
  const spelt = names.flatMap((name) => [name, ...fullNames(name)].map((key) => [key, ref(`module_${name}`)]));
  const definitions: Fields = {
    list: { type: ['array', 'null'], items: ref('play_or_task') },
    play_or_task: {
      type: 'object',
      properties: {
        name: { description: 'What the play or task is for.' },
        outputs: { description: 'Variables to set, each from a path such as [SELF, id].', type: 'object' },
        ...Object.fromEntries([...TASK_LISTS.map((key) => [key, ref('list')]), ...spelt]),
      },
    },
    later: { type: ['string', 'null'], pattern: '\\{[{%]|^$' },
    connection: { properties: propertiesOf(connectionParams) },
    connection_names: { enum: [...spellingsOf(connectionParams).keys()] },
    ...Object.fromEntries(names.map((name) => [`module_${name}`, moduleSchema(modules[name] as Module)])),
  };
  return documentOf({ title: 'towerkit playbook', allOf: [ref('list')] }, definitions);
}

/** The text of a schema, with one line for each definition. */
export function documentOf(root: Fields, definitions: Fields): string {
  const head = { $schema: 'http://json-schema.org/draft-07/schema#', ...root };
  const lines = Object.entries(definitions).map(([name, schema]) => `"${name}":${JSON.stringify(schema)}`);
  return `${JSON.stringify(head).slice(0, -1)},"definitions":{\n${lines.join(',\n')}\n}}\n`;
}
