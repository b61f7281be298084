// What `npm start` runs: site.yml twice, against one sandbox.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { startSandbox } from 'towerkit/sandbox';

const cli = fileURLToPath(new URL('cli.js', import.meta.resolve('towerkit')));
const playbook = fileURLToPath(new URL('site.yml', import.meta.url));
const { url, username, password, close } = await startSandbox();

async function run(title) {
  console.log(`\n== ${title}\n$ towerkit run docs/examples/site.yml --diff`);
  const login = ['--host', url, '--username', username, '--password', password];
  const env = { ...process.env, no_proxy: '127.0.0.1' };
  const child = spawn(process.execPath, [cli, 'run', playbook, '--diff', ...login], { stdio: 'inherit', env });
  const [code] = await once(child, 'exit');
  process.exitCode ||= code ?? 1;
}

console.log(`A simulated AWX is at ${url}. No job really runs, and nothing is kept.`);
await run('The first run creates everything');
await run('The second run changes nothing');
await close();
