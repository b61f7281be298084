import { gatewayOf, PLUGINS } from './harness.ts';

/** Authenticators, their maps and roles, on any gateway. Every name that the tests make begins with `prefix`. */
export function describeLogins(server, prefix: string) {
  const { send, all, one, run, once } = gatewayOf(server);
  const [ldap, radius, oidc, org, role] = ['LDAP', 'Radius', 'OIDC', 'Acme', 'Editor'].map((name) => prefix + name);
  const directory = {
    SERVER_URI: ['ldap://127.0.0.1:9'],
    BIND_DN: 'cn=reader,dc=example',
    BIND_PASSWORD: 'bind-Passw0rd',
    GROUP_TYPE: 'MemberDNGroupType',
    GROUP_TYPE_PARAMS: { name_attr: 'cn', member_attr: 'member' },
    USER_ATTR_MAP: { email: 'mail' },
  };
  const keeping = { update_secrets: false };
  const configurationOf = async (name: string) => (await one('authenticators', name)).configuration;

  afterAll(async () => {
    for (const endpoint of ['authenticators', 'role_definitions', 'teams', 'organizations', 'users'])
      for (const { id } of await all(
        `${endpoint}/?${endpoint === 'users' ? 'username' : 'name'}__startswith=${prefix}`,
      ))
        await send(`${endpoint}/${id}/`, 'DELETE');
  }, 120_000);

  const step = (title: string, work: () => Promise<unknown>) => test(title, () => work().then(() => {}), 120_000);

  step('an authenticator is made, and its secret is not shown', async () => {
    const made = await once('authenticator', {
      name: ldap,
      type: `${PLUGINS}.ldap`,
      configuration: directory,
      ...keeping,
    });
    expect(JSON.stringify(made)).not.toContain('Passw0rd');
    expect(made).toMatchObject({ type: 'gateway_authenticator', name: ldap });
  });

  step('a part of a configuration leaves the rest, and the secret', async () => {
    await once('authenticator', { name: ldap, configuration: { START_TLS: true } });
    expect(await configurationOf(ldap)).toMatchObject({ ...directory, START_TLS: true, BIND_PASSWORD: '$encrypted$' });
  });

  step('a secret is written on every run unless update_secrets is false', async () => {
    expect((await run('authenticator', { name: ldap, configuration: directory })).changed).toBe(true);
  });

  step("enforced goes back to the plugin's defaults, and keeps the secret and the order", async () => {
    const { order } = await one('authenticators', ldap);
    const { BIND_PASSWORD: _, BIND_DN: __, ...configuration } = directory;
    await once('authenticator', { name: ldap, configuration, state: 'enforced' });
    expect(await one('authenticators', ldap)).toMatchObject({ order });
    const defaults = { CONNECTION_OPTIONS: {}, START_TLS: false };
    expect(await configurationOf(ldap)).toEqual({ ...configuration, ...defaults, BIND_PASSWORD: '$encrypted$' });
  });

  step('what the server respells or fills in is no change', async () => {
    const configuration = { SERVER: 'radius.example.org\n', PORT: '1645', SECRET: 'radius-Passw0rd' };
    const args = { name: radius, type: `${PLUGINS}.radius`, configuration, auto_migrate_users_to: ldap };
    await once('authenticator', { ...args, ...keeping, state: 'enforced' });
    for (const [name, plugin, more] of [
      [oidc, 'oidc', { OIDC_ENDPOINT: 'https://127.0.0.1:9' }],
      [`${prefix}GitHub`, 'github_org', { NAME: 'example' }],
    ] as const) {
      const configuration = { KEY: 'client', SECRET: 'client-Passw0rd', ...more };
      await once('authenticator', { name, type: `${PLUGINS}.${plugin}`, configuration, ...keeping, state: 'enforced' });
    }
  });

  step('a type cannot be changed, and another slug is a warning', async () => {
    await expect(run('authenticator', { name: ldap, type: `${PLUGINS}.local` })).rejects.toThrow('cannot be changed');
    const result = await run('authenticator', { name: ldap, slug: 'other' });
    expect(result).toMatchObject({ changed: false, warnings: [expect.stringContaining('keeps the slug')] });
  });

  const map = { name: 'Staff', authenticator: ldap };
  const stored = async (authenticator: string) =>
    all(`authenticator_maps/?authenticator=${(await one('authenticators', authenticator)).id}`);

  step('a map takes another role, other triggers and another type', async () => {
    const outcome = { map_type: 'organization', organization: 'Not yet', role: 'Organization Member' };
    await once('authenticator_map', { ...map, ...outcome, triggers: { always: {} } });
    await once('authenticator_map', { ...map, role: 'Organization Admin' });
    await once('authenticator_map', { ...map, triggers: { never: {} } });
    expect(await stored(ldap)).toMatchObject([{ ...outcome, role: 'Organization Admin' }]);
    expect((await stored(ldap))[0].triggers).toEqual({ never: {} });
    await once('authenticator_map', { ...map, map_type: 'is_superuser' });
    expect(await stored(ldap)).toMatchObject([{ map_type: 'is_superuser', role: null }]);
    await once('authenticator_map', { ...map, map_type: 'allow', triggers: { never: {} }, state: 'enforced' });
    expect(await stored(ldap)).toMatchObject([{ map_type: 'allow', role: null }]);
  });

  step('a check run refuses a map that the server would refuse', async () => {
    const args = { ...map, name: 'Other', triggers: { always: {} } };
    await expect(run('authenticator_map', { ...args, map_type: 'team', role: 'Team Member' }, true)).rejects.toThrow(
      'is needed for the map type team',
    );
    await expect(run('authenticator_map', { ...args, map_type: 'role', role: 'Team Membre' }, true)).rejects.toThrow(
      'Did you mean "Team Member"',
    );
  });

  step('a map is moved once', async () => {
    await once('authenticator_map', { ...map, new_name: 'Crew', new_authenticator: oidc });
    expect([await stored(ldap), await stored(oidc)]).toMatchObject([[], [{ name: 'Crew' }]]);
  });

  step('a role is defined and changed, and a permission that does not exist is named', async () => {
    const args = { name: role, content_type: 'shared.organization', permissions: ['shared.view_organization'] };
    await once('role_definition', args);
    await once('role_definition', { ...args, permissions: [...args.permissions, 'shared.change_organization'] });
    await expect(run('role_definition', { ...args, permissions: ['shared.fly_organization'] }, true)).rejects.toThrow(
      'is not a permission',
    );
  });

  step("roles are given by name, by the gateway's id and by ansible_id, and taken away", async () => {
    const home = (await send('organizations/', 'POST', { name: org })).body;
    const team = (await send('teams/', 'POST', { name: `${prefix}Ops`, organization: home.id })).body;
    const user = (await send('users/', 'POST', { username: `${prefix}ada`, password: 'ada-Passw0rd' })).body;
    const held = async () => (await all(`role_user_assignments/?user=${user.id}`)).map((row) => row.object_id);
    const grant = { user: user.username, role_definition: role };
    await expect(run('role_user_assignment', { ...grant, object: org, state: 'exists' })).rejects.toThrow(
      'not granted',
    );
    await once('role_user_assignment', { ...grant, object_ids: [org] });
    await once('role_user_assignment', { user: user.id, role_definition: 'Team Member', object_id: team.id });
    await once('role_user_assignment', { ...grant, role_definition: 'Platform Auditor' });
    expect((await held()).sort()).toEqual([String(home.id), String(team.id), null].sort());

    const object_ansible_id = home.summary_fields.resource.ansible_id;
    for (const object of [{ object_id: home.id }, { object_ids: [String(home.id)] }, { object_ansible_id }])
      expect((await run('role_user_assignment', { ...grant, ...object, state: 'exists' })).changed).toBe(false);
    await once('role_user_assignment', { ...grant, object_id: org, state: 'absent' });
    await once('role_user_assignment', { ...grant, role_definition: 'Platform Auditor', state: 'absent' });
    expect(await held()).toEqual([String(team.id)]);

    const assignment_objects = [{ name: org, type: 'organizations' }];
    const made = await once('role_team_assignment', { team: team.name, role_definition: role, assignment_objects });
    const [{ id }] = await all(`role_team_assignments/?team=${team.id}`);
    expect(made.assignments).toEqual([{ id, changed: true }]);
  });

  step('a deletion shows what goes along', async () => {
    const plans = [
      await run('role_definition', { name: role, state: 'absent' }, true),
      await run('authenticator', { name: oidc, state: 'absent' }, true),
    ];
    expect(JSON.stringify(plans[0].changes)).toContain(`${prefix}Ops`);
    expect(JSON.stringify(plans[1].changes)).toContain('Crew');
    await once('role_definition', { name: role, state: 'absent' });
    await once('authenticator', { name: oidc, state: 'absent' });
  });
}
