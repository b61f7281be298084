import { execFileSync } from 'node:child_process';
import { startSandbox } from '../../dist/sandbox.js';
import { countingProxy, estate, measure, printTable, towerkit } from './measure.mjs';

const PARSE = `
  const [{ readFileSync }, yaml] = await Promise.all([import('node:fs'), import('${import.meta.resolve('js-yaml')}')]);
  const [text, start] = [readFileSync(process.argv[1], 'utf8'), process.cpuUsage()];
  yaml.load(text);
  const { user, system } = process.cpuUsage(start);
  console.log((user + system) / 1e6);`;

/** The processor time that js-yaml takes to parse a file in a new process. Node's start is not counted. */
function parseTime(file) {
  const once = () => Number(execFileSync(process.execPath, ['--input-type=module', '-e', PARSE, file]));
  return [once(), once(), once()].sort((a, b) => a - b)[1];
}

/** towerkit alone, on ever larger estates in a sandbox. */
export async function measureScale(generator) {
  const rows = [];
  for (const organizations of [2, 20, 200]) {
    const objects = organizations * 100;
    const [config, playbook] = [
      estate(generator, 'config', organizations),
      estate(generator, 'playbook', organizations),
    ];
    const sandbox = await startSandbox();
    Object.assign(process.env, { CONTROLLER_USERNAME: sandbox.username, CONTROLLER_PASSWORD: sandbox.password });
    const proxy = await countingProxy(sandbox.url);
    const works = [
      ['`plan`, empty server', ['plan', config], objects],
      ['`apply`, empty server', ['apply', '--yes', config], objects],
      ['`plan`, nothing to change', ['plan', config], 0],
      ['`run`, nothing to change', ['run', playbook], 0],
    ];
    for (const [work, args, changed] of works) {
      const { seconds, requests, megabytes, processor } = await measure(
        proxy,
        [...towerkit, ...args],
        new RegExp(`changed=${changed} `),
      );
      const parses = (processor / parseTime(args.at(-1))).toFixed(1);
      rows.push([work, objects, seconds.toFixed(2), requests, megabytes.toFixed(0), processor.toFixed(2), parses]);
      console.error(rows.at(-1).join('  '));
    }
    await sandbox.close();
  }
  rows.sort(([a], [b]) => a.localeCompare(b));
  printTable(['work', 'objects', 's', 'requests', 'MB', 'processor s', 'times the parse'], rows);
}
