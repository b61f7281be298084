import { defineModule, isEmpty, p, readBytes } from '../src/kit.ts';
import { licenseOf, refuseIfOpen } from './shared/licensing.ts';

const SOURCES = ['manifest', 'pool_id', 'subscription_id'];

export const license = defineModule({
  summary: 'Give Tower or the AAP controller a subscription, or remove it.',
  rules: { exclusive: [SOURCES], needs: [{ oneOf: SOURCES, state: 'present' }] },
  params: {
    manifest: p.string({ help: 'Path of a subscription manifest, a zip file.' }),
    pool_id: p.string({ help: 'Pool to attach, as the subscriptions module lists it. Run that module first.' }),
    subscription_id: p.string({
      help: 'Subscription to attach. Servers released in 2025 or later need this instead of pool_id.',
    }),
    force: p.boolean({ default: false, help: 'Install it even if the server already has a full licence.' }),
    state: p.choice(['present', 'absent'], { default: 'present', help: 'present installs it, absent removes it.' }),
  },
  async run(module, { manifest: file, pool_id, subscription_id, force, state }) {
    const manifest = file && state === 'present' ? readBytes(file).toString('base64') : undefined;
    module.conceal(manifest);
    const current = await licenseOf(module);
    if (state === 'absent') {
      const change = { action: 'delete', type: 'license', name: String(current.subscription_name) } as const;
      if (!isEmpty(current) && current.license_type !== 'open') await module.delete_endpoint('config', { change });
      return module.finish();
    }
    refuseIfOpen(current);
    const [key, id] = subscription_id ? ['subscription_id', subscription_id] : ['pool_id', pool_id];
    const licensed = (Number(current.instance_count) > 0 && !current.trial) || (id && String(current[key]) === id);
    if (force || !licensed) {
      const change = { action: 'update', type: 'license', name: String(file || id) } as const;
      const [path, body] = file ? ['config', { manifest }] : ['config/attach', { [key]: id }];
      await module.post_endpoint(path, body, { change, repeatable: true });
    }
    return module.finish();
  },
  examples: [
    { title: 'Attach a pool', args: { pool_id: '8a85f9a07db4828b' } },
    { title: 'Attach a subscription', args: { subscription_id: '14283391' } },
    { title: 'Remove the subscription', args: { state: 'absent' } },
  ],
});
