import { execFileSync } from 'node:child_process';
import { useCli } from '../support/cli.ts';
import { slowly } from '../support/clock.ts';

const cli = useCli();

async function counted(args: string) {
  cli().sandbox.requests.length = 0;
  const { code, stdout } = await cli().run(args);
  expect(code).toBe(0);
  const changed = Number(/ changed=(\d+) /.exec(stdout)?.[1]);
  return { changed, writes: cli().writes().length, requests: cli().sandbox.requests };
}

const estate = execFileSync(process.execPath, ['../shared/bench/estate.mjs', 'playbook']);

test('on a slow server, where reads grow old, the estate is still built within 450 requests', async () => {
  cli().write('estate.yml', estate);
  const { changed, requests } = await slowly(cli().sandbox, 250, () => counted('run estate.yml'));
  expect(changed).toBe(200);
  expect(requests.length).toBeLessThanOrEqual(450);
});

test('the estate as a playbook is checked, built, found unchanged and read within its request counts', async () => {
  cli().write('estate.yml', estate);
  expect(await counted('run estate.yml --check')).toMatchObject({ changed: 200, writes: 0 });
  const first = await counted('run estate.yml');
  expect(first.changed).toBe(200);
  expect(first.requests.length).toBeLessThanOrEqual(450);
  const second = await counted('run estate.yml');
  expect(second).toMatchObject({ changed: 0, writes: 0 });
  expect(second.requests.length).toBeLessThanOrEqual(60);
  expect((await counted('dump')).requests.length).toBeLessThanOrEqual(150);
  expect((await counted('get teams')).requests.length).toBeLessThanOrEqual(3);

  for (const task of [
    'host --name estate0-host-1 --inventory estate0-inventory-0 --description x',
    'user --username estate0-user-1 --first-name x',
    'credential --name estate0-credential-1 --credential-type Machine --organization estate0 --description x',
    'job_template --name estate0-template-1 --organization estate0 --forks 3',
    'schedule --name estate0-schedule-1 --unified-job-template estate0-template-1 --description x',
    'role --role read --team estate0-team-1 --project estate0-project-0',
  ]) {
    const { writes, requests } = await counted(task);
    const wholeLists = requests.filter(
      ({ method, path }) => method === 'GET' && /v2\/\w+\/(\?(?!.*name=)|$)/.test(path),
    );
    expect({ task, writes, wholeLists, few: requests.length <= 6 }).toEqual({
      task,
      writes: 1,
      wholeLists: [],
      few: true,
    });
  }
});
