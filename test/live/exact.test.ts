import { expectExactAndUndo } from '../sync/exact-property.ts';
import { useWholeServer } from './whole-server.ts';

const cli = useWholeServer();

test('an exact plan sees every edit, and an apply can be undone', async () => {
  expect(await expectExactAndUndo(cli, Number(process.env.SEED ?? 1), 8)).toBeGreaterThan(3);
}, 3_600_000);
