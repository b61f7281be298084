import { type Harness, openHarness } from '../support/harness.ts';

let h: Harness;
beforeEach(async () => {
  h = await openHarness();
});
afterEach(() => h.close());

const check = { check: true };

describe('application', () => {
  const app = { name: 'A', organization: 'Default', authorization_grant_type: 'password', client_type: 'confidential' };

  test('its secret is in the first result, and kept out of all output', async () => {
    const { client_id, client_secret, changes } = await h.run('application', app);
    expect(client_secret).toMatch(/^\w{20,}$/);
    expect(JSON.stringify(changes)).not.toContain(client_secret);
    expect(h.runner.secrets.redact(client_secret)).toBe('********');
    expect(await h.run('application', app)).toMatchObject({ changed: false, client_id });
  });

  test('redirect_uris are stored as one text, and can be cleared', async () => {
    const { id } = await h.run('application', { ...app, redirect_uris: ['https://a.example', 'https://b.example'] });
    expect((await h.api(`applications/${id}/`)).redirect_uris).toBe('https://a.example https://b.example');
    const same = { ...app, redirect_uris: 'https://a.example https://b.example' };
    expect((await h.run('application', same)).changed).toBe(false);
    await h.run('application', { ...app, redirect_uris: [] });
    expect((await h.api(`applications/${id}/`)).redirect_uris).toBe('');
  });

  test('a new grant type, which the server would ignore, is refused', async () => {
    await h.run('application', app);
    await expect(h.run('application', { ...app, authorization_grant_type: 'authorization-code' })).rejects.toThrow(
      'cannot be changed from password to authorization-code',
    );
  });
});

describe('token', () => {
  const factOf = (result) => result.ansible_facts.controller_token;

  test('logs in, revokes itself, and appears in no diff', async () => {
    const result = await h.run('token', { description: 'CI' });
    const token = factOf(result);
    expect(result.ansible_facts).toEqual({ controller_token: token, tower_token: token });
    expect(result).toMatchObject({ name: 'CI', changes: [{ action: 'create', type: 'token', name: 'CI' }] });
    expect(JSON.stringify(result.changes)).not.toContain(token.token);
    expect(h.runner.secrets.redact(token.token)).toBe('********');
    await h.run('token', { existing_token: token, controller_oauthtoken: token, state: 'absent' });
    expect((await h.api(`tokens/?id=${token.id}`)).count).toBe(0);
  });

  test('a check run can use and revoke the token that it plans', async () => {
    const token = factOf(await h.run('token', {}, check));
    const args = { existing_token: token, controller_oauthtoken: token, state: 'absent' };
    expect((await h.run('token', args, check)).changed).toBe(true);
    expect((await h.run('token', args, check)).changed).toBe(false);
  });

  test('a map without an id revokes nothing', async () => {
    await expect(h.run('token', { existing_token: { token: 'abcdef' }, state: 'absent' })).rejects.toThrow('has no id');
  });
});

describe('role definitions', () => {
  const role = { name: 'R', content_type: 'awx.project', permissions: ['awx.view_project', 'awx.use_project'] };
  const grant = { role_definition: 'Inventory Use', user: 'admin', object_id: 1 };

  test('the order and the service of permissions make no change', async () => {
    await h.run('role_definition', role);
    const respelt = { ...role, content_type: 'local.project', permissions: ['local.use_project', 'awx.view_project'] };
    expect((await h.run('role_definition', respelt)).changed).toBe(false);
  });

  test('a new content type is refused', async () => {
    await h.run('role_definition', role);
    await expect(h.run('role_definition', { ...role, content_type: 'awx.inventory' })).rejects.toThrow(
      'cannot be changed from awx.project to awx.inventory',
    );
  });

  test('a check run sees the assignments that it plans', async () => {
    const changed = async (state) => (await h.run('role_user_assignment', { ...grant, state }, check)).changed;
    const states = [
      await changed('present'),
      await changed('present'),
      await changed('absent'),
      await changed('absent'),
    ];
    expect(states).toEqual([true, false, true, false]);
  });

  test('revoking leaves the same role on another object', async () => {
    const { id } = await h.run('inventory', { name: 'Other', organization: 'Default' });
    await h.run('role_user_assignment', grant);
    expect((await h.run('role_user_assignment', { ...grant, object_id: id, state: 'absent' })).changed).toBe(false);
    expect((await h.run('role_user_assignment', { ...grant, state: 'absent' })).changes).toMatchObject([
      { action: 'delete', name: 'Inventory Use for admin' },
    ]);
  });

  test('a missing holder fails a grant, and has nothing to revoke', async () => {
    await expect(h.run('role_user_assignment', { ...grant, user: 'nobody' })).rejects.toThrow('"nobody"');
    expect((await h.run('role_user_assignment', { ...grant, user: 'nobody', state: 'absent' })).changed).toBe(false);
  });
});
