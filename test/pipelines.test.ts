import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import yaml from 'js-yaml';
import { useCli } from './support/cli.ts';

const cli = useCli();

/** The towerkit commands of each job in one of the example files. */
function commandsIn(file: string): Record<string, string[]> {
  const document = yaml.load(readFileSync(`docs/examples/${file}`, 'utf8'));
  const commands = ({ steps, script = [] }) =>
    (steps?.map(({ run }) => run ?? '') ?? script).filter((line: string) => line.startsWith('npx towerkit '));
  return Object.fromEntries(
    Object.entries(document.jobs ?? document).map(([name, job]) => [name, commands(job as never)]),
  );
}

test.each(['github-actions.yml', 'gitlab-ci.yml'])(
  'the jobs of %s review, apply, watch and roll back a change',
  async (file) => {
    const { dir, env } = cli();
    const jobs = commandsIn(file);
    const run = (job: string, more = {}) => {
      const script = jobs[job]
        .join('\n')
        .replaceAll('npx towerkit', `"${process.execPath}" "${resolve('dist/cli.js')}"`);
      const options = { cwd: dir, env: { ...env, GITHUB_STEP_SUMMARY: 'summary.md', ...more } };
      return promisify(execFile)('sh', ['-ec', script], options).then(
        () => 0,
        ({ code }) => code,
      );
    };
    await cli().run('user --username watcher --password watch-Passw0rd --is-system-auditor');
    const auditor = { CONTROLLER_USERNAME: 'watcher', CONTROLLER_PASSWORD: 'watch-Passw0rd' };
    await cli().run('dump --out config');
    const before = (await cli().run('dump')).stdout;
    cli().write(
      'config/new.yml',
      `controller_credentials:
      - {name: Deploy, organization: Default, credential_type: Machine, inputs: {password: !env DEPLOY_PASSWORD}, update_secrets: false}`,
    );

    expect(await run('plan', auditor)).toBe(0);
    expect(readFileSync(join(dir, 'comment.md'), 'utf8')).toContain('Deploy');
    expect(await run('drift', auditor)).toBe(3);
    expect(await run('apply', { DEPLOY_PASSWORD: 'hush-hush' })).toBe(0);
    expect(await run('drift', auditor)).toBe(0);
    expect(await run('rollback')).toBe(0);
    expect((await cli().run('dump')).stdout).toBe(before);
  },
  120_000,
);
