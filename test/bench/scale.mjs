import { startSandbox } from '../../dist/sandbox.js';
import { countingProxy, estate, measure, printTable, towerkit } from './measure.mjs';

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
      const { seconds, requests, megabytes } = await measure(
        proxy,
        [...towerkit, ...args],
        new RegExp(`changed=${changed} `),
      );
      const each = [(seconds * 1000) / objects, (megabytes * 1024) / objects].map((figure) => figure.toFixed(2));
      rows.push([work, objects, seconds.toFixed(2), requests, megabytes.toFixed(0), ...each]);
    }
    await sandbox.close();
  }
  rows.sort(([a], [b]) => a.localeCompare(b));
  printTable(['work', 'objects', 's', 'requests', 'MB', 'ms an object', 'KB an object'], rows);
}
