export const SAMPLES = 'https://github.com/ansible/ansible-tower-samples';
export const PASSWORD = 'x-Passw0rd';

/** The API as one user. It gives the status with the body, and throws on nothing. */
export function apiOn(url: string, authorization: string) {
  return async (method: string, path: string, body = undefined) => {
    const headers = { authorization, 'content-type': 'application/json' };
    const reply = await fetch(`${url}/api/v2/${path}`, { method, headers, body: JSON.stringify(body) });
    return { status: reply.status, body: JSON.parse((await reply.text()) || 'null') };
  };
}

/** Makes objects on a server through its API, each with `prefix` before its name, and deletes them again. */
export function builderOn(server, prefix: string) {
  const api = apiOn(server.url, `Basic ${btoa(`${server.username}:${server.password}`)}`);
  const made = [];
  const must = async (method: string, path: string, body = undefined) => {
    const reply = await api(method, path.replace('/api/v2/', ''), body);
    if (reply.status >= 300) throw new Error(`${method} ${path}: ${reply.status} ${JSON.stringify(reply.body)}`);
    return reply.body;
  };
  const make = async (endpoint: string, name: string, fields = {}) => {
    const key = { users: 'username', workflow_job_template_nodes: 'identifier' }[endpoint] ?? 'name';
    const row = await must('POST', `${endpoint}/`, { [key]: `${prefix}${name}`, ...fields });
    made.push(row);
    return row;
  };
  const until = async (test: () => Promise<unknown>) => {
    while (!(await test())) await new Promise((resolve) => setTimeout(resolve, 200));
  };
  const typeId = async (name: string) =>
    (await must('GET', `credential_types/?name=${encodeURIComponent(name)}`)).results[0].id;
  return {
    made,
    must,
    make,
    until,
    attach: (owner, relation: string, { id }) => must('POST', `${owner.url}${relation}/`, { id }),
    credential: async (name: string, type: string, fields) =>
      make('credentials', name, { credential_type: await typeId(type), ...fields }),
    notifier: (name: string, organization: number) =>
      make('notification_templates', name, {
        organization,
        notification_type: 'webhook',
        notification_configuration: { url: `${server.url}/api/v2/ping/`, headers: {} },
      }),
    async project(name: string, organization: number, fields = {}) {
      const row = await make('projects', name, { organization, scm_type: 'git', scm_url: SAMPLES, ...fields });
      await until(async () => /successful|failed|error/.test((await must('GET', row.url)).status));
      return row;
    },
    async clear() {
      for (const { url } of made.toReversed()) await api('DELETE', url.replace('/api/v2/', ''));
    },
  };
}
