import fc from 'fast-check';
import { modules } from '../../modules/index.ts';
import { CONTROLLER, kindAssigned } from '../../src/catalog/index.ts';
import { catalogOf } from '../../src/core/index.ts';
import { storedParams } from '../../src/params/index.ts';

const catalog = catalogOf(modules);
const KINDS = catalog.kinds.filter(
  (kind) => kind.service === CONTROLLER && catalog.has(kind.endpoint) && modules[catalog.moduleOf(kind)].resource,
);
const QUESTION = { variable: 'added', question_name: 'Added', type: 'text', required: false };
const NODES = 'workflow_job_template_nodes';

/** Makes random edits through the API, as the web UI would. The server may refuse one, and then nothing has changed. */
export function editorOn(request, seed: number) {
  // A relation that an object does not have, such as an ordinary inventory's inputs, gives a page of HTML.
  const api = (...call) =>
    request(...call).catch((error) => (error.name === 'SyntaxError' ? {} : Promise.reject(error)));
  const numbers = fc.sample(fc.nat(), { seed, numRuns: 20_000, unbiased: true });
  const pick = <T>(values: readonly T[]): T => values[numbers.pop() % values.length];
  const word = () => `w${numbers.pop() % 1000}`;
  const rows = async (path: string) => (await api(`${path}/?page_size=200`)).results ?? [];
  const isOurs = (row) =>
    !row.managed && row.username !== 'admin' && !/^(default|controlplane|Cleanup .*)$/.test(row.name);
  const any = async (endpoint: string) => pick((await rows(endpoint)).filter(isOurs));
  const send = async (method: string, path: string, body?: object) => {
    await api(`${path}/`, method, body);
    return `${method} ${path} ${JSON.stringify({ ...body, related: undefined, summary_fields: undefined })}`;
  };

  /** A map with one value changed, added or taken out, at any depth. */
  function edited(value) {
    const keys = Object.keys(value ?? {});
    const [key, how] = [pick(keys), pick(['change', 'change', 'add', 'drop'])];
    if (key === undefined || how === 'add') return Array.isArray(value) ? value : { ...value, [word()]: word() };
    const copy = structuredClone(value);
    if (how === 'drop') return Array.isArray(copy) ? copy.toSpliced(Number(key), 1) : { ...copy, [key]: undefined };
    const old = copy[key];
    copy[key] = typeof old === 'object' && old ? edited(old) : typeof old === 'boolean' ? !old : word();
    return copy;
  }

  async function valueFor(param, field: string, old) {
    if (param.endpoint) return pick([null, (await any(param.endpoint))?.id, (await any(param.endpoint))?.id]);
    if (param.choices) return pick(param.choices);
    if (param.kind === 'boolean') return !old;
    if (/integer|number/.test(param.kind)) return pick([0, 1, 2, 30]);
    if (field === 'rrule') return `DTSTART:20410101T030000Z RRULE:FREQ=WEEKLY;INTERVAL=${pick([1, 2, 3])}`;
    if (field === 'email') return `${word()}@example.org`;
    // A project that cannot sync would fail every later edit.
    if (/^scm_(url|type|branch|refspec)$/.test(field) && 'scm_url' in old.row) return old.value;
    if (param.kind !== 'map') return pick([word(), word(), '']);
    return typeof old.value === 'string' ? JSON.stringify(pick([{}, { [word()]: 1 }])) : edited(old.value);
  }

  async function editOption(kind, row) {
    const { params } = modules[catalog.moduleOf(kind)];
    const edges = Object.keys(kind.relations).map((field) => ({ field, param: params[field] }));
    const { field, param } = pick([...storedParams(params).filter((one) => one.field !== 'scm_type'), ...edges]);
    const path = `${kind.endpoint}/${row.id}`;
    if (field === 'survey_spec') {
      const survey = await api(`${path}/survey_spec/`);
      const spec = [...(survey.spec ?? []), { ...QUESTION, variable: word() }];
      const next = pick([undefined, edited(survey), { name: '', description: '', ...survey, spec }]);
      return send(next ? 'POST' : 'DELETE', `${path}/survey_spec`, next);
    }
    if (param.element?.endpoint && field in kind.relations) {
      const [held, other] = [pick(await rows(`${path}/${field}`)), await any(param.element.endpoint)];
      const near = (await rows(param.element.endpoint)).filter((one) =>
        ['inventory', 'workflow_job_template'].some((key) => row[key] && one[key] === row[key]),
      );
      const member = pick([held && { id: held.id, disassociate: true }, { id: (pick(near) ?? other)?.id }]);
      return member?.id ? send('POST', `${path}/${field}`, member) : '';
    }
    const old = param.kind === 'boolean' ? row[field] : { row, value: row[field] };
    return send('PATCH', path, { [field]: await valueFor(param, field, old) });
  }

  const EDITS = {
    option: editOption,
    delete: (kind, row) => send('DELETE', `${kind.endpoint}/${row.id}`),
    create: (kind, row) =>
      send('POST', kind.endpoint, {
        ...row,
        [kind.nameField]: word(),
        password: 'raw-Passw0rd',
        local_path: undefined,
      }),
    async grant() {
      const kind = pick(KINDS.filter(({ roles }) => roles));
      const [resource, grantees] = [await any(kind.endpoint), pick(['users', 'teams'])];
      const grantee = await any(grantees);
      if (!resource || !grantee) return '';
      const held = pick(await rows(`${grantees}/${grantee.id}/roles`));
      const { id } = pick<{ id: number }>(Object.values(resource.summary_fields.object_roles));
      const body = pick([{ id }, { id }, held ? { id: held.id, disassociate: true } : { id }]);
      return send('POST', `${grantees}/${grantee.id}/roles`, body);
    },
    async assignment() {
      const [type, definition] = [pick(['user', 'team']), pick((await rows('role_definitions')).filter(isOurs))];
      const kind = definition && kindAssigned(catalog, definition);
      const [held, grantee] = [pick(await rows(`role_${type}_assignments`)), await any(`${type}s`)];
      if (!kind || !grantee) return '';
      if (held && pick([true, false, false])) return send('DELETE', `role_${type}_assignments/${held.id}`);
      const object_id = (await any(kind.endpoint))?.id;
      return send('POST', `role_${type}_assignments`, {
        role_definition: definition.id,
        [type]: grantee.id,
        object_id,
      });
    },
    async approval() {
      const node = await any(NODES);
      const runs = node?.summary_fields.unified_job_template;
      if (runs?.unified_job_type !== 'workflow_approval')
        return node ? send('POST', `${NODES}/${node.id}/create_approval_template`, { name: word() }) : '';
      return send('PATCH', `workflow_approval_templates/${runs.id}`, pick([{ timeout: 5 }, { description: word() }]));
    },
    setting: () => send('PATCH', 'settings/all', pick([{ MAX_FORKS: pick([7, 200]) }, { SESSION_COOKIE_AGE: 999 }])),
  };

  /** Makes one edit, and says what it was. */
  return async (): Promise<string> => {
    const kind = pick(KINDS.filter(({ endpoint }) => endpoint !== 'instances'));
    const row = await any(kind.endpoint);
    const how = pick([
      ...Array(12).fill('option'),
      'delete',
      'delete',
      'create',
      'create',
      'grant',
      'grant',
      'assignment',
      'assignment',
      'approval',
      'setting',
    ]);
    return row ? EDITS[how](kind, row) : '';
  };
}
