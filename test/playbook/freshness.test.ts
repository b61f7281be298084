import { slowly } from '../support/clock.ts';
import { usePlaybooks } from './harness.ts';

const { cli, write, pass } = usePlaybooks();
const TEAMS = 'team: {name: "{{ item }}", organization: Default, description: ours}, loop: [a, b, c]';

/** Reads the teams, lets a second client change one, runs `between`, and gives what the playbook then says. */
async function meddled(between: string, { flags = '', milliseconds = 0, say = 'again.changed' } = {}) {
  const { sandbox } = cli();
  await pass(`- {${TEAMS}}`);
  // A resolver runs in the middle of a task, and the run does not know what it does.
  write({
    'other.mjs': `
      const headers = { authorization: 'Basic ${btoa('admin:password')}', 'content-type': 'application/json' };
      const write = { method: 'PATCH', headers, body: '{"description": "theirs"}' };
      export const resolvers = { meddle: (id) => fetch('${sandbox.url}/api/v2/teams/' + id + '/', write).then(() => 'Default') };
    `,
  });
  const playbook = `
    - {${TEAMS}}
    - {debug: {msg: "{{ lookup('controller_api', 'teams/3').description }}"}}
    - organization: {name: !meddle 3}
    - {${between.replace('URL', sandbox.url)}}
    - {${TEAMS}, register: again}
    - debug: {msg: "{{ ${say} }}"}
  `;
  return (await slowly(sandbox, milliseconds, () => pass(playbook, `--plugin other.mjs ${flags}`))).said.at(-1);
}

test('reads are kept through a task that cannot change the server', async () => {
  expect(await meddled('set_fact: {a: 1}')).toBe(false);
});

test.each([
  ['a job', 'job_launch: {name: Demo Job Template}'],
  ['a sync', 'project: {name: P, organization: Default, scm_type: git, scm_url: "https://git.invalid/p"}'],
  ['uri', 'uri: {url: "URL/api/"}'],
  ['a command', 'command: "true"'],
  ['a shell', 'shell: "true"'],
  ["a lookup's command", `set_fact: {a: "{{ lookup('pipe', 'true') }}"}`],
  ['a pause', 'pause: {seconds: 0}'],
  ["a loop's pause", 'set_fact: {a: 1}, loop: [1, 2], loop_control: {pause: 0.01}'],
  ['a retry', 'set_fact: {a: 1}, register: tried, until: tried.attempts > 1, delay: 0'],
])("another client's change is seen after %s", async (_, between) => {
  expect(await meddled(between)).toBe(true);
});

test('it is seen after a pause in a check run', async () => {
  expect(await meddled('pause: {seconds: 0}', { flags: '--check' })).toBe(true);
});

test('it is seen once the reads are ten seconds old', async () => {
  expect(await meddled('label: {name: L, organization: Default}', { milliseconds: 2500 })).toBe(true);
});

test('it is seen by a reference that is resolved for the first time', async () => {
  const between = 'label: {name: !lookup [teams, {name: c}, description], organization: Default}';
  expect(await meddled(between, { say: "lookup('controller_api', 'labels').name" })).toBe('theirs');
});

test('it is seen by a lookup at once', async () => {
  const between = `set_fact: {seen: "{{ lookup('controller_api', 'teams/3').description }}"}`;
  expect(await meddled(between, { say: 'seen' })).toBe('theirs');
});
