import { defineModule } from '../src/kit.ts';

export const controller_meta = defineModule({
  summary:
    'Return the name of the collection that towerkit replaces, for playbooks that build the names of lookups from it.',
  returns: {
    prefix: 'Namespace and name, as they stand before a module or lookup.',
    namespace: 'Namespace of the collection.',
    name: 'Name of the collection.',
    version: 'Release whose options the modules take.',
  },
  params: {},
  run: async (module) => module.finish({ prefix: 'awx.awx', namespace: 'awx', name: 'awx', version: '24.6.1' }),
  examples: [{ title: 'Get the prefix', args: {} }],
});
