import { defineModule, p } from '../src/kit.ts';
import { JOB_RETURNS, waitOptions } from './shared/jobs.ts';
import { launch, resolveIn, wait } from './shared/launch.ts';

export const inventory_source_update = defineModule({
  summary: 'Sync an inventory source.',
  params: {
    name: p.ref('inventory_sources', { required: true, aliases: ['inventory_source'], help: 'Source to sync.' }),
    inventory: p.ref('inventories', { required: true, help: 'Inventory that it belongs to.' }),
    organization: p.ref('organizations', { help: 'Organization that the inventory is in.' }),
    wait: wait(false),
    ...waitOptions,
  },
  joins: { SOURCE: 'The inventory source.', TARGET: 'Its inventory.' },
  returns: JOB_RETURNS,
  async run(module, args) {
    const inventory = await resolveIn(module, 'inventories', args.inventory, args.organization);
    const source = await module.resolve('inventory_sources', args.name, { within: { inventory: inventory.id } });
    module.offer({ SOURCE: source, TARGET: inventory });
    const path = `inventory_sources/${source.id}/update`;
    const { id } = await launch(module, { path, type: 'inventory_update', name: source.name }, args);
    return module.finish({ id });
  },
  examples: [
    {
      title: 'Rebuild a constructed inventory',
      args: { name: 'Auto-created source for: Everything', inventory: 'Everything', wait: true },
    },
  ],
});
