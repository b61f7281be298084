import { syncOn } from '../sync/harness.ts';
import { disagreements, refusedTasks } from '../sync/refused-tasks.ts';

const { CONTROLLER_HOST: url, CONTROLLER_USERNAME: username, CONTROLLER_PASSWORD: password } = process.env;
const server = { url, username, password };
const { api } = syncOn(server);
const KINDS = ['workflow_job_templates', 'job_templates', 'inventories', 'projects', 'credentials', 'organizations'];

test.each(Object.keys(refusedTasks('').cases))(
  'a check run refuses just what the server does: %s',
  async (subject) => {
    const prefix = `towerkit-refusals-${Date.now().toString(36)}`;
    const { setup, cases } = refusedTasks(prefix);
    try {
      expect(await disagreements(server, setup, cases[subject])).toEqual([]);
    } finally {
      for (const kind of KINDS)
        for (const { id } of (await api(`${kind}/?name__startswith=${prefix}&page_size=200`)).results)
          await api(`${kind}/${id}/`, 'DELETE');
    }
  },
  600_000,
);
