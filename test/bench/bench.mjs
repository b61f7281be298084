// docs/speed.md says what this measures and how to run it.
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { compareWithFloor } from './against-floor.mjs';
import { hardware } from './measure.mjs';
import { comparePeers } from './peers.mjs';
import { measureScale } from './scale.mjs';
import { openServer } from './server.mjs';

const PARTS = ['200', '2000', 'hosts', 'apply', 'run'];

const { values } = parseArgs({
  options: {
    estate: { type: 'string', default: fileURLToPath(new URL('estate.mjs', import.meta.url)) },
    scale: { type: 'boolean' },
    alone: { type: 'boolean' },
    only: { type: 'string', multiple: true, default: PARTS },
    reset: { type: 'string' },
    runs: { type: 'string', default: '3' },
  },
});

try {
  if (!values.only.every((part) => PARTS.includes(part))) throw new Error(`--only takes ${PARTS.join(', ')}.`);
  if (!/^[1-9]\d*$/.test(values.runs)) throw new Error('--runs takes a whole number.');
  const generator = resolve(values.estate);
  if (values.scale) await measureScale(generator);
  else {
    const server = await openServer(values.reset);
    const withPeers = values.only.filter((part) => /^(apply|run)$/.test(part));
    const withFloor = values.only.filter((part) => !withPeers.includes(part));
    if (withFloor.length) await compareWithFloor(server, generator, withFloor, Number(values.runs));
    if (withPeers.length) await comparePeers(server, generator, !values.alone, withPeers);
  }
  console.log(`\n${hardware}`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
