import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { hardware } from './measure.mjs';
import { comparePeers } from './peers.mjs';
import { measureScale } from './scale.mjs';

const { values } = parseArgs({
  options: {
    estate: { type: 'string', default: '../shared/bench/estate.mjs' },
    scale: { type: 'boolean' },
    alone: { type: 'boolean' },
    only: { type: 'string' },
  },
});

try {
  if (values.only && !/^(apply|run)$/.test(values.only)) throw new Error('--only takes apply or run.');
  const generator = resolve(values.estate);
  await (values.scale ? measureScale(generator) : comparePeers(generator, !values.alone, values.only));
  console.log(`\n${hardware}`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
