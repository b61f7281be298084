import { fill } from '../support/every-type.ts';
import { type Harness, openHarness } from '../support/harness.ts';

let harness: Harness;
beforeAll(async () => {
  harness = await openHarness();
  await fill(harness.runner);
});
afterAll(() => harness.close());

const assetsOf = async (args) => (await harness.run('export', args)).assets as Record<string, { name; related }[]>;
const north = { name: 'Dump North', type: 'organization' };

test('exports all fourteen kinds when none is named, less what is built in', async () => {
  const result = await harness.run('export', {});
  expect(result.changed).toBe(false);
  expect(Object.keys(result.assets)).toHaveLength(14);
  expect(result.assets).toMatchObject({ credential_types: [{ name: 'Dump API' }] });
});

test('selects by name, id, named URL or all, and gives only those kinds', async () => {
  const { id } = await harness.run('organization', { name: 'Dump South' });
  const assets = await assetsOf({
    organizations: ['Default', id],
    teams: 'Operators',
    inventory: ['Production++Dump South'],
    projects: 'all',
  });
  expect(Object.entries(assets).map(([kind, list]) => `${kind} ${list.length}`)).toEqual([
    'organizations 2',
    'teams 2',
    'projects 2',
    'inventory 1',
  ]);
  expect(assets.inventory[0].related.hosts).toMatchObject([{ name: 'web1' }]);
});

test('warns of a name that matches nothing', async () => {
  expect(await harness.run('export', { teams: ['Nobody'], inventory: ['Nothing'] })).toMatchObject({
    assets: { teams: [], inventory: [] },
    warnings: expect.arrayContaining(['There is no team "Nobody" to export.']),
  });
});

test('writes references as natural keys, and what an object holds under related', async () => {
  const [template] = (await assetsOf({ job_templates: 'Site' })).job_templates;
  expect(template).toMatchObject({
    project: { name: 'Site', organization: north, type: 'project' },
    execution_environment: null,
    natural_key: { name: 'Site', organization: north, type: 'job_template' },
    related: {
      labels: [{ name: 'nightly', organization: north, natural_key: { type: 'label' } }],
      schedules: [{ name: 'Nightly', inventory: null, extra_data: { pin: '$encrypted$' } }],
      survey_spec: { name: 'Questions' },
    },
  });
  expect(template.related.credentials).toContainEqual({
    name: 'Login',
    organization: north,
    credential_type: { name: 'Machine', kind: 'ssh', type: 'credential_type' },
    type: 'credential',
  });
});

test('writes an approval as the request that creates it', async () => {
  const [workflow] = (await assetsOf({ workflow_job_templates: 'Rollout++Dump North' })).workflow_job_templates;
  const node = workflow.related.workflow_nodes.find(({ identifier }) => identifier === 'ask');
  expect(node).not.toHaveProperty('unified_job_template');
  expect(node.related).toMatchObject({
    create_approval_template: { name: 'Go?', description: '', timeout: 60 },
    always_nodes: [{ identifier: 'run', type: 'workflow_job_template_node' }],
  });
});
