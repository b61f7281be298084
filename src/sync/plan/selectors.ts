import { InputError, type Problem } from '../../base/errors.ts';
import { didYouMean } from '../../base/suggest.ts';
import { isMap } from '../../base/values.ts';
import type { Catalog } from '../../catalog/index.ts';
import { keyOf, type Modules } from '../../core/index.ts';
import { typeNames } from '../../core/type-names.ts';
import type { ConfigEntry } from '../entry.ts';

/** Objects as `--only` and `--rotate` name them: `TYPE/NAME`. */
export interface Selector {
  flag: string;
  text: string;
  /** The module that manages the type. */
  kind: string;
  name: string;
  /** The organization of the run. An item that states another is not picked. */
  organization?: string | undefined;
}

/** A type may be spelt as its module, its endpoint or its list: `job_template`, `job_templates` or `templates`. */
export function selectorOf(catalog: Catalog, modules: Modules, flag: string, text: string): Selector {
  const types = typeNames(catalog, modules);
  const [, type = '', name = ''] = /^([^/]+)\/(.+)$/s.exec(text) ?? [];
  const kind = types.get(type.replaceAll('-', '_'));
  if (kind) return { flag, text, kind, name };
  const message = name
    ? `there is no type "${type}".${didYouMean(type, types.keys())}`
    : `must be TYPE/NAME, such as job_template/Deploy, not "${text}".`;
  throw new InputError([{ path: [flag], message }]);
}

/** The names that an entry's object has before and after the entry, also as in `Deploy++Acme`. Those of the settings are their keys. */
function namesOf({ module, args }: ConfigEntry): unknown[] {
  const option = module.resource?.identity[0] ?? 'name';
  const holder = keyOf(args[module.resource?.identity.at(-1) ?? '']);
  const names = [args[option], args[`new_${option}`]].map(keyOf).flatMap((name) => [name, `${name}++${holder}`]);
  return [...names, ...(isMap(args.settings) ? Object.keys(args.settings) : [])];
}

export function picks({ kind, name, organization }: Selector, entry: ConfigEntry): boolean {
  const elsewhere = organization && (keyOf(entry.args.organization) ?? organization) !== organization;
  return entry.kind === kind && !elsewhere && namesOf(entry).includes(name.trim());
}

export function matchesNothing({ flag, text }: Selector): Problem {
  return { path: [flag], message: `"${text}" matches nothing in the files. Check the type and the name.` };
}
