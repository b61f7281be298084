// The properties of a diff, for two sandboxes and for two real servers.
import { modules } from '../../modules/index.ts';
import { identityFields } from '../../src/catalog/index.ts';
import { catalogOf } from '../../src/core/index.ts';
import { walkOf } from '../sync/estates.ts';
import { editorOn } from '../sync/raw-edits.ts';
import { configOf, drawWorkflow, everyTypeFile, type Servers, type Side, shuffled } from './harness.ts';

const catalog = catalogOf(modules);
const NODES = 'workflow_job_template_nodes';
const NORTH = { organization__name: 'Dump North' };

/** What people make in the web UI or over the API, where the server chooses names and spellings. */
async function addByHand(side: Side, seed: number, index: number) {
  const organization = (await side.find('organizations', { name: 'Dump North' })).id;
  const site = (await side.find('job_templates', { name: 'Site' })).id;
  const inventory = await side.find('inventories', { name: 'Production', ...NORTH });
  const drawn = await side.post('workflow_job_templates', { name: 'Drawn', organization });
  const nodes = [{ approval: 'Start?' }, ...Array(4).fill({ unified_job_template: site })];
  const edges = [
    [0, 'success', 1],
    [0, 'success', 2],
    [1, 'always', 3],
    [2, 'failure', 4],
  ];
  await drawWorkflow(side, drawn.id, nodes, edges, seed);
  const variables = index ? '{"b": [1, 2], "a": {"y": true, "x": "1"}}' : '# why\na: {x: "1", y: yes}\nb:\n- 1\n- 2';
  await side.post('hosts', { name: 'spelt', inventory: inventory.id, variables });
  // A constructed inventory's source keeps the name that it was given first.
  const made = await side.post('constructed_inventories', { name: index ? 'Old' : 'Renamed', organization });
  await side.patch(`inventories/${made.id}`, { name: 'Renamed' });
  const environment = await side.find('execution_environments', { name: 'Dump EE' });
  await side.patch('settings/all', { DEFAULT_EXECUTION_ENVIRONMENT: environment.id, TOWER_URL_BASE: side.server.url });
  // Whichever of these comes first decides which definition mirrors the read role.
  const looker = { name: 'Looker', content_type: 'awx.inventory', permissions: ['awx.view_inventory'] };
  const steps = [
    { controller_role_definitions: [looker] },
    { controller_roles: [{ user: 'dump-ann', role: 'read', inventories: ['Webs', 'Built'] }] },
  ];
  for (const step of index ? steps.toReversed() : steps) await side.apply(step);
  await side.apply({
    controller_role_user_assignments: [{ user: 'dump-ann', role_definition: 'Looker', object: 'Webs' }],
  });
  const credential_type = (await side.find('credential_types', { name: 'Machine' })).id;
  for (const username of shuffled(['dump-ann', 'dump.ann'], seed)) {
    const user = (await side.find('users', { username })).id;
    await side.post('credentials', { name: 'Mine', credential_type, user, inputs: { username } });
  }
}

/** Builds both servers from the same files, each in an order of its own, and holds that they have no diff. */
export async function expectEqualBuilds({ cli, onBoth, lines }: Servers, seed: number) {
  const [{ variables }] = walkOf('Walk', seed, 1);
  await onBoth(async (side, index) => {
    const order = seed * 2 + index;
    const mixed = Object.entries(variables).map(([list, items]) => [list, shuffled<object>(items, order)]);
    const sources = [cli.write(`every-type-${index}.yml`, everyTypeFile(order)), Object.fromEntries(mixed)];
    for (const source of index ? sources.toReversed() : sources) await side.apply(source);
    await addByHand(side, order, index);
  });
  expect(await lines()).toEqual([]);
  expect(await lines('--organization', 'Dump North')).toEqual([]);
}

const template = 'job_template "Site" in Dump North';
const production = 'in Production in Dump North';
const site = (to: Side) => to.at('job_templates', 'Site');
const web1 = (to: Side) => to.at('hosts', 'web1', { inventory__organization__name: 'Dump North' });
const idOf = async (path: Promise<string>) => Number((await path).split('/')[1]);

/** Edits of the second server, each with all that it adds to the diff. `UUID` stands for a generated identifier. */
const EDITS: [edit: (to: Side) => Promise<unknown>, ...lines: string[]][] = [
  [async (to) => to.patch(await site(to), { forks: 7 }), `~ ${template} forks: 0 -> 7`],
  [
    async (to) =>
      to.patch(await site(to), {
        inventory: await idOf(to.at('inventories', 'Production', { organization__name: 'Dump South' })),
      }),
    `~ ${template} inventory: "Production" -> "inventory \\"Production\\" in Dump South"`,
  ],
  [
    async (to) => to.patch(await to.at('hosts', 'spelt'), { variables: 'b: [1, 2]\na: {x: 1, y: true}' }),
    `~ host "spelt" ${production} variables.a.x: "1" -> 1`,
  ],
  [
    async (to) => to.patch(await web1(to), { variables: '{"rack": 1, "ansible_password": "hush-hush-other"}' }),
    `~ host "web1" ${production} variables.ansible_password: "********" -> "********" (the hidden values differ)`,
  ],
  [
    async (to) => to.post(`${await to.at('groups', 'web')}/hosts`, { id: await idOf(web1(to)), disassociate: true }),
    `~ group "web" ${production} hosts: "web1" -> unset`,
  ],
  [
    async (to) => {
      const [path, id] = [`${await site(to)}/instance_groups`, await idOf(to.at('instance_groups', 'default'))];
      await to.post(path, { id, disassociate: true });
      await to.post(path, { id });
    },
    `~ ${template} instance_groups: ["default","dump-edge"] -> ["dump-edge","default"]`,
  ],
  [
    async (to) =>
      to.patch(await to.at('credentials', 'Mine', { admin_role__members__username: 'dump.ann' }), {
        inputs: { username: 'dump.ann', password: 'hush-hush' },
      }),
    '~ credential "Mine" (Machine) of dump.ann inputs.password: unset -> "********"',
  ],
  [
    async (to) => {
      const workflow_job_template = await idOf(to.at('workflow_job_templates', 'Drawn'));
      const { results } = await to.api(`${NODES}/?workflow_job_template=${workflow_job_template}`);
      await to.patch(`${NODES}/${results.find((node) => node.always_nodes.length).id}`, { limit: 'db' });
    },
    '~ workflow_job_template_node "UUID" in Drawn in Dump North (runs job_template "Site") limit: unset -> "db"',
  ],
  [
    (to) => to.apply({ controller_roles: [{ user: 'dump.ann', role: 'read', project: 'Site' }] }),
    '~ user "dump.ann" roles: unset -> "read on project Site" (project "Site" in Dump North)',
  ],
  [
    (to) =>
      to.apply({
        controller_role_user_assignments: [{ user: 'dump.ann', role_definition: 'Inventory Use', object: 'Webs' }],
      }),
    '+ role_user_assignment "Inventory Use" on inventory "Webs" in Dump North for user "dump.ann"',
  ],
  [
    async (to) => to.remove(await to.at('schedules', 'Nightly', { enabled: false })),
    '- schedule "Nightly" in project Site in Dump North',
  ],
  [
    async (to) => to.post('teams', { name: 'New', organization: await idOf(to.at('organizations', 'Dump South')) }),
    '+ team "New" in Dump South',
  ],
  [
    async (to) => to.patch(await to.at('instance_groups', 'default'), { max_forks: 40 }),
    '~ instance_group "default" max_forks: 0 -> 40',
  ],
  [(to) => to.patch('settings/all', { MAX_FORKS: 99 }), '~ settings "all" MAX_FORKS: 150 -> 99'],
];

const without = (lines: string[], others: string[]) => lines.filter((line) => !others.includes(line));

export async function expectKnownEdits({ to, lines }: Servers) {
  let before = await lines();
  for (const [edit, ...expected] of EDITS) {
    await edit(to);
    const after = await lines();
    const added = without(after, before).map((line) => line.replace(/[\da-f-]{36}/g, 'UUID'));
    expect({ added, gone: without(before, after) }).toEqual({ added: expected, gone: [] });
    before = after;
  }
}

/** A system auditor gets a superuser's diff. A user with a few roles gets one that says how little it is worth. */
export async function expectOtherLogins({ cli, onBoth, diff }: Servers) {
  const password = 'login-Passw0rd';
  await onBoth((side) =>
    side.apply({
      controller_user_accounts: [
        { username: 'auditor', password, is_system_auditor: true },
        { username: 'runner', password },
      ],
      controller_roles: [
        { user: 'runner', role: 'execute', job_template: 'Site', workflow: 'Drawn' },
        { user: 'runner', role: 'read', inventory: { name: 'Production', organization: 'Dump North' } },
      ],
    }),
  );
  const diffAs = async (username: string) => {
    const [from, to] = await onBoth(async ({ server }, index) =>
      cli.write(`${username}-${index}.cfg`, configOf({ url: server.url, username, password })),
    );
    return cli.run(['diff', '--from', from, '--to', to, '--json', '--detailed-exitcode']);
  };
  expect((await diffAs('auditor')).json).toEqual(await diff());
  const { code, json } = await diffAs('runner');
  expect([code, json.msg]).toEqual([3, undefined]);
  expect(json.unchecked.filter(({ what }) => what === 'limited login')).toHaveLength(2);
}

/** Every fact in a diff, including the fields of the objects that only one server has. */
function factsOf({ changes }) {
  return changes.flatMap(({ action, type, name, title, fields }) =>
    [...(action === 'update' ? [] : [{}]), ...fields].map((field) =>
      JSON.stringify({ action, type, name, title, ...field }),
    ),
  );
}

/**
 * Edits the second server at random. The diff changes whenever that server's dump does, and only in facts about the
 * edited object. After an edit of one plain field they are about that field alone. Gives how many edits showed.
 */
export async function expectRandomEdits({ cli, to, diff }: Servers, seed: number, rounds: number) {
  let [written, row] = [undefined, undefined];
  const edit = editorOn(async (path, method, body) => {
    if (!method) return to.api(path);
    const [endpoint, id, relation] = path.split('/');
    written = { method, endpoint, relation, body };
    row = /^\d+$/.test(id) ? await to.api(`${endpoint}/${id}/`) : body;
    return to.api(path, method, body);
  }, seed);
  const { url, username, password } = to.server;
  const env = { CONTROLLER_HOST: url, CONTROLLER_USERNAME: username, CONTROLLER_PASSWORD: password };
  const state = async () => ({ facts: factsOf(await diff()), dump: (await cli.run('dump', { env })).stdout });
  let [before, shown] = [await state(), 0];
  for (let round = 0; round < rounds; round++) {
    const story = `seed ${seed}, round ${round}: ${await edit()}`;
    const after = await state();
    const moved = [...without(after.facts, before.facts), ...without(before.facts, after.facts)].map((fact) =>
      JSON.parse(fact),
    );
    const dumpChanged = after.dump !== before.dump;
    before = after;
    // A dump shows neither that a secret in variables has changed, nor that a role's mirror has been deleted.
    const undumped = (fact) => JSON.stringify(fact).includes('********') || fact.type.endsWith('_assignment');
    if (dumpChanged) expect([story, moved]).not.toEqual([story, []]);
    else expect([story, moved.filter((fact) => !undumped(fact))]).toEqual([story, []]);
    if (!moved.length) continue;
    shown++;
    const { method, endpoint, relation, body } = written;
    const kind = catalog.kind(endpoint);
    const [field = ''] = method === 'PATCH' ? Object.keys(body) : [];
    const moves = [...identityFields(kind), kind.organizationFrom].includes(field);
    const name = catalog.nameOf(row, kind);
    const isAbout = (fact): boolean => {
      if (endpoint === 'settings') return fact.path === field;
      if (endpoint.endsWith('_assignments')) return `${fact.type}s` === endpoint;
      if (endpoint === 'workflow_approval_templates') return fact.path === `approval_node.${field}` || !fact.path;
      const own = fact.type === kind.type && (fact.name === name || Boolean(kind.hasGeneratedName?.(row)));
      if (kind.fields.includes(field) && !moves) return own && fact.path?.startsWith(field);
      // The server deletes a label that nothing has any more.
      if (relation && relation !== 'roles') return own || fact.type === 'label';
      return own || [name, body?.[field]].some((one) => JSON.stringify(fact).includes(one));
    };
    // A deletion or a move takes other objects along, so there the edited object only has to be among them.
    const strays =
      method === 'DELETE' || moves ? (moved.some(isAbout) ? [] : moved) : moved.filter((fact) => !isAbout(fact));
    expect([story, strays]).toEqual([story, []]);
  }
  return shown;
}
