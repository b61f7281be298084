import { jest } from '@jest/globals';
import { connect } from '../../src/index.ts';
import { complaintsAbout, linesForRows } from '../sdk/compiler.ts';

// This only reads, so it holds for whatever the server in CONTROLLER_HOST has on it.
const onServer = process.env.CONTROLLER_HOST ? test : test.skip;

jest.setTimeout(600_000);

onServer("the server's rows have the types that get promises", async () => {
  await using tower = await connect({ config_file: '/dev/null' });
  // The types are those of AWX 24.6.1. Before it could peer instances, AWX did not give the field that says so.
  const hasPeers = (await tower.get('instances')).every((row) => 'peers_from_control_nodes' in row);
  const lines = (await linesForRows(tower)).filter((line) => hasPeers || !line.includes("get('instances')"));
  expect(lines).not.toEqual([]);
  expect(complaintsAbout(lines)).toBe('');
});
