// The floor: a plain script that sends only the requests that a piece of work needs, as many at a time as towerkit does.
// It knows what is on the server, compares nothing and checks nothing. Usage: floor.mjs WORK FILE
import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import pLimit from 'p-limit';

const { CONTROLLER_HOST, CONTROLLER_USERNAME, CONTROLLER_PASSWORD, CONTROLLER_OAUTH_TOKEN } = process.env;
const [work, file] = process.argv.slice(2);
const lists = JSON.parse(readFileSync(file, 'utf8'));
const limit = pLimit(8);
let authorization = `Basic ${btoa(`${CONTROLLER_USERNAME}:${CONTROLLER_PASSWORD}`)}`;

function send(method, path, body) {
  return limit(async () => {
    const headers = { authorization, 'content-type': 'application/json' };
    const reply = await fetch(`${CONTROLLER_HOST}/api/v2/${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`${method} ${path}: ${reply.status} ${text}`);
    return JSON.parse(text || 'null');
  });
}

const get = (path) => send('GET', path);
const post = (path, body) => send('POST', `${path}/`, body);
const each = (items, act) => Promise.all(items.map(act));
const chunks = (items, size) =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, index) => items.slice(index * size, (index + 1) * size));

/** As many rows as `items` has members, with all pages asked for at once. */
async function rows(endpoint, items) {
  const pages = await each(chunks(items, 200), (_, index) => get(`${endpoint}/?page_size=200&page=${index + 1}`));
  return pages.flatMap(({ results }) => results);
}

/** The script of each declared inventory, with its id. */
async function scripts() {
  const names = new Set(lists.controller_inventories.map(({ name }) => name));
  const inventories = (await rows('inventories', lists.controller_inventories)).filter(({ name }) => names.has(name));
  return each(inventories, async ({ id }) => ({
    id,
    ...(await get(`inventories/${id}/script/?hostvars=1&towervars=1&all=1`)),
  }));
}

async function plan() {
  const workflows = lists.controller_workflows;
  const wanted = {
    organizations: lists.controller_organizations,
    users: lists.controller_user_accounts,
    teams: lists.controller_teams,
    credentials: lists.controller_credentials,
    projects: lists.controller_projects,
    groups: lists.controller_groups,
    job_templates: lists.controller_templates,
    workflow_job_templates: workflows,
    workflow_job_template_nodes: workflows.flatMap((workflow) => workflow.workflow_nodes),
    schedules: lists.controller_schedules,
    role_team_assignments: lists.controller_roles,
  };
  await Promise.all([scripts(), ...Object.entries(wanted).map(([endpoint, items]) => rows(endpoint, items))]);
}

async function planHosts() {
  const [{ id }] = await scripts();
  await get(`hosts/?inventory=${id}&not__description=${encodeURIComponent(lists.controller_hosts[0].description)}`);
}

async function pruneHosts() {
  const kept = new Set(lists.controller_hosts.map(({ name }) => name));
  const [{ _meta }] = await scripts();
  const strays = Object.entries(_meta.hostvars).flatMap(([name, host]) => (kept.has(name) ? [] : host.remote_tower_id));
  await each(chunks(strays, 250), (hosts) => post('bulk/host_delete', { hosts }));
}

/** Builds the estate. Each object is created as soon as those that it refers to are there. */
async function apply() {
  const [made, all] = [new Map(), []];
  const idOf = async (name) => (await made.get(name)).id;
  const create = (items, make) => {
    for (const item of items)
      all.push(made.set(item.name ?? item.username, make(item)).get(item.name ?? item.username));
  };
  const REFERENCES = ['organization', 'inventory', 'project', 'unified_job_template'];
  const body = async (item) => {
    const values = await each(Object.entries(item), async ([field, value]) => {
      if (REFERENCES.includes(field)) return [field, await idOf(value.name ?? value)];
      return [field, /variables|vars/.test(field) ? JSON.stringify(value) : value];
    });
    return Object.fromEntries(values);
  };
  const at = (endpoint) => async (item) => post(endpoint, await body(item));
  const machine = get('credential_types/?name=Machine').then(({ results }) => results[0].id);

  create(lists.controller_organizations, at('organizations'));
  create(lists.controller_projects, async (item) => {
    let project = await at('projects')(item);
    // A template can name a playbook only once the project has been synced.
    while (project.status !== 'successful') {
      if (/failed|error/.test(project.status)) throw new Error(`The sync of ${item.name} failed.`);
      project = await setTimeout(2000).then(() => get(`projects/${project.id}/`));
    }
    return project;
  });
  create(lists.controller_user_accounts, at('users'));
  create(lists.controller_teams, at('teams'));
  create(lists.controller_credentials, async (item) => at('credentials')({ ...item, credential_type: await machine }));
  create(lists.controller_inventories, async (item) => {
    const inventory = await at('inventories')(item);
    const own = lists.controller_hosts.filter((host) => host.inventory === item.name);
    const hosts = own.map(({ name, variables }) => ({ name, variables: JSON.stringify(variables) }));
    for (const host of (await post('bulk/host_create', { inventory: inventory.id, hosts })).hosts)
      made.set(host.name, host);
    return inventory;
  });
  create(lists.controller_groups, async ({ hosts, ...item }) => {
    const { id } = await at('groups')(item);
    await each(hosts, async (host) => post(`groups/${id}/hosts`, { id: await idOf(host) }));
  });
  create(lists.controller_templates, async ({ credentials, ...item }) => {
    const template = await at('job_templates')(item);
    await each(credentials, async (name) => post(`job_templates/${template.id}/credentials`, { id: await idOf(name) }));
    return template;
  });
  create(lists.controller_workflows, async ({ workflow_nodes, ...item }) => {
    const { id } = await at('workflow_job_templates')(item);
    const nodes = await each(workflow_nodes, at(`workflow_job_templates/${id}/workflow_nodes`));
    await each(nodes.slice(1), (node, index) =>
      post(`workflow_job_template_nodes/${nodes[index].id}/success_nodes`, { id: node.id }),
    );
  });
  create(lists.controller_schedules, at('schedules'));
  const grants = each(lists.controller_roles, async ({ teams: [team], job_templates: [template] }) => {
    const { id } = (await made.get(template)).summary_fields.object_roles.execute_role;
    await post(`teams/${await idOf(team)}/roles`, { id });
  });
  await Promise.all([...all, grants]);
}

const WORKS = { plan, apply, planHosts, pruneHosts, planTwice: () => Promise.all([plan(), plan()]) };

// The server hashes a password for every request that carries one, so a token is the cheaper way to log in.
const token = CONTROLLER_OAUTH_TOKEN ? undefined : await post('tokens', { scope: 'write' });
authorization = `Bearer ${CONTROLLER_OAUTH_TOKEN ?? token.token}`;
await WORKS[work]();
if (token) await send('DELETE', `tokens/${token.id}/`);
