import { defineResource, MASK, p } from '../../src/kit.ts';
import { atGateway, state } from './common.ts';
import { CLUSTERS } from './proxy.ts';

export const gateway_service_key = defineResource({
  ...atGateway,
  endpoint: 'service_keys',
  summary: 'Create, update or delete a key with which a service logs in at the gateway.',
  neededToCreate: ['service_cluster'],
  fixed: ['algorithm'],
  returns: { secret: 'The key, only when it is created.' },
  list: { name: 'service_keys', rank: 16, perEnvironment: true },
  traits: {
    prune: false,
    fates: { service_cluster: 'deleted' },
    builtInWith: 'service_cluster',
    generated: { what: 'secrets', has: () => true },
  },
  params: {
    name: p.name({ required: true, help: 'Name of the key.' }),
    service_cluster: p.ref(CLUSTERS, { help: 'Cluster whose service uses it.' }),
    is_active: p.boolean({ initial: true, help: 'Whether the gateway accepts it.' }),
    algorithm: p.choice(['HS256', 'HS384', 'HS512'], {
      initial: 'HS256',
      help: 'How the service signs with it. It cannot be changed later.',
    }),
    secret_length: p.integer({ field: false, help: 'Random bytes in a new key, from 64 to 512.' }),
    mark_previous_inactive: p.boolean({ field: false, help: "With a new key, deactivate the cluster's other keys." }),
    secret: p.string({
      field: false,
      secret: true,
      help: 'Ignored, with a warning: the gateway generates every key itself.',
      obsolete: 'has no effect, since the gateway makes up every key itself.',
    }),
    state,
  },
  async run({ module, args, existing, fields, converge }) {
    const { secret_length, mark_previous_inactive = false, is_active } = args;
    if (!existing) Object.assign(fields, { secret_length, mark_previous_inactive, is_active: undefined });
    const { item } = await converge();
    const secret = item.secret === MASK ? undefined : item.secret;
    module.conceal(secret);
    if (!existing && item.secret === MASK)
      module.warn('The reply that held the secret was lost. For a new one, recreate the key.');
    if (!existing && mark_previous_inactive) module.invalidate();
    // A new key is active, whatever the request says.
    if (!existing && is_active === false)
      await module.update_if_needed(
        'gateway:service_keys',
        { ...item, is_active: true },
        { is_active },
        { handle_response: false },
      );
    return module.finish({ id: item.id, secret });
  },
  examples: [{ title: 'Make a key', args: { name: 'Reports key', service_cluster: 'Reports cluster' } }],
});
