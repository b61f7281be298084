import { filterValues } from '../../base/values.ts';
import { controllerService } from '../api/router.ts';
import type { Service } from '../api/service.ts';
import { type Model, type Models, newStore } from '../engine/schema.ts';
import { insert } from '../engine/writes.ts';
import { MODELS } from '../models/index.ts';
import { preload } from '../preload.ts';
import { withAnsibleId } from './shared.ts';

/** The endpoints, lists and fields that are the gateway's alone. */
const MOVED = ['tokens', 'personal_tokens', 'applications', 'ldap_dn', 'external_account', 'auth'];

/** AAP's installer adds these, and configurations refer to them by name. */
const ENVIRONMENTS = { 'Default execution environment': 'ee-supported', 'Minimal execution environment': 'ee-minimal' };

const stays = <T>(_: T, name: string): boolean => !MOVED.includes(name);

function shared(table: string): Models {
  const { fields, relations = {}, ...rest } = MODELS[table] as Model;
  const model = { ...rest, fields: filterValues(fields, stays), relations: filterValues(relations, stays) };
  return { [table]: withAnsibleId(model) };
}

/** A controller with the Demo objects, as it is behind a gateway. */
export function startController(): Service {
  const models = { ...filterValues(MODELS, stays), ...shared('organizations'), ...shared('teams'), ...shared('users') };
  const store = newStore(models, { root: '/api/controller/v2/' });
  preload(store);
  for (const [name, image] of Object.entries(ENVIRONMENTS))
    insert(store, 'execution_environments', { name, image: `registry.invalid/aap/${image}:latest` });
  return controllerService(store);
}
