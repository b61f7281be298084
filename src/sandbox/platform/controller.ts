import { filterValues } from '../../base/values.ts';
import { controllerService } from '../api/router.ts';
import type { Service } from '../api/service.ts';
import { type Model, type Models, newStore } from '../engine/schema.ts';
import { MODELS } from '../models/index.ts';
import { preload } from '../preload.ts';
import { withAnsibleId } from './shared.ts';

/** The endpoints, lists and fields that are the gateway's alone. */
const MOVED = ['tokens', 'personal_tokens', 'applications', 'ldap_dn', 'external_account', 'auth'];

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
  return controllerService(store);
}
