import { jest } from '@jest/globals';
import { connect } from '../../src/index.ts';
import { complaintsAbout, linesForRows } from '../sdk/compiler.ts';

// This only reads, so it holds for whatever the server in CONTROLLER_HOST has on it.
const onServer = process.env.CONTROLLER_HOST ? test : test.skip;

jest.setTimeout(600_000);

onServer("the server's rows have the types that get promises", async () => {
  await using tower = await connect({ config_file: '/dev/null' });
  const lines = await linesForRows(tower);
  expect(lines).not.toEqual([]);
  expect(complaintsAbout(lines)).toBe('');
});
