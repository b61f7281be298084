import { modules } from '../../modules/index.ts';
import { startSandbox } from '../../src/sandbox/index.ts';
import { RoundTrip } from './round-trip.ts';
import { subjectsOf } from './subjects.ts';

test('every kind of the controller that a dump or an export holds has a subject', () => {
  const covered = subjectsOf('').map(([module]) => module);
  const kinds = Object.entries(modules).filter(
    ([, { resource, list }]) => resource && !resource.endpoint.includes(':') && (list || resource.traits?.exportAs),
  );
  // Only a server on Kubernetes can delete and add an instance.
  expect(kinds.map(([name]) => name).filter((name) => !covered.includes(name))).toEqual(['instance']);
});

test('awkward values come back unchanged from a dump and from an export', async () => {
  const sandbox = await startSandbox();
  const trip = new RoundTrip(sandbox, 'awkward-');
  await trip.check({ seed: 1, numRuns: 6 }).finally(() => sandbox.close());
  expect([...trip.taken].filter(([, taken]) => !taken).map(([option]) => option)).toEqual([]);
}, 180_000);
