import { RoundTrip } from '../values/round-trip.ts';

const { CONTROLLER_HOST: url, CONTROLLER_USERNAME: username, CONTROLLER_PASSWORD: password } = process.env;

test('awkward values come back unchanged from a dump and from an export', async () => {
  const prefix = `towerkit-awkward-${Date.now().toString(36)}-`;
  const trip = new RoundTrip({ url, username, password }, prefix, { retryDelay: undefined });
  await trip.check({ seed: 1, numRuns: 2 });
}, 1_800_000);
