import { usePlaybooks } from './harness.ts';

const { cli, write } = usePlaybooks();
const say = (name: string, more = '') => `{name: ${name}, debug: {msg: ${name}}, ${more}}`;

async function startAt(name: string, ...flags: string[]) {
  write({
    'roles/web/tasks/main.yml': `- ${say('in role')}`,
    'site.yml': `
      - {hosts: nobody, tasks: [${say('last')}]}
      - {hosts: localhost, tasks: [${say('zero', 'tags: always')}]}
      - hosts: localhost
        pre_tasks: [${say('pre')}]
        roles: [web]
        tasks:
          - ${say('one', 'tags: some')}
          - block: [${say('two')}, {name: three, fail: {}}]
            rescue: [${say('saved')}]
            always: [${say('anyway')}]
      - {hosts: localhost, gather_facts: false, tasks: [${say('last')}]}
    `,
  });
  const result = await cli().run(['run', 'site.yml', '--start-at-task', name, ...flags]);
  return { ...result, tasks: [...result.stdout.matchAll(/^TASK \[(.*)\]/gm)].map(([, task]) => task).join(', ') };
}

test.each([
  ['three', 'Gathering Facts, three, saved, anyway, last'],
  ['anyway', 'Gathering Facts, anyway, last'],
  ['in role', 'Gathering Facts, web : in role, one, two, three, saved, anyway, last'],
  ['web : in*', 'Gathering Facts, web : in role, one, two, three, saved, anyway, last'],
  ['last', 'last'],
])('starting at %s runs %s', async (name, tasks) => {
  expect(await startAt(name)).toMatchObject({ code: 0, tasks });
});

test.each([['saved'], ['unheard of'], ['two', '--tags', 'some']])('%s is no place to start', async (...args) => {
  expect(await startAt(...(args as [string]))).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('matches no task'),
  });
});
