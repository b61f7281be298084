import { defineModule, isEmpty, p, readBytes } from '../src/kit.ts';
import { licenseOf, refuseIfOpen } from './shared/licensing.ts';

export const license = defineModule({
  summary: 'Give Tower or the AAP controller a subscription, or remove it.',
  rules: { exclusive: [['manifest', 'pool_id']], needs: [{ oneOf: ['manifest', 'pool_id'], state: 'present' }] },
  params: {
    manifest: p.string({ help: 'Path of a subscription manifest, a zip file.' }),
    pool_id: p.string({ help: 'Pool to attach, as the subscriptions module lists it. Run that module first.' }),
    force: p.boolean({ default: false, help: 'Install it even if the server already has a full licence.' }),
    state: p.choice(['present', 'absent'], { default: 'present', help: 'present installs it, absent removes it.' }),
  },
  async run(module, { manifest: file, pool_id, force, state }) {
    const manifest = file && state === 'present' ? readBytes(file).toString('base64') : undefined;
    module.conceal(manifest);
    const current = await licenseOf(module);
    if (state === 'absent') {
      const change = { action: 'delete', type: 'license', name: String(current.subscription_name) } as const;
      if (!isEmpty(current) && current.license_type !== 'open') await module.delete_endpoint('config', { change });
      return module.finish();
    }
    refuseIfOpen(current);
    const licensed = (Number(current.instance_count) > 0 && !current.trial) || (pool_id && current.pool_id === pool_id);
    if (force || !licensed) {
      const change = { action: 'update', type: 'license', name: String(file || pool_id) } as const;
      const [path, body] = file ? ['config', { manifest }] : ['config/attach', { pool_id }];
      await module.post_endpoint(path, body, { change, repeatable: true });
    }
    return module.finish();
  },
  examples: [
    { title: 'Attach a pool', args: { pool_id: '8a85f9a07db4828b' } },
    { title: 'Remove the subscription', args: { state: 'absent' } },
  ],
});
