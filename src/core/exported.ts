import { dig } from '../base/paths.ts';
import { type Fields, filterValues, isEmpty, isMap, own } from '../base/values.ts';
import { MASK } from '../diff/index.ts';
import { type Param, type Params, spellingsOf } from '../params/index.ts';
import type { Declaration } from './declaration.ts';

/** The keys of an exported object that are not configuration, and so have no option. */
const NOT_OPTIONS = new Set(['natural_key', 'related', 'instance_id', 'webhook_key', 'custom_virtualenv']);

/** The option that stands for one of the server's fields or relations. */
function optionFor(params: Params, field: string): string | undefined {
  return Object.keys(params).find((name) => params[name]?.field === field) ?? spellingsOf(params).get(field);
}

function optionValue(param: Param, value: unknown): unknown {
  if (param.secret && value === MASK) return undefined;
  // A member such as a label is exported whole, beside the key that names it.
  if (param.element?.endpoint && Array.isArray(value)) return value.map((one) => dig(one, 'natural_key') ?? one);
  if (param.element?.members && Array.isArray(value))
    return value.map((node) => (isMap(node) ? nodeOf(param.element?.members ?? {}, node) : node));
  // The server keeps a list of texts as one text.
  return param.element && typeof value === 'string' ? value.split(/\s+/).filter(Boolean) : value;
}

function translate(params: Params, fields: Fields, unknown: (value: unknown) => boolean): Fields {
  return Object.fromEntries(
    Object.entries(fields).flatMap(([key, given]) => {
      const name = optionFor(params, key);
      if (name === undefined) return unknown(given) ? [[key, given]] : [];
      const value = optionValue(params[name] as Param, given);
      return value === undefined ? [] : [[name, value]];
    }),
  );
}

/** A key that no option takes is kept, so that validation reports it. If its value is empty or false, it is dropped. */
function ownOptions(params: Params, item: Fields): Fields {
  const fields = filterValues(item, (_, key) => !NOT_OPTIONS.has(key));
  return translate(params, fields, (value) => !isEmpty(value) && value !== false);
}

function relatedOptions(params: Params, { related }: Fields): Fields {
  return isMap(related) ? translate(params, related, () => false) : {};
}

function nodeOf(params: Params, { workflow_job_template: _, ...node }: Fields): Fields {
  const approval = dig(node, 'related', 'create_approval_template');
  return {
    ...ownOptions(params, node),
    ...(isMap(approval) && { unified_job_template: { ...approval, type: 'workflow_approval' } }),
    related: relatedOptions(own(params, 'related')?.members ?? {}, node),
  };
}

/** Whether an item has the shape that `awx export` writes. */
export function isExported(item: Fields): boolean {
  return isMap(item.natural_key) || isMap(item.related);
}

/**
 * An item as `awx export` writes it, as the options of its module. Any other item is given back as it is.
 * Objects of their own that `related` holds (hosts, groups, schedules, roles) are not options, and are left out.
 */
export function optionsOfExported(module: Declaration, item: Fields): Fields {
  if (!isExported(item)) return item;
  const { params, resource, rules } = module;
  // A job template's organization is only in its key.
  const identity = (resource?.identity ?? []).map((name) => [name, dig(item, 'natural_key', name)]);
  const options: Fields = {
    ...Object.fromEntries(identity.filter(([, value]) => value !== undefined)),
    ...relatedOptions(params, item),
    ...ownOptions(params, item),
  };
  // A credential may be exported with several owners, of which the first decides where it is.
  const surplus = (rules?.exclusive ?? []).flatMap((group) => group.filter((name) => !isEmpty(options[name])).slice(1));
  return filterValues(options, (_, name) => !surplus.includes(name));
}
