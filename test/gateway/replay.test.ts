// Replays what the test application of django-ansible-base answered at commit b082f48 (22 October 2024), which is the
// library behind the gateway of AAP 2.5. `<name>` stands for the id of an earlier step, and messages are not compared.
import { readFileSync } from 'node:fs';
import { mapLeaves } from '../../src/base/values.ts';
import { startSandbox } from '../../src/sandbox/index.ts';
import { gatewayOf } from './harness.ts';

const steps = JSON.parse(readFileSync('test/gateway/django-ansible-base-b082f48.json', 'utf8'));
const sandbox = await startSandbox({ platform: '2.5' });
afterAll(() => sandbox.close());

const ids = new Map<string, number>();
const withIds = (text: string) => text.replace(/<(\w+)>/g, (_, name) => String(ids.get(name)));
const asSent = (leaf) => (/^<\w+>$/.test(leaf) ? Number(withIds(leaf)) : leaf);

function expected(row) {
  const made = expect.not.stringMatching(/^(\$encrypted\$)?$/);
  const fields = mapLeaves(row, (leaf) => (leaf === '(generated)' ? made : asSent(leaf))) as typeof row;
  if (row.object_id) fields.object_id = withIds(row.object_id);
  // The gateway has these paths under a root of its own.
  if (row.sso_login_url) fields.sso_login_url = row.sso_login_url.replace('/api/', '/api/gateway/');
  return fields;
}

/** The fields that the recording has. A gateway has more than the library's test application. */
function recordedPart(row, recorded = {}) {
  const sorted = { ...row, permissions: row.permissions?.toSorted() };
  return Object.fromEntries(Object.keys(recorded).map((key) => [key, sorted[key]]));
}

test.each<(typeof steps)[0]>(steps)('$title', async ({ method, path, body, as, status, reply, errors }) => {
  const answer = await gatewayOf(sandbox).send(withIds(path), method, mapLeaves(body, asSent));
  const rows = answer.body?.results ?? [answer.body];
  if (as) ids.set(as, rows[0].id);
  expect(answer.status).toBe(status);
  // The sandbox says that several fields clash under the key that AWX uses.
  const keys = Object.keys(answer.body ?? {}).map((key) => key.replace('__all__', 'non_field_errors'));
  if (errors) expect(errors).toEqual(expect.arrayContaining(keys));
  const recorded = [reply ?? []].flat();
  if (reply) expect(rows.map((row, index) => recordedPart(row, recorded[index]))).toEqual(recorded.map(expected));
});
