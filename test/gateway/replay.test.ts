// Replays what real code answered against the sandbox for AAP 2.5. `<name>` stands for the id of an earlier step, and
// messages are not compared.
import { readFileSync } from 'node:fs';
import { mapLeaves } from '../../src/base/values.ts';
import { startSandbox } from '../../src/sandbox/index.ts';
import { gatewayOf } from './harness.ts';

const RECORDINGS = [
  // The test application of the library behind the gateway, on 22 October 2024.
  'django-ansible-base-b082f48',
  // AWX of 23 October 2024 with local management of shared objects off, behind that test application.
  'awx-e21dd0a',
];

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

describe.each(RECORDINGS)('%s', (name) => {
  const steps = JSON.parse(readFileSync(`test/gateway/${name}.json`, 'utf8'));
  const starting = startSandbox({ platform: '2.5' });
  afterAll(async () => (await starting).close());

  test.each<(typeof steps)[0]>(steps)('$title', async ({ method, path, body, login, as, status, reply, errors }) => {
    const [username, password] = (login ?? 'admin:password').split(':');
    const { send } = gatewayOf({ url: (await starting).url, username, password });
    const answer = await send(withIds(path), method, mapLeaves(body, asSent));
    const rows = answer.body?.results ?? [answer.body];
    if (as) ids.set(as, rows[0].id);
    expect(answer.status).toBe(status);
    // The sandbox says that several fields clash under the key that AWX uses.
    const keys = Object.keys(answer.body ?? {}).map((key) => key.replace('__all__', 'non_field_errors'));
    if (errors) expect(errors).toEqual(expect.arrayContaining(keys));
    const recorded = [reply ?? []].flat();
    if (reply) expect(rows.map((row, index) => recordedPart(row, recorded[index]))).toEqual(recorded.map(expected));
  });
});
