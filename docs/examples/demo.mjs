// What `npm start` runs: a playbook twice, and then drift that is caught and undone, all against one sandbox.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { startSandbox } from 'towerkit/sandbox';

const cli = fileURLToPath(new URL('cli.js', import.meta.resolve('towerkit')));
const cwd = mkdtempSync(join(tmpdir(), 'towerkit-demo-'));
copyFileSync(new URL('site.yml', import.meta.url), join(cwd, 'site.yml'));
const { url, username, password, close } = await startSandbox();

async function run(title, line, expected = 0) {
  console.log(`${title ? `\n== ${title}\n` : ''}$ towerkit ${line}`);
  const words = line.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ''));
  const login = ['--host', url, '--username', username, '--password', password];
  const env = { ...process.env, no_proxy: '127.0.0.1' };
  const child = spawn(process.execPath, [cli, ...words, ...login], { stdio: 'inherit', env, cwd });
  const [code] = await once(child, 'exit');
  if (code !== expected) process.exitCode = 1;
}

console.log(`A simulated AWX is at ${url}. No job really runs, and nothing is kept.`);
await run('The first run creates everything', 'run site.yml --diff');
await run('The second run changes nothing', 'run site.yml --diff');
await run('The server becomes files', 'dump --out config');
await run('Someone edits the server by hand', "job_template --name 'Demo Job Template' --limit db --become-enabled");
await run('', 'team --name Contractors --organization Default');
await run('An exact plan catches the drift', 'plan config --exact --detailed-exitcode', 3);
await run('An exact apply undoes it, and keeps a way back', 'apply config --exact --yes --undo-file undo.yml');
await run('The undo file would bring the edits back', 'plan undo.yml');
await close();
rmSync(cwd, { recursive: true });
