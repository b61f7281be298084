// Provisions an organization through to a workflow, on the server that tower_cli.cfg or CONTROLLER_HOST names.
// Usage: node provision.mjs [ORGANIZATION]
import { connect, env } from 'towerkit';

const tower = await connect();

function report(result) {
  console.log(`${result.changed ? 'changed' : 'ok'}: ${result.type} ${result.name}`);
  return result;
}

try {
  // One call's result is the next one's reference.
  const organization = report(await tower.organization({ name: process.argv[2] ?? 'Acme' }));
  const credential = report(
    await tower.credential({
      name: 'Deploy login',
      organization,
      credential_type: 'Machine',
      inputs: { username: 'deploy', password: env('DEPLOY_PASSWORD', 'change-me') },
      update_secrets: false,
    }),
  );
  const project = report(
    await tower.project({
      name: 'Playbooks',
      organization,
      scm_type: 'git',
      scm_url: 'https://github.com/ansible/ansible-tower-samples',
    }),
  );

  // A compound flow: with handle_response: false the task stays open for more writes, until finish().
  const module = await tower.open();
  const wanted = { name: 'Production', organization: organization.id };
  const existing = await module.get_one('inventories', wanted);
  const { item } = await module.create_or_update_if_needed('inventories', existing, wanted, {
    handle_response: false,
    // A hook runs only when its own call changed something.
    on_create: (_, made) => console.log(`hook: inventory ${made.id} is new`),
  });
  for (const name of ['app1.example.org', 'app2.example.org']) {
    const host = { name, inventory: item.id };
    await module.create_if_needed('hosts', await module.get_one('hosts', host), host, { handle_response: false });
  }
  const inventory = report(module.finish());

  const deploy = report(
    await tower.job_template({
      name: 'Deploy',
      organization,
      project,
      inventory,
      playbook: 'hello_world.yml',
      credentials: [credential],
    }),
  );
  report(
    await tower.workflow_job_template({
      name: 'Release',
      organization,
      workflow_nodes: [
        { identifier: 'sync', unified_job_template: project, related: { success_nodes: ['deploy'] } },
        { identifier: 'deploy', unified_job_template: deploy },
      ],
    }),
  );
} finally {
  await tower.close();
}
