// Each heading of docs/troubleshooting.md quotes a message. This causes each problem, and looks for the quotation.
import { readFileSync } from 'node:fs';
import { diagnose } from '../src/http/faults.ts';
import { useCli } from './support/cli.ts';

const cli = useCli();

/** Runs the commands in turn, with `input` as the file in.yml, and gives what the last one printed. */
async function printed(input: string, ...commands: (string | string[])[]): Promise<string> {
  cli().write('in.yml', input);
  let output = '';
  for (const command of commands) {
    const { stdout, stderr } = await cli().run(command);
    output = stdout + stderr;
  }
  return output;
}

const plan = (input: string) => printed(input, 'plan in.yml');
const team = (more: string) => `controller_teams: [{name: Ops, organization: Default, ${more}}]`;
const networkError = (code: string) => diagnose(Object.assign(new Error(), { code })).cause;
const ANN = 'user --username ann --password example-Passw0rd';

/** In the order of the page. */
const PROBLEMS: Record<string, () => string | Promise<string>> = {
  'a server that is down': () => networkError('ECONNREFUSED'),
  'a plain HTTP server': () => printed('', `get teams --host ${new URL(cli().sandbox.url).host}`),
  'a private authority': () => networkError('UNABLE_TO_VERIFY_LEAF_SIGNATURE'),
  'a wrong password': () => printed('', 'get teams --password not-the-Passw0rd'),
  'a slow server': () => networkError('UND_ERR_HEADERS_TIMEOUT'),
  'a misspelt option': () => plan(team('descripton: x')),
  'a misspelt list': () => plan('controller_teems: [{name: Ops}]'),
  'a template without quotes': () => plan('controller_organizations:\n  - name: {{ team }}'),
  'an undefined variable': () => plan(team('description: "{{ stage }}"')),
  'an unset secret': () => plan('controller_user_accounts: [{username: ann, password: !env ANN_PASSWORD}]'),
  "another collection's module": () => printed('- ansible.builtin.apt: {name: git}', 'run in.yml'),
  'a missing object': () => plan('controller_teams: [{name: Ops, organization: Acme}]'),
  'an ambiguous name': () =>
    printed(
      `controller_organizations: [{name: Acme}]
controller_inventories: [{name: Servers, organization: Acme}, {name: Servers, organization: Default}]`,
      'apply in.yml --yes',
      'host --name web1 --inventory Servers',
    ),
  'a login without the right': () =>
    printed('', ANN, 'organization --name Acme --username ann --password example-Passw0rd'),
  'a missing playbook': () =>
    printed('controller_templates: [{name: Demo Job Template, playbook: site.yml}]', 'apply in.yml --yes'),
  'an answer that is not asked for': () => printed('', ['job_launch', '--name', 'Demo Job Template', '--limit', 'db']),
  'a stored secret': () => plan('controller_user_accounts: [{username: admin, password: example-Passw0rd}]'),
  'an empty value': () => plan('controller_templates: [{name: Demo Job Template, credentials: []}]'),
  'a prune with an empty file': () =>
    printed(
      'controller_organizations: [{name: Default}]\ncontroller_teams: []',
      `plan in.yml ${cli().write('empty.yml', '')} --prune`,
    ),
  'an apply that cannot ask': () => printed(team(''), 'apply in.yml'),
  'a stale plan': () =>
    printed(team(''), 'plan in.yml --out plan.json', 'apply in.yml --yes', 'apply --plan plan.json'),
};

const quotations = [...readFileSync('docs/troubleshooting.md', 'utf8').matchAll(/^### `(.*)`$/gm)].map(
  ([, message]) => message,
);

test('every message on the page has a problem that causes it', () => {
  expect(quotations).toHaveLength(Object.keys(PROBLEMS).length);
});

test.each(Object.keys(PROBLEMS).map((name, index) => [name, quotations[index]]))(
  '%s gives: %s',
  async (name, message) => expect(await PROBLEMS[name]()).toContain(message),
);
