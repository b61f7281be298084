import { defineModule, deleteHosts, p } from '../src/kit.ts';

export const bulk_host_delete = defineModule({
  summary: 'Delete many hosts in a few requests. Hosts that are already gone are no error.',
  params: { hosts: p.list(p.integer({ help: 'Id of a host.' }), { required: true, help: 'Ids of the hosts.' }) },
  async run(module, { hosts }) {
    await deleteHosts(module, hosts);
    return module.finish();
  },
  examples: [{ title: 'Delete two hosts', args: { hosts: [105, 130] } }],
});
