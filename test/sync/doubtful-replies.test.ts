import { modules } from '../../modules/index.ts';
import { runnerOn } from '../support/harness.ts';
import { type Passing, type Script, startScriptedProxy, UNCLEAR } from '../support/scripted-proxy.ts';
import { syncOn, useSync } from './harness.ts';

const sync = useSync();
const organization = 'Default';
const inventory = 'Demo Inventory';
const template = 'Demo Job Template';
const TIMEOUT = UNCLEAR['a 504'];

async function through<T>(script: Script, work: (run, server) => Promise<T>): Promise<T> {
  const proxy = await startScriptedProxy(sync.sandbox.url, script);
  const server = { ...sync.sandbox, url: proxy.url };
  const runner = runnerOn(server);
  try {
    return await work((name, args) => runner.run(modules[name], args), server);
  } finally {
    await runner.close();
    await proxy.close();
  }
}

const direct = (name, args) =>
  through(
    () => undefined,
    (run) => run(name, args),
  );
const count = async (path: string) => (await sync.api(path)).count;
const listed = async (path: string) => (await sync.api(path)).results.map(({ name }) => name);

/** Answers the first matching request with `answer`, and lets it arrive just before the request that `when` picks. */
function holding(pattern: RegExp, answer, when: (line: string, since: number) => boolean) {
  let held: Passing | undefined;
  let [seen, since] = [false, 0];
  const release = async () => {
    const late = held;
    held = undefined;
    await late?.pass();
  };
  const script: Script = async (passing) => {
    if (!seen && pattern.test(passing.line)) {
      [seen, held] = [true, passing];
      return answer;
    }
    if (held && when(passing.line, ++since)) await release();
  };
  return { script, release, seen: () => seen };
}

const question = { variable: 'stage', question_name: 'Stage', type: 'text', required: false };
const groups = async () => {
  for (const name of ['a', 'b', 'c']) await direct('instance_group', { name });
  await direct('organization', { name: organization, instance_groups: ['a', 'b', 'c'] });
};
const grouped = async () => {
  await direct('host', { name: 'web1', inventory });
  await direct('group', { name: 'web', inventory, hosts: ['web1'] });
};
const members = async () => listed(`groups/${(await sync.one('groups', 'web')).id}/hosts/`);
const survey = async () =>
  (await sync.api(`job_templates/${(await sync.one('job_templates', template)).id}/survey_spec/`)).spec?.length;

/** `once` marks the writes that must never be sent twice. */
const WRITES = {
  'a create': {
    pattern: /^POST teams/,
    task: ['team', { name: 'Ops', organization }],
    state: () => count('teams/?name=Ops'),
    wanted: 1,
  },
  'a new template': {
    pattern: /^POST job_templates/,
    task: ['job_template', { name: 'T', project: 'Demo Project', playbook: 'hello_world.yml', inventory }],
    state: () => count('job_templates/?name=T'),
    wanted: 1,
  },
  'a personal credential': {
    once: true,
    pattern: /^POST credentials/,
    task: ['credential', { name: 'mine', user: 'admin', credential_type: 'Machine' }],
    state: () => count('credentials/?name=mine'),
    wanted: 1,
  },
  'a workflow in no organization': {
    once: true,
    pattern: /^POST workflow_job_templates/,
    task: ['workflow_job_template', { name: 'Flow' }],
    state: () => count('workflow_job_templates/?name=Flow'),
    wanted: 1,
  },
  'a copy': {
    once: true,
    pattern: /^POST \S+\/copy/,
    task: ['job_template', { name: 'T', copy_from: template }],
    state: () => count('job_templates/?name=T'),
    wanted: 1,
  },
  'an approval': {
    once: true,
    given: () => direct('workflow_job_template', { name: 'Flow', organization }),
    pattern: /^POST \S+create_approval_template/,
    task: ['workflow_job_template_node', { identifier: 'ask', workflow: 'Flow', approval_node: { name: 'Go?' } }],
    state: async () => sync.writes().filter(({ path }) => path.includes('create_approval_template')).length,
    wanted: 1,
  },
  'a role assignment': {
    given: () => direct('user', { username: 'ann', password: 'ann-Passw0rd' }),
    pattern: /^POST role_user_assignments/,
    task: ['role_user_assignment', { user: 'ann', role_definition: 'Organization Member', object_id: 1 }],
    state: () => count('role_user_assignments/?user__username=ann'),
    wanted: 1,
  },
  'an update': {
    pattern: /^PATCH/,
    task: ['organization', { name: organization, description: 'new' }],
    state: async () => (await sync.one('organizations', organization)).description,
    wanted: 'new',
  },
  'a survey': {
    pattern: /^POST \S+survey_spec/,
    task: ['job_template', { name: template, survey_spec: { name: '', description: '', spec: [question] } }],
    state: survey,
    wanted: 1,
  },
  'the removal of a survey': {
    given: () =>
      direct('job_template', { name: template, survey_spec: { name: '', description: '', spec: [question] } }),
    pattern: /^DELETE \S+survey_spec/,
    task: ['job_template', { name: template, survey_spec: {} }],
    state: survey,
    wanted: undefined,
  },
  'an attach': {
    given: () => direct('host', { name: 'web1', inventory }),
    pattern: /^POST groups\/\d+\/hosts/,
    task: ['group', { name: 'web', inventory, hosts: ['web1'] }],
    state: members,
    wanted: ['web1'],
  },
  'a detach': {
    given: grouped,
    pattern: /disassociate/,
    task: ['group', { name: 'web', inventory, hosts: [] }],
    state: members,
    wanted: [],
  },
  'a new order': {
    once: true,
    given: groups,
    pattern: /disassociate/,
    task: ['organization', { name: organization, instance_groups: ['c', 'b', 'a'] }],
    state: () => listed('organizations/1/instance_groups/'),
    wanted: ['c', 'b', 'a'],
  },
  'a deletion': {
    given: () => direct('team', { name: 'Ops', organization }),
    pattern: /^DELETE teams/,
    task: ['team', { name: 'Ops', organization, state: 'absent' }],
    state: () => count('teams/?name=Ops'),
    wanted: 0,
  },
  'a bulk create': {
    pattern: /^POST bulk/,
    task: ['bulk_host_create', { inventory, hosts: [{ name: 'web1' }, { name: 'web2' }] }],
    state: () => count('hosts/?name__startswith=web'),
    wanted: 2,
  },
  'a bulk deletion': {
    given: () => direct('host', { name: 'web1', inventory }),
    pattern: /^POST bulk/,
    task: ['bulk_host_delete', { hosts: [1, 2] }],
    state: () => count('hosts/'),
    wanted: 0,
  },
};

describe.each(Object.keys(WRITES))('%s', (name) => {
  const { given, pattern, task, state, wanted, once } = WRITES[name];
  beforeEach(async () => given?.());

  test.each([1, 2])('that arrives %d requests after its 504 is made once, and is a change', async (delay) => {
    const late = holding(pattern, TIMEOUT, (_, since) => since === delay);
    const { changed } = await through(late.script, (run) => run(...task));
    expect([late.seen(), changed, await state()]).toEqual([true, true, wanted]);
  });

  test('that arrives after the task has ended does no harm', async () => {
    const late = holding(pattern, 'reset', () => false);
    const ended = await through(late.script, (run) => run(...task).finally(late.release)).catch((error) => error);
    expect(ended.message ?? 'done').toMatch(once ? /may still arrive, so it was not repeated/ : 'done');
    if (once) await direct(task[0], task[1]);
    expect([late.seen(), await state()]).toEqual([true, wanted]);
  });

  test('that only a proxy ever answers is a failure', async () => {
    for (const answer of Object.values(UNCLEAR).slice(3)) {
      const ending = through(
        ({ line }) => (pattern.test(line) ? answer : undefined),
        (run) => run(...task),
      );
      await expect(ending).rejects.toThrow(/is not the server's own.*[Cc]heck (the server|whether)/);
    }
  });

  test('whose reply a proxy has emptied is read back', async () => {
    const script: Script = async ({ line, pass }) =>
      pattern.test(line) ? pass().then(() => UNCLEAR['an empty 200']) : undefined;
    expect([(await through(script, (run) => run(...task))).changed, await state()]).toEqual([true, wanted]);
  });
});

test.each(Object.keys(UNCLEAR))('after %s a launch and a token are neither repeated nor reported', async (name) => {
  const sent: string[] = [];
  const script: Script = ({ line }) =>
    /^POST \S+launch|Board/.test(line) && sent.push(line) ? UNCLEAR[name] : undefined;
  await through(script, async (run) => {
    await expect(run('job_launch', { name: template })).rejects.toThrow('may have been carried out');
    await expect(run('token', { description: 'Board' })).rejects.toThrow('may have been carried out');
  });
  expect(sent).toHaveLength(2);
});

test('a login token that arrives late does not stay behind', async () => {
  const late = holding(/^POST tokens/, TIMEOUT, (line) => line.startsWith('POST teams'));
  await through(late.script, (run) => run('team', { name: 'Ops', organization }));
  const made = sync.sandbox.requests.filter(({ method, path }) => method === 'POST' && path.endsWith('/tokens/'));
  expect([made.length, await count('tokens/')]).toEqual([2, 0]);
});

test('when the server accepts both a create and its repeat, the first is kept', async () => {
  let posts = 0;
  const script: Script = async ({ line, pass }) => {
    if (!line.startsWith('POST workflow_job_templates')) return;
    if (++posts === 1) return TIMEOUT;
    // The sandbox handles one request at a time, so the first one gets past its check under another name.
    await sync.api('workflow_job_templates/', 'POST', { name: 'Twin', organization: 1 });
    return pass();
  };
  const disguising: Script = async (passing) => {
    if (posts < 2 || !passing.line.startsWith('GET workflow_job_templates/?')) return script(passing);
    const { headers } = await passing.pass();
    const body = JSON.stringify(await sync.api('workflow_job_templates/')).replace('Twin', 'Flow');
    return { status: 200, headers, body };
  };
  const { id } = await through(disguising, (run) => run('workflow_job_template', { name: 'Flow', organization }));
  expect((await sync.api('workflow_job_templates/')).results).toMatchObject([{ id, name: 'Twin' }]);
});

describe('a write that an unanswered request could undo', () => {
  const team = { name: 'Ops', organization };
  const group = { name: 'web', inventory };

  test.each([
    ['another value', /^PATCH/, 'team', { ...team, description: '1' }, { ...team, description: '2' }],
    ['a deletion', /^POST teams/, 'team', { ...team, name: 'New' }, { ...team, name: 'New', state: 'absent' }],
    ['a rename', /^POST teams/, 'team', { ...team, name: 'New' }, { ...team, name: 'New', new_name: 'Newer' }],
    ['an attach', /disassociate/, 'group', { ...group, hosts: [] }, { ...group, hosts: ['web1'] }],
  ])('such as %s is refused, unless that request was seen to arrive', async (_, pattern, module, first, second) => {
    await direct('team', team);
    await grouped();
    await through(holding(pattern, TIMEOUT, () => false).script, async (run) => {
      await run(module, first);
      await expect(run(module, second)).rejects.toThrow(/earlier write to the \w+ "\w+" .* was not sent/);
      expect((await run('team', { ...team, name: 'Other' })).changed).toBe(true);
    });
    await direct(module, second);
    await through(holding(pattern, TIMEOUT, () => true).script, async (run) => {
      await run('team', { ...team, name: 'Newer', state: 'absent' });
      await run(module, first);
      expect((await run(module, second)).changed).toBe(true);
    });
  });
});

describe("a proxy's reply to a read", () => {
  const declared = { controller_organizations: [{ name: organization }], controller_teams: [] };

  test.each(['an HTML 404', 'a plain 404', 'an empty 200'])('such as %s is no empty list', async (name) => {
    await direct('team', { name: 'Ops', organization });
    let left = Infinity;
    const script: Script = ({ line }) => (line.startsWith('GET teams') && left-- > 0 ? UNCLEAR[name] : undefined);
    await through(script, async (_, server) => {
      const plan = () => syncOn(server).plan(declared, { prune: true });
      await expect(plan()).rejects.toThrow("is not the server's own");
      left = 2;
      expect((await plan()).changes).toMatchObject([{ action: 'delete', name: 'Ops' }]);
    });
  });
});
