import { each, flag, integer, json, type Model, type Models, parent, READ_ONLY, ref, text } from '../engine/schema.ts';

function events(type: string, order: string): Model {
  return {
    type: `${type}_event`,
    fields: {
      [type]: parent(`${type}s`),
      ...each('event uuid host_name play task playbook stdout', text()),
      ...each('counter start_line end_line verbosity', integer()),
      ...each('failed changed', flag()),
      event_data: json(),
    },
    only: 'details',
    without: READ_ONLY,
    order: [order],
    owner: type,
  };
}

export const EVENTS: Models = {
  job_events: events('job', 'start_line'),
  project_update_events: events('project_update', 'start_line'),
  inventory_update_events: events('inventory_update', 'start_line'),
  ad_hoc_command_events: events('ad_hoc_command', '-id'),
  job_host_summaries: {
    type: 'job_host_summary',
    fields: {
      job: parent('jobs'),
      host: ref('hosts'),
      host_name: text(),
      ...each('changed dark failures ok skipped ignored rescued', integer()),
      processed: integer(1),
      failed: flag(),
    },
    only: 'details',
    without: READ_ONLY,
    owner: 'job',
  },
};
