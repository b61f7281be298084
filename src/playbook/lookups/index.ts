import { formatProblem, InputError } from '../../base/errors.ts';
import { UnknownError } from '../../base/unknown.ts';
import type { Host, Lookup } from '../../template/index.ts';
import { findNamed, isOfHub, suggestName } from '../names.ts';
import { controller_api, gateway_api } from './api.ts';
import { FILE_LOOKUPS } from './files.ts';
import { LIST_LOOKUPS } from './lists.ts';
import { type Caller, type LookupPlugin, refuse } from './lookup.ts';
import { OFFLINE_LOOKUPS, unknown } from './offline.ts';
import { password } from './password.ts';
import { scheduleRrule, scheduleRruleset } from './schedule.ts';
import { SURROUNDING_LOOKUPS } from './surroundings.ts';

const BUILT_IN: Record<string, LookupPlugin> = { ...FILE_LOOKUPS, ...LIST_LOOKUPS, ...SURROUNDING_LOOKUPS, password };

const OF_COLLECTION: Record<string, LookupPlugin> = {
  controller_api,
  gateway_api,
  schedule_rrule: scheduleRrule,
  schedule_rruleset: scheduleRruleset,
};

const OFFLINE = [
  { ...BUILT_IN, ...OFFLINE_LOOKUPS },
  { ...OF_COLLECTION, controller_api: unknown, gateway_api: unknown },
] as const;

export function lookupProblem(name: string): string | undefined {
  if (findNamed(name, BUILT_IN, OF_COLLECTION)) return undefined;
  if (isOfHub(name)) return `"${name}" is a lookup for the automation hub, which towerkit does not manage.`;
  return `unknown or unsupported lookup "${name}".${suggestName(name, Object.keys(BUILT_IN), Object.keys(OF_COLLECTION))}`;
}

/** What the templates of one task may call. */
export function lookupsFor(caller: Caller, warn: (message: string) => void): Host & { lookup: Lookup } {
  const { offline } = caller.options;
  const [builtIn, ofCollection] = offline ? OFFLINE : [BUILT_IN, OF_COLLECTION];
  return {
    warn,
    mayDefine: offline?.mayDefine,
    async lookup(name, terms, options, variables) {
      const plugin = findNamed(name, builtIn, ofCollection) ?? refuse(String(lookupProblem(name)));
      try {
        return await plugin(terms, options, { ...caller, variables });
      } catch (error) {
        // Its options are not the task's, so their paths must not be taken for those.
        throw error instanceof InputError && !(error instanceof UnknownError)
          ? new InputError(`lookup "${name}": ${error.problems.map(formatProblem).join(' ')}`)
          : error;
      }
    },
  };
}
