import { type Harness, openHarness } from '../support/harness.ts';

describe.each([
  ['a lone task', {}],
  ['a run', { batch: true }],
])('references in %s', (_, style) => {
  let h: Harness;
  beforeEach(async () => {
    h = await openHarness(style);
  });
  afterEach(() => h.close());

  const inventoryOf = async (inventory, check = false) =>
    (await h.run('host', { name: 'h', inventory }, { check })).changes[0].parent;

  test.each([false, true])('may be a name, id, named URL, natural key or result (check: %s)', async (check) => {
    await h.run('organization', { name: 'A+B' }, { check });
    const made = await h.run('inventory', { name: 'Farm/1 #%&', organization: 'A+B' }, { check });
    const forms = [
      made,
      made.id,
      String(made.id),
      'Farm/1 #%&',
      'Farm/1 #%&++A[+]B',
      { name: 'Farm/1 #%&', organization: { name: 'A+B' } },
    ];
    for (const [index, inventory] of forms.entries()) {
      const { changes } = await h.run('host', { name: `h${index}`, inventory }, { check });
      expect(changes[0].parent).toBe('Farm/1 #%&');
    }
  });

  test('a named URL may leave the organization empty, but `C++` is not `C`', async () => {
    await h.run('credential', { name: 'C', organization: 'Default', credential_type: 'Vault' });
    const { changes } = await h.run('job_template', { name: 'Demo Job Template', credentials: ['C++Vault+vault++'] });
    expect(changes.at(-1).fields).toEqual([{ path: 'credentials', after: 'C' }]);
    await h.run('inventory', { name: 'C', organization: 'Default' });
    await expect(inventoryOf('C++')).rejects.toThrow('not found');
  });

  test('a result of the wrong type is refused', async () => {
    const team = await h.run('team', { name: 'Ops', organization: 'Default' });
    await expect(inventoryOf(team)).rejects.toThrow('team "Ops" was given where');
  });

  test('digits are a name first; a number that could be either is an error', async () => {
    await h.run('inventory', { name: '1', organization: 'Default' });
    expect(await inventoryOf('1')).toBe('1');
    await expect(inventoryOf(1)).rejects.toThrow(/matches 2 objects.*"1".*"Demo Inventory"/);
  });

  test("digits as the task's own name are never an id", async () => {
    expect((await h.run('organization', { name: '1', state: 'absent' })).changed).toBe(false);
    expect(await h.run('organization', { name: 1, description: 'by id' })).toMatchObject({ id: 1, name: 'Default' });
  });

  test('a near miss is suggested', async () => {
    await expect(inventoryOf('Demo Inventroy')).rejects.toThrow(
      '"Demo Inventroy" was not found. Did you mean "Demo Inventory"?',
    );
  });

  test('a group takes hosts only from its own inventory', async () => {
    await h.run('inventory', { name: 'Farm', organization: 'Default' });
    await expect(h.run('group', { name: 'g', inventory: 'Farm', hosts: ['localhost'] })).rejects.toThrow('not found');
  });

  test("a stated organization keeps a deletion from another's namesake", async () => {
    await h.run('organization', { name: 'Other' });
    const schedule = { name: 'S', unified_job_template: 'Demo Job Template' };
    await h.run('schedule', { ...schedule, rrule: 'DTSTART:20400101T000000Z RRULE:FREQ=DAILY;INTERVAL=1' });
    expect((await h.run('schedule', { ...schedule, organization: 'Other', state: 'absent' })).changed).toBe(false);
    expect((await h.run('schedule', { ...schedule, organization: 'Default', state: 'absent' })).changed).toBe(true);
  });

  test('a check run sees its own deletions and renames, and a real task does not', async () => {
    await h.run('inventory', { name: 'Demo Inventory', new_name: 'Renamed', organization: 'Default' }, { check: true });
    expect(await inventoryOf('Renamed', true)).toBe('Renamed');
    await expect(inventoryOf('Demo Inventory', true)).rejects.toThrow('not found');
    await h.run('inventory', { name: 'Renamed', organization: 'Default', state: 'absent' }, { check: true });
    await expect(inventoryOf('Renamed', true)).rejects.toThrow('not found');
    expect(await inventoryOf('Demo Inventory')).toBe('Demo Inventory');
  });

  test('an object that was planned and then really made is found once', async () => {
    for (const check of [true, false]) await h.run('inventory', { name: 'Farm', organization: 'Default' }, { check });
    expect(await inventoryOf('Farm', true)).toBe('Farm');
  });
});
