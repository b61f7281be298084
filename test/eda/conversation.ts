// Requests whose answers were recorded on a real EDA server, and are compared with the sandbox's.
import { setTimeout } from 'node:timers/promises';
import { isMap, mapValues } from '../../src/base/values.ts';

export const RECORDING = 'test/eda/eda-server-01118dce.json';

/** Values that differ from run to run, or that only a real repository or process has. Only their type is kept. */
const VOLATILE =
  /^(id|\w+_id|\w+_at|created|modified|git_hash|rulebook_hash|rulesets|source_info|source_mappings|status(_message)?|url|email|next|previous)$/;

function steady(value: unknown, key = ''): unknown {
  if (VOLATILE.test(key) && value) return `<${typeof value}>`;
  if (Array.isArray(value)) return value.map((member) => steady(member));
  if (!isMap(value)) return value;
  // The description of the default organization is a text of the server's own.
  return mapValues(value, (member, name) =>
    value.name === 'Default' && name === 'description' ? '' : steady(member, name),
  );
}

/** Gives each answer under its title. A refusal has only its keys, since messages are not compared. */
export async function converse(server, repository: string) {
  const answers: Record<string, { status: number; body?: unknown; keys?: string[] }> = {};
  const headers = {
    authorization: `Basic ${btoa(`${server.username}:${server.password}`)}`,
    'content-type': 'application/json',
  };
  async function send(line: string, sent?: object) {
    const [method, path] = line.split(' ');
    const reply = await fetch(`${server.url}/api/eda/v1/${path}`, { method, headers, body: JSON.stringify(sent) });
    const text = await reply.text();
    return { status: reply.status, body: /^[{["]/.test(text) ? JSON.parse(text) : undefined };
  }
  async function ask(title: string, line: string, sent?: object, pick = (body) => body) {
    const { status, body } = await send(line, sent);
    answers[title] =
      status < 400
        ? { status, body: steady(pick(body)) }
        : { status, keys: isMap(body) ? Object.keys(body).sort() : [] };
    return body;
  }
  async function until(path: string, done: (answer) => boolean) {
    for (let tries = 0; !done(await send(`GET ${path}`)); tries++) {
      if (tries > 900) throw new Error(`${path} did not settle.`);
      await setTimeout(100);
    }
  }
  const names = ({ results }) => results.map(({ name }) => name);

  await ask('status', 'GET status/');
  await ask('the login', 'GET users/me/');
  await ask('there are no OAuth2 tokens', 'POST tokens/', {});
  const organization_id = (await ask('organizations', 'GET organizations/?name=default')).results[0].id;
  const types = await ask('built-in types', 'GET credential-types/?page_size=100', undefined, ({ results }) =>
    Object.fromEntries(
      results
        .filter(({ managed }) => managed)
        .map(({ name, kind, namespace, inputs }) => {
          const fields = inputs.fields.map((one) => [one.id, `${one.type} ${!!one.secret} ${one.default}`]);
          return [name, { kind, namespace, fields: Object.fromEntries(fields) }];
        }),
    ),
  );
  const builtIn = (name: string) => types.results.find((one) => one.name === name).id;

  const queue = {
    name: 'rec queue',
    inputs: {
      fields: [
        { id: 'user', label: 'User' },
        { id: 'word', label: 'Word', secret: true },
      ],
    },
    injectors: { extra_vars: { queue_user: '{{ user }}' } },
  };
  const type = await ask('create a type', 'POST credential-types/', queue);
  await ask('a name is taken', 'POST credential-types/', queue);
  await ask('a type needs fields', 'POST credential-types/', { ...queue, name: 'rec none', inputs: { fields: [] } });
  await ask('change a built-in type', `PATCH credential-types/${builtIn('Vault')}/`, { description: 'x' });

  const credential = (title: string, name: string, credential_type_id: number, inputs: object) =>
    ask(title, 'POST eda-credentials/', { name, organization_id, credential_type_id, inputs });
  const login = await credential('create a credential', 'rec login', type.id, { user: 'a', word: 'made-up' });
  const token = await credential('defaults are filled in', 'rec token', builtIn('Token Event Stream'), { token: 't' });
  const git = await credential('an empty secret', ' rec git ', builtIn('Source Control'), { password: '' });
  await credential('an unknown input', 'rec bad', type.id, { other: 'a' });
  await credential('a missing input', 'rec bad', builtIn('Vault'), { vault_id: 'a' });
  await ask('inputs are merged', `PATCH eda-credentials/${login.id}/`, { inputs: { user: 'b' } });
  await ask('change a type in use', `PATCH credential-types/${type.id}/`, { inputs: queue.inputs });
  await ask('delete a type in use', `DELETE credential-types/${type.id}/`);
  await ask('name takes a start, in any case', 'GET eda-credentials/?name=REC%20LOG', undefined, names);
  await ask('name takes no middle', 'GET eda-credentials/?name=login', undefined, names);
  await ask('other filters are ignored', 'GET eda-credentials/?name=rec&id=0&description=x', undefined, (page) =>
    names(page).sort(),
  );
  await ask('a page', 'GET eda-credentials/?name=rec&page_size=2&page=2', undefined, (page) => ({
    ...page,
    results: page.results.length,
  }));
  await ask('a page too far', 'GET eda-credentials/?name=rec&page=9');

  const stored = await ask('store a token', 'POST users/me/awx-tokens/', { name: 'rec jobs', token: 'made-up' });
  await ask('store it again', 'POST users/me/awx-tokens/', { name: 'rec jobs', token: 'made-up' });
  await ask('edit a token', `PATCH users/me/awx-tokens/${stored.id}/`, { description: 'x' });
  await ask('tokens have no filter', 'GET users/me/awx-tokens/?name=zzz', undefined, (page) =>
    names(page).includes('rec jobs'),
  );

  const image = { name: 'rec image', organization_id, image_url: 'registry.example.org/rules:1' };
  await ask('a credential of another type', 'POST decision-environments/', { ...image, eda_credential_id: git.id });
  await ask('no organization', 'POST decision-environments/', { ...image, organization_id: undefined });
  const environment = await ask('create an environment', 'POST decision-environments/', image);
  await ask('read an environment', `GET decision-environments/${environment.id}/`);

  const project = await ask('create a project', 'POST projects/', {
    name: 'rec rules',
    organization_id,
    url: repository,
  });
  await until(`projects/${project.id}/`, ({ body }) => body.import_state === 'completed');
  const lost = (
    await send('POST projects/', { name: 'rec lost', organization_id, url: repository, scm_branch: 'no-such' })
  ).body;
  await until(`projects/${lost.id}/`, ({ body }) => !/pending|running/.test(body.import_state));
  await ask('a missing branch', `GET projects/${lost.id}/`, undefined, (row) => [row.import_state, !!row.import_error]);
  await send(`DELETE projects/${lost.id}/`);
  const secured = { eda_credential_id: git.id, proxy: 'http://me:made-up@proxy.example.org' };
  await ask('edit a project', `PATCH projects/${project.id}/`, secured);
  await ask('read a project', `GET projects/${project.id}/`);
  await ask('delete a credential in use', `DELETE eda-credentials/${git.id}/`);
  const [rulebook] = (await ask('rulebooks', `GET rulebooks/?project_id=${project.id}&name=lert`)).results;
  const [source] = (
    await ask('sources', `GET rulebooks/${rulebook.id}/sources/`, undefined, (page) => ({
      ...page,
      results: names(page),
    }))
  ).results;

  const stream = await ask('create a stream', 'POST event-streams/', {
    name: 'rec alerts',
    organization_id,
    eda_credential_id: token.id,
  });
  await ask('edit a stream', `PATCH event-streams/${stream.id}/`, { test_mode: true, additional_data_headers: 'A,B' });

  const mapping = {
    source_name: source.name,
    rulebook_hash: source.rulebook_hash,
    event_stream_id: stream.id,
    event_stream_name: stream.name,
  };
  const wanted = {
    name: 'rec react',
    organization_id,
    is_enabled: false,
    rulebook_id: rulebook.id,
    decision_environment_id: environment.id,
    awx_token_id: stored.id,
    extra_var: '{"b": 1, "a": "x"}',
    source_mappings: JSON.stringify([mapping]),
  };
  const refused = (title: string, more: object) => ask(title, 'POST activations/', { ...wanted, ...more });
  await refused('an unknown source', { source_mappings: JSON.stringify([{ ...mapping, source_name: 'none' }]) });
  await refused('an old digest', { source_mappings: JSON.stringify([{ ...mapping, rulebook_hash: 'old' }]) });
  await refused('a variable that a credential sets', { eda_credentials: [login.id], extra_var: 'queue_user: a' });
  await refused('a credential for git', { eda_credentials: [git.id] });
  const activation = await ask('create an activation', 'POST activations/', wanted);
  const path = `activations/${activation.id}/`;
  await ask('list activations', 'GET activations/?name=c%20reac');
  await ask('restart a disabled one', `POST ${path}restart/`);
  await ask('enable', `POST ${path}enable/`);
  await ask('enable again', `POST ${path}enable/`);
  await ask('disable', `POST ${path}disable/`);
  await ask('delete an environment in use', `DELETE decision-environments/${environment.id}/`);
  await ask('delete a stream in use', `DELETE event-streams/${stream.id}/`);
  await ask('delete the token', `DELETE users/me/awx-tokens/${stored.id}/`);
  await ask('delete the project', `DELETE projects/${project.id}/`);
  await ask('what the activation has lost', `GET ${path}`, undefined, (row) => [
    row.project,
    row.rulebook,
    row.rulebook_name,
    row.awx_token_id,
  ]);
  await ask('delete an activation', `DELETE ${path}`);
  await until(path, ({ status }) => status === 404);
  await ask('it is gone', `GET ${path}`);
  await ask('delete a stream', `DELETE event-streams/${stream.id}/`);
  await ask('delete an environment', `DELETE decision-environments/${environment.id}/`);
  for (const { id, name } of [login, token, git]) await ask(`delete ${name}`, `DELETE eda-credentials/${id}/`);
  await ask('delete a type', `DELETE credential-types/${type.id}/`);
  return answers;
}
