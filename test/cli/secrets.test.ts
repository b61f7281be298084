import { connect } from '../../src/index.ts';
import { useCli } from '../support/cli.ts';
import { encrypt } from '../support/vault.ts';

const cli = useCli();
const VAULT = '--vault-password-file pass';

/** Runs a command, checks that it prints no secret, and gives all that it printed. */
async function printed(line: string, code = 0, env: Record<string, string> = {}): Promise<string> {
  const result = await cli().run(line, { env });
  const all = result.stdout + result.stderr;
  expect(all).not.toMatch(/hush|80808080/);
  expect([result.code, all]).toEqual([code, all]);
  return all;
}

function writeVault(text: string): void {
  cli().write('pass', 'open sesame');
  cli().write('vault.yml', encrypt(text, 'open sesame'));
}

const estate = (tag: string): string => `
controller_inventories:
  - name: Shop
    organization: Default
    variables:
      dbPassword: hush${tag}
      dsn: postgres://app:hush-2${tag}@db/app
      env: [{name: PGPASSWORD, value: hush-3${tag}}]
      start: run --api-token=hush-4${tag}
      bypass: cache
      max_tokens: 4096
controller_projects:
  - {name: Site, organization: Default, scm_type: git, scm_url: "https://hush_5${tag}@git.invalid/a", wait: false}
controller_credential_types:
  - name: Door
    inputs: {fields: [{id: pin, label: Pin, secret: true, default: hush-6${tag}}, {id: room, label: Room, default: hall}]}
controller_instance_groups:
  - name: Pods
    is_container_group: true
    pod_spec_override: "spec: {imagePullSecrets: [{name: registry}], env: [{name: TOKEN, value: hush-9${tag}}]}"
controller_notifications:
  - name: Hook
    organization: Default
    notification_type: webhook
    notification_configuration: {url: "http://127.0.0.1:9/hush-7${tag}", headers: {X-${tag}: hush-8}}
`;

describe('one rule', () => {
  beforeEach(() => {
    cli().write('a.yml', estate('a'));
    cli().write('b.yml', estate('b'));
  });

  test('holds for new and old values in plans, and for what is read', async () => {
    await printed('plan a.yml --json -v');
    expect(await printed('apply a.yml --yes')).toMatch(/bypass: "cache"\n.*max_tokens: 4096/);
    expect(await printed('plan b.yml')).toContain(
      '"postgres://app:********@db/app" -> "postgres://app:********@db/app"',
    );
    await printed('plan b.yml --json');
    await printed('get inventories --columns name,variables');
    await printed('get credential_types --columns name,inputs');
    await printed('get notification_templates --columns name,notification_configuration');
    await printed('get instance_groups --columns name,pod_spec_override');
    await printed('get project Site');
    expect((await cli().run('get project Site --json')).json.scm_url).toContain('hush_5a@');
  });

  test('leaves a dump that plans clean without its secrets, and restores them from variables', async () => {
    await printed('apply a.yml --yes');
    const dump = await printed('dump');
    expect(dump).toMatch(/bypass: cache\n\s*max_tokens: 4096/);
    expect(dump).toContain('default: hall');
    cli().write('dump.yml', dump);
    expect(await printed('plan dump.yml')).toContain('No changes');
    await printed('credential_type --name Door --state absent');
    await printed('apply dump.yml --yes', 0, { CREDENTIAL_TYPE_DOOR_PIN_DEFAULT: 'hush-again' });
    const { json } = await cli().run('get credential_type Door --json');
    expect(json.inputs.fields[0].default).toBe('hush-again');
  });
});

test('ASK stays readable in a diff and a dump', async () => {
  cli().write('args.yml', '{name: Login, organization: Default, credential_type: Machine, inputs: {password: ASK}}');
  expect(await printed('credential --args args.yml --diff')).toContain('inputs.password: "ASK"');
  expect(await printed('dump')).toContain('password: ASK');
});

test('a password that is a plain word does not blank names', async () => {
  cli().write(
    'a.yml',
    'controller_hosts: [{name: postgres-1, inventory: Demo Inventory, variables: {db_password: postgres}}]',
  );
  expect(await printed('plan a.yml')).toMatch(/host "postgres-1".*db_password: "\*{8}"/s);
});

describe('a vault file', () => {
  test('hides nested and numeric values, in the SDK too', async () => {
    writeVault('db: {conn: hush, more: [!unsafe hush-2]}\npin: 80808080\nlong: 80808080808080808080');
    const variables = '{a: "{{ db.conn }}", b: "x{{ db.more.0 }}", c: "{{ pin }}", d: "{{ long }}"}';
    cli().write('a.yml', `controller_inventories: [{name: Shop, organization: Default, variables: ${variables}}]`);
    cli().write('site.yml', '- debug: {msg: ["{{ db }}", "{{ pin }}"]}');
    for (const flag of ['', '--json']) {
      await printed(`plan a.yml vault.yml ${VAULT} ${flag}`);
      await printed(`run site.yml -e @vault.yml ${VAULT} ${flag}`);
    }
    const tower = await connect({ env: cli().env, cwd: cli().dir });
    const plan = await tower
      .plan(['a.yml', 'vault.yml'], { vault_password: 'open sesame' })
      .finally(() => tower.close());
    expect(plan.changes[0].fields).toContainEqual({ path: 'variables.c', after: '********' });
    expect(JSON.stringify(plan)).not.toMatch(/hush|80808080/);
  });

  test('keeps the names of its objects readable, and hides their variables', async () => {
    writeVault(`
      site: {stage: prod}
      controller_inventories: [{name: production, organization: Default, description: Live, variables: "a: hush"}]
      controller_hosts: [{name: web-01, inventory: production, variables: {alias: web-01, b: hush-2, c: 80808080, d: host}}]`);
    const plan = await printed(`plan vault.yml ${VAULT}`);
    expect(plan).toMatch(/inventory "production".*description: "Live".*host "web-01".*alias: "\*{8}"/s);
    expect(await printed(`plan vault.yml ${VAULT} --json`)).toContain('"type": "host"');
  });

  test.each(['*hush', '!hush'])('does not repeat %s, which reads as YAML syntax', async (value) => {
    writeVault(`conn: ${value}`);
    expect(await printed(`plan vault.yml ${VAULT}`, 1)).toContain('vault.yml:1: a value that begins with');
  });
});

describe.each(['', '-vvv --diff', '--json'])('a failure (%s)', (flags) => {
  const fails = (playbook: string): Promise<string> => {
    cli().write('site.yml', playbook);
    return printed(`run site.yml ${flags}`, 2);
  };

  test('hides the inputs of a loop item', async () => {
    const all = await fails(`
      - credential: {name: C, organization: Nowhere, credential_type: Door, inputs: {pin: "{{ item.1 }}"}}
        loop: [[first, hushone]]
        ignore_errors: true
      - credential: {name: "{{ item.missing }}", credential_type: Door, inputs: "{{ item.inputs }}"}
        loop: [{inputs: {username: ann, pin: hushtwo}}]`);
    expect(all).toMatch(/first.*ann/s);
  });

  test('hides the address and the variables of a job', async () => {
    const all = await fails(`
      - project: {name: P, organization: Default, scm_type: git, scm_url: "http://bot:hush@127.0.0.1:9/no-such.git"}
        ignore_errors: true
      - job_template: {name: T, project: Demo Project, inventory: Demo Inventory, playbook: hello_world.yml, limit: no-such, ask_variables_on_launch: true}
      - job_launch: {name: T, extra_vars: {dbPassword: hush, region: north}, wait: true}`);
    expect(all).toMatch(/bot:\*{8}@.*north/s);
  });

  test('hides what a command was given', async () => {
    await fails(`
      - shell: "PGPASSWORD=hushone; echo $API_TOKEN https://u:hushtwo@h; exit 1"
        environment: {API_TOKEN: hush-3}`);
  });
});

test('a secret that the server echoes is hidden, also if it is a plain word', async () => {
  cli().write(
    'echo.mjs',
    `export const modules = { echo: { summary: 'Echoes.', params: { variables: { kind: 'map', help: '', decode: (v) => v } },
      run: (module, { variables }) => module.post_endpoint('projects', { name: 'T', organization: 1, scm_type: variables.db_password }) } };`,
  );
  cli().write('args.yml', 'variables: {db_password: hush}');
  const line = 'echo --plugin echo.mjs --args args.yml --json';
  expect(await printed(line, 2)).toMatch(/HTTP 400.*\*{8}/);
});

test('a setting is hidden by its name, also where that is given apart from its value', async () => {
  expect(await printed('settings --name SOCIAL_AUTH_GITHUB_KEY --value hush-1 --diff')).toContain('changed');
});

test('a flag does not repeat a password that reads as a YAML tag', async () => {
  const { stderr } = await cli().run([
    'inventory',
    '--name',
    'A',
    '--organization',
    'Default',
    '--variables',
    'password: !hush',
  ]);
  expect(stderr).toBe('Error: --variables: a value that begins with !, * or & needs quotes.\n');
});

test('-v hides the inputs among facts', async () => {
  cli().write('site.yml', '- set_fact: {logins: [{name: door, inputs: {pin: hush}}]}');
  expect(await printed('run site.yml -v')).toContain('"name": "door"');
});

test('the diff of a file hides its secrets', async () => {
  cli().write('site.yml', '- copy: {dest: app.yml, content: "user: ann\\npassword: hush\\n"}');
  expect(await printed('run site.yml --diff')).toContain('user: ann');
});
