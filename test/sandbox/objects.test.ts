import { HELLO, useSandbox } from './harness.ts';

const { send, get, post, patch, names, project } = useSandbox();

test('filters cross references and many-to-many relations', async () => {
  const { id } = await project();
  const template = await post('job_templates/', { name: 'Pinned', project: id, ...HELLO });
  await post(`job_templates/${template.id}/instance_groups/`, { id: 2 });
  expect(await names('job_templates/?instance_groups__isnull=false')).toEqual(['Pinned']);
  expect(await names('job_templates/?not__instance_groups__name=default')).toEqual(['Demo Job Template']);
  expect(await names('job_templates/?project__organization__name=Default&order_by=-id')).toEqual([
    'Pinned',
    'Demo Job Template',
  ]);
  expect(await names(`job_templates/?or__id__gt=${template.id - 1}&or__credentials__name=x`)).toEqual(['Pinned']);
  expect(await names('credentials/?admin_role__members__username=admin')).toEqual(['Demo Credential']);
  expect(await names('unified_job_templates/?name__startswith=Demo&type=project')).toEqual(['Demo Project']);
});

test('a field that AWX computes on reading cannot be filtered on', async () => {
  expect((await send('GET', 'credentials/?kind=ssh')).status).toBe(400);
  expect(await names('inventories/?total_hosts__gt=0')).toEqual(['Demo Inventory']);
});

test('a repeated query sees changes to every table it crossed', async () => {
  const query = 'hosts/?inventory__organization__name=Renamed';
  expect(await names(query)).toEqual([]);
  await patch('organizations/1/', { name: 'Renamed' });
  expect(await names(query)).toEqual(['localhost']);
  await send('DELETE', 'hosts/1/');
  expect(await names(query)).toEqual([]);
});

test('the inventory script adds tower variables and keeps numbers as written', async () => {
  await patch('hosts/1/', { enabled: false, variables: '{"big": 1e3}' });
  await post('groups/', { name: 'empty', inventory: 1 });
  const tower = { remote_host_enabled: 'false', remote_host_id: 1, remote_tower_enabled: 'false', remote_tower_id: 1 };
  expect(await get('inventories/1/script/?hostvars=1&towervars=1&all=1')).toEqual({
    all: { hosts: ['localhost'], children: ['empty'] },
    _meta: { hostvars: { localhost: { big: 1000, ...tower } } },
  });
});

test('variables may mention !unsafe but not use it', async () => {
  expect((await send('PATCH', 'hosts/1/', { variables: 'a: !unsafe x' })).status).toBe(400);
  await patch('hosts/1/', { variables: 'a: "b: !unsafe x"' });
  expect(await get('hosts/1/variable_data/')).toEqual({ a: 'b: !unsafe x' });
});

test('a copied inventory has its own hosts in its own groups', async () => {
  const group = await post('groups/', { name: 'web', inventory: 1 });
  await post(`groups/${group.id}/hosts/`, { id: 1 });
  const copy = await post('inventories/1/copy/', { name: 'Copy' });
  expect((await get(`hosts/?groups__inventory=${copy.id}`)).results).toMatchObject([{ inventory: copy.id }]);
});

test('deleting an object takes its grants along', async () => {
  const team = await post('teams/', { name: 'Ops', organization: 1 });
  const credential = await post('credentials/', { name: 'Key', team: team.id, credential_type: 1 });
  expect((await get(`teams/${team.id}/roles/`)).results).toMatchObject([
    { name: 'Use', summary_fields: { resource_name: 'Key' } },
  ]);
  expect((await get('role_team_assignments/?content_type__model=credential')).count).toBe(1);
  await send('DELETE', `credentials/${credential.id}/`);
  expect((await get(`teams/${team.id}/roles/`)).count).toBe(0);
  expect((await get('role_team_assignments/')).count).toBe(0);
});

test('notification messages are filled in, and kept when an update leaves them out', async () => {
  const notification_configuration = { url: 'https://hook.invalid', headers: {} };
  const fields = { name: 'Hook', organization: 1, notification_type: 'webhook', notification_configuration };
  const { id } = await post('notification_templates/', { ...fields, messages: { started: { message: 'a' } } });
  expect((await patch(`notification_templates/${id}/`, { messages: { started: { body: '{}' } } })).messages).toEqual({
    started: { message: 'a', body: '{}' },
    success: null,
    error: null,
    workflow_approval: null,
  });
});

test.each([
  ['FREQ=YEARLY;INTERVAL=1;BYMONTH=2;BYMONTHDAY=30', null],
  ['FREQ=HOURLY;INTERVAL=1 EXRULE:FREQ=HOURLY;INTERVAL=1;BYDAY=SU', '2090-01-02T00:00:00Z'],
])('the rule %s next runs at %s', async (rule, next_run) => {
  const rrule = `DTSTART:20900101T030000Z RRULE:${rule}`;
  expect(await post('schedules/', { name: 'x', unified_job_template: 1, rrule })).toMatchObject({ next_run });
});
