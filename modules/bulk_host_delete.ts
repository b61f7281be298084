import { defineModule, p, settleAll } from '../src/kit.ts';

export const bulk_host_delete = defineModule({
  summary: 'Delete many hosts in a few requests. Hosts that do not exist are skipped.',
  params: { hosts: p.list(p.integer({ help: 'Id of a host.' }), { required: true, help: 'Ids of the hosts.' }) },
  async run(module, { hosts }) {
    const existing = await module.get_many('hosts', 'id', hosts);
    await settleAll(
      existing.map((host) => module.delete_if_needed('hosts', host, { batch: true, handle_response: false })),
    );
    return module.finish();
  },
  examples: [{ title: 'Delete two hosts', args: { hosts: [105, 130] } }],
});
