/** An organization with custom roles, older roles and their mirrors. Every name begins with `org`. */
export function customRoles(org: string) {
  const [ann, bob, ops, servers] = ['ann', 'bob', 'ops', 'servers'].map((name) => `${org}-${name}`);
  const [runner, hook] = [`${org} runner`, `${org} hook`];
  const inOrg = (name: string) => ({ name, organization: org });
  return {
    controller_organizations: [{ name: org }],
    controller_user_accounts: [ann, bob].map((user) => ({ user, password: 'x-Passw0rd', update_secrets: false })),
    controller_teams: [inOrg(ops)],
    controller_inventories: [inOrg(servers), inOrg(`${org}-spare`)],
    controller_notifications: [
      {
        ...inOrg(hook),
        notification_type: 'webhook',
        notification_configuration: { url: 'https://hook.invalid', headers: {} },
      },
    ],
    controller_roles: [{ user: ann, inventory: servers, roles: ['use', 'read', 'adhoc'] }],
    controller_role_definitions: [
      { name: runner, content_type: 'awx.inventory', permissions: ['awx.view_inventory', 'awx.change_inventory'] },
    ],
    controller_role_user_assignments: [
      { user: bob, role_definition: runner, object_ids: [servers, `${org}-spare`] },
      { user: bob, role_definition: 'Organization Inventory Admin', object: org },
      { user: ann, role_definition: 'NotificationTemplate Admin', object: inOrg(hook) },
    ],
    controller_role_team_assignments: [
      {
        team: ops,
        role_definition: 'Inventory Update',
        assignment_objects: [{ ...inOrg(servers), type: 'awx.inventory' }],
      },
    ],
  };
}

/** Every assignment whose holder's name begins with `prefix`, as `holder: definition on object`. */
export async function assignmentsOn({ api }, prefix: string): Promise<string[]> {
  const lists = await Promise.all(['user', 'team'].map((type) => api(`role_${type}_assignments/?page_size=200`)));
  return lists
    .flatMap(({ results }) => results)
    .map(
      ({ summary_fields: { user, team, role_definition, content_object } }) =>
        `${user?.username ?? team.name}: ${role_definition.name} on ${content_object?.name ?? 'all'}`,
    )
    .filter((line) => line.startsWith(prefix))
    .sort();
}
