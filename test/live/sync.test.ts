import { expectPlansToHold, walkOf } from '../sync/estates.ts';
import { syncOn } from '../sync/harness.ts';

const { CONTROLLER_HOST: url, CONTROLLER_USERNAME: username, CONTROLLER_PASSWORD: password } = process.env;
const prefix = `towerkit-walk-${Date.now().toString(36)}`;
const sync = syncOn({ url, username, password }, { retryDelay: undefined });

afterAll(async () => {
  const lists = Object.keys(walkOf(prefix, 1, 1)[0].variables);
  const organizations = [{ name: prefix }];
  await sync.apply(
    { ...Object.fromEntries(lists.map((list) => [list, []])), controller_organizations: organizations },
    { prune: true },
  );
  await sync.apply({ controller_organizations: organizations, controller_state: 'absent' });
}, 600_000);

test('apply does what plan said and the next plan is empty, through random edits', async () => {
  expect(await expectPlansToHold(sync, walkOf(prefix, 1, 10))).toContain('delete');
}, 1_800_000);
