import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { cpus, tmpdir, totalmem } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const towerkit = [process.execPath, fileURLToPath(new URL('../../dist/cli.js', import.meta.url))];
export const hardware = `${cpus().length} cores (${cpus()[0].model}), ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`;

const folder = mkdtempSync(join(tmpdir(), 'towerkit-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));

export function scratch(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** The file that `generator FORM ORGANIZATIONS` prints. */
export function estate(generator, form, organizations) {
  if (!existsSync(generator)) throw new Error(`There is no estate generator at ${generator}; name one with --estate.`);
  const { stdout } = spawnSync(process.execPath, [generator, form, String(organizations)], { maxBuffer: 2 ** 30 });
  return scratch(`${form}-${organizations}.yml`, stdout);
}

/** Stands in front of the server, so that every client's requests are counted the same way. */
export async function countingProxy(target) {
  const { request, Agent } = target.startsWith('https:') ? https : http;
  const rejectUnauthorized = !/^(false|no|0)$/i.test(process.env.CONTROLLER_VERIFY_SSL ?? '');
  const agent = new Agent({ keepAlive: true, rejectUnauthorized });
  const proxy = { requests: 0 };
  const server = http.createServer((incoming, response) => {
    proxy.requests++;
    const { method, url: path, headers } = incoming;
    const onward = request(
      target,
      { method, path, headers: { ...headers, host: new URL(target).host }, agent },
      (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    incoming.pipe(onward.on('error', () => response.destroy()));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return Object.assign(proxy, { url: `http://127.0.0.1:${server.address().port}` });
}

/** Runs a command against the proxy. Memory, which is that of its largest process, and processor time need GNU time. */
export async function measure(proxy, command, expected = /(?:)/, more = {}) {
  const peak = scratch('peak', '');
  const [program, ...args] = existsSync('/usr/bin/time')
    ? ['/usr/bin/time', '-f', '%M %U %S', '-o', peak, ...command]
    : command;
  // The dispatch role starts a whole list at once, which keeps a small server past the collection's usual timeout.
  const env = {
    ...process.env,
    CONTROLLER_HOST: proxy.url,
    CONTROLLER_REQUEST_TIMEOUT: '300',
    ANSIBLE_PIPELINING: 'true',
    ...more,
  };
  const [requests, start] = [proxy.requests, performance.now()];
  const child = spawn(program, args, { env, cwd: folder, stdio: ['ignore', 'pipe', 'pipe'] });
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  const seconds = (performance.now() - start) / 1000;
  if (code || !expected.test(stdout)) {
    throw new Error(
      `${command.join(' ')} exited with ${code}, expecting ${expected}:\n${stdout.slice(-2000)}${stderr.slice(-2000)}`,
    );
  }
  const [kilobytes, user, system] = readFileSync(peak, 'utf8').split(' ').map(Number);
  return {
    seconds,
    requests: proxy.requests - requests,
    megabytes: kilobytes / 1024 || NaN,
    processor: user + system,
    stdout,
  };
}

/** For each of `runs`, the one of median time. They take turns, so that a change in the machine's load meets all. */
export async function medians(times, ...runs) {
  const results = runs.map(() => []);
  for (let round = 0; round < times; round++) {
    for (const [index, run] of runs.entries()) results[index].push(await run());
  }
  return results.map((all) => all.sort((a, b) => a.seconds - b.seconds)[Math.floor(times / 2)]);
}

export function printTable(header, rows) {
  console.log();
  for (const row of [header, header.map(() => '---'), ...rows]) console.log(`| ${row.join(' | ')} |`);
}
