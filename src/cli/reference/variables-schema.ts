import { type Fields, filterValues, mapValues } from '../../base/values.ts';
import { CONTROLLER, type List, spellings, variableOf, variablesOf } from '../../catalog/index.ts';
import { catalogOf, forAnyServer, type Module, type Modules } from '../../core/index.ts';
import { QUESTION_KEYS } from '../../diff/index.ts';
import { type Kind, type Param, type Params, p, spellingsOf } from '../../params/index.ts';
import { documentOf, ref } from './schema.ts';

/** Every position takes a template or an empty value as well. */
const orLater = (schema: Fields): Fields => ({ if: ref('later'), else: schema });

const text = (pattern: string): Fields => ({ type: 'string', pattern });

/** A schema does not see tags, so `!env FORKS` is the text `FORKS` to it, and a `!lookup` is a list or a map. */
const ENV_NAME = text('^[A-Z][A-Z0-9_]*$');
const LOOKUP = { type: 'array', minItems: 2, items: [{ type: 'string' }, { type: 'object' }] };

const KINDS: Record<Exclude<Kind, 'list' | 'object'>, Fields> = {
  string: { anyOf: [{ type: ['string', 'number', 'boolean'] }, LOOKUP] },
  integer: { anyOf: [{ type: 'integer' }, text('^\\s*[-+]?\\d+(\\.0*)?\\s*$'), ENV_NAME, LOOKUP] },
  number: { anyOf: [{ type: 'number' }, text('^\\s*[-+]?[\\d.]+([eE][-+]?\\d+)?\\s*$'), ENV_NAME, LOOKUP] },
  boolean: {
    anyOf: [
      { enum: [true, false, 0, 1] },
      text('^([Tt](rue)?|[Ff](alse)?|[Yy](es)?|[Nn]o?|[Oo](n|ff)|[01])$'),
      ENV_NAME,
    ],
  },
  map: { type: ['object', 'string'] },
  ref: { anyOf: [{ type: ['string', 'number', 'boolean', 'object'] }, LOOKUP] },
  raw: {},
};

const SURVEY = {
  type: ['object', 'string'],
  properties: { spec: orLater({ type: 'array', items: orLater({ type: 'object', required: QUESTION_KEYS }) }) },
};

/** One member, a list of them, or a text such as `a,b`. */
const listOf = (member: Fields): Fields => ({ items: member, if: { type: ['array', 'string'] }, else: member });

function schemaOf({ kind, choices, element, members }: Param, name = ''): Fields {
  if (element) return listOf(schemaOf(element));
  // A map may be given as text, and a host in bulk by its name alone.
  if (members) return orLater({ if: { type: 'string' }, else: objectOf(members) });
  if (choices) return orLater({ enum: [...new Set([...choices, ...choices.map(String)])] });
  if (name === 'survey_spec') return orLater(SURVEY);
  return /^(job_tags|skip_tags|limit)$/.test(name) ? listOf(ref(kind)) : ref(kind);
}

/** A map of options. One that has a `natural_key` is from an export, and has the server's own fields too. */
function objectOf(params: Params, more: Fields = {}): Fields {
  const options = [...spellingsOf(params)].map(([spelling, name]) => {
    const param = params[name] as Param;
    // Draft 7 ignores what stands beside a reference.
    const { $ref, ...schema } = schemaOf(param, name);
    return [
      spelling,
      {
        description: spelling === name ? param.help : `The same as ${name}.`,
        ...schema,
        ...($ref ? { allOf: [{ $ref }] } : {}),
      },
    ];
  });
  const needed = Object.entries(params).flatMap(([name, { required, aliases = [] }]) =>
    required ? [{ anyOf: [name, ...aliases].map((key) => ({ required: [key] })) }] : [],
  );
  return {
    type: 'object',
    if: { required: ['natural_key'] },
    else: {
      properties: { ...Object.fromEntries(options), ...more },
      additionalProperties: false,
      ...(needed.length && { allOf: needed }),
    },
  };
}

const optional = (params: Params): Params => mapValues(params, (param) => ({ ...param, required: false }));

function simplifiedNodes(workflow: Module, node: Module): Param {
  const members = workflow.params.workflow_nodes?.element?.members ?? {};
  const params = { ...optional(node.params), ...members, workflow: p.raw({ help: 'Ignored.' }) };
  const type = p.string({
    help: 'Type of unified_job_template. Give it if, for example, a project and a job template have the same name.',
  });
  return p.list(p.object({ ...params, unified_job_template_type: type }, { help: 'A node.' }), {
    help: 'Its nodes, each with the options of workflow_job_template_node.',
  });
}

/** The options of a module as an item of its list has them. */
function itemParams(
  modules: Modules,
  { module: name, renames = {}, defaults = {}, ignores = [], opposites = {}, grants }: List,
): Params {
  const module = forAnyServer(modules[name] as Module);
  const params = mapValues(module.params, (param, option): Param => {
    const renamed = Object.keys(filterValues(renames, (target) => target === option));
    const choices = option === 'state' ? [...new Set([...(param.choices ?? []), 'enforced'])] : param.choices;
    return {
      ...param,
      choices,
      aliases: [...(param.aliases ?? []), ...renamed],
      required: param.required && !(option in defaults),
    };
  });
  const host = (): Params => itemParams(modules, { module: 'host' } as List);
  const own: Record<string, () => Params> = {
    role: () => ({ ...optional(params), roles: p.list(params.role as Param, { help: 'Several roles.' }) }),
    inventory_source: () => ({ wait: p.boolean({ help: 'Sync it whenever it is created or changed, and wait.' }) }),
    bulk_host_create: () => ({
      ...optional(host()),
      hosts: p.list(p.object(optional(host()), { help: 'A host.' }), { help: 'The hosts, each a name or a map.' }),
    }),
    workflow_job_template: () => ({
      simplified_workflow_nodes: simplifiedNodes(module, modules.workflow_job_template_node as Module),
    }),
  };
  return {
    ...params,
    ...own[name]?.(),
    ...Object.fromEntries(ignores.map((key) => [key, p.raw({ help: 'Sets nothing on the object.' })])),
    ...mapValues(opposites, (option) => p.boolean({ help: `The opposite of ${option}.` })),
    ...(grants && { roles: p.map({ help: 'By role on this object, the users and teams that get it.' }) }),
    prevent_destroy: p.boolean({ help: 'Refuse any plan that would delete it.' }),
    loop_delay: p.raw({ help: 'Ignored. The configuration roles pause this long between items.' }),
    related: p.map({ help: 'Its lists, as an export has them.' }),
  };
}

/** A JSON Schema of a variable file. Other variables than these are the user's own, and may hold anything. */
export function variablesSchema(modules: Modules): string {
  const { lists } = catalogOf(modules);
  // Two services may each have a list of one name.
  const nameOf = (list: List): string => (list.service === CONTROLLER ? list.name : variableOf(list));
  const described = (description: string, name: string): Fields => ({ description, allOf: [ref(name)] });
  const properties = {
    towerkit_exact: described('The files are the whole truth: what they leave out is reset or deleted.', 'boolean'),
    ...Object.fromEntries([
      ...spellings('configuration_enforce_defaults').map((name) => [
        name,
        described('Omitted options go back to their defaults.', 'boolean'),
      ]),
      ...lists.flatMap((list) => variablesOf(list).map((name) => [name, ref(`list_${nameOf(list)}`)])),
    ]),
  };
  const ofLists = lists.flatMap((list) => {
    const item = ref(`item_${nameOf(list)}`);
    // A member may itself be a list of items, as an alias of another list is.
    const items = { items: item, if: { type: 'array' }, else: item };
    const whole = list.name === 'settings' ? items : { type: 'array', items };
    return [
      [`list_${nameOf(list)}`, { description: modules[list.module]?.summary, ...orLater(whole) }],
      [`item_${nameOf(list)}`, orLater(list.bare ? { type: 'object' } : objectOf(itemParams(modules, list)))],
    ];
  });
  return documentOf(
    { title: 'towerkit variables', type: ['object', 'null'], properties },
    {
      later: { anyOf: [text('\\{[{%]'), { enum: [null, '', [], {}] }] },
      ...mapValues(KINDS, orLater),
      ...Object.fromEntries(ofLists),
    },
  );
}
