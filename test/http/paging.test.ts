import { all, clientOf, json, mocked, serve } from './harness.ts';

const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);
const idsOf = async (list) => (await all(list)).map(({ id }) => id);

/** Pages `ids` as AWX does. `between` may change them after each page. */
async function listing(ids, between = () => {}) {
  const server = await serve(({ url }, response) => {
    const query = url.searchParams;
    const [page, size] = [Number(query.get('page') ?? 1), Number(query.get('page_size'))];
    const matching = ids.filter((id) => id > Number(query.get('id__gt')));
    if (query.has('order_by')) matching.sort((a, b) => (query.get('order_by') === 'id' ? a - b : b - a));
    const results = matching.slice((page - 1) * size, page * size).map((id) => ({ id }));
    between(server.requests.length);
    const missing = url.pathname.endsWith('/hosts/') ? 400 : 404;
    if (page > 1 && !results.length) return json(response, missing, { detail: 'Invalid page.' });
    query.set('page', page + 1);
    return { count: matching.length, next: page * size < matching.length ? url.pathname + url.search : null, results };
  });
  return { client: clientOf(server.url), requests: server.requests };
}

test('a long list is read whole, 200 at a time', async () => {
  const { client, requests } = await listing(upTo(10_001));
  expect(await idsOf(client.list('hosts'))).toEqual(upTo(10_001));
  expect(requests).toHaveLength(51);
});

test('a page is read only when it is needed', async () => {
  const { client, requests } = await listing(upTo(500));
  for await (const { id } of client.list('hosts?name=a&name=b')) if (id === 200) break;
  expect(requests).toEqual(['GET /api/v2/hosts/?page_size=200&name=a&name=b&order_by=id']);
});

test('a deletion and an addition between pages hide nothing', async () => {
  const ids = upTo(6);
  const { client } = await listing(ids, (request) => request === 1 && ids.splice(0, 1, 7));
  expect(await idsOf(client.list('hosts', { page_size: 2 }))).toEqual(upTo(7));
});

test.each(['organizations/1/galaxy_credentials', '/api/v2/job_templates/1/instance_groups/'])(
  "%s keeps the server's order",
  async (path) => {
    const { client } = await listing([3, 1, 5, 2, 4]);
    expect(await idsOf(client.list(path, { page_size: 2 }))).toEqual([3, 1, 5, 2, 4]);
  },
);

test.each([
  ['an addition', (ids) => ids.push(6), [5, 4, 3, 2, 1]],
  ['a deletion', (ids) => ids.pop(), [5, 4, 3, 2, 1]],
  ['the loss of the next page', (ids) => ids.splice(1), [5, 4, 1]],
])("in the caller's order, %s between pages repeats and hides nothing", async (_, change, expected) => {
  const ids = upTo(5);
  const { client } = await listing(ids, (request) => request === 1 && change(ids));
  expect(await idsOf(client.list('jobs', { order_by: '-id', page_size: 2 }))).toEqual(expected);
});

test('a list that never holds still is named', async () => {
  const ids = upTo(50);
  const { client } = await listing(ids, () => ids.pop());
  await expect(all(client.list('jobs?order_by=-id&page_size=2'))).rejects.toThrow(/kept changing between pages/);
});

test('items without ids are all kept, and what is not a list is named', async () => {
  const { api, client } = mocked();
  api.get(/settings/).reply(200, { count: 2, next: null, results: [{ slug: 'a' }, { slug: 'b' }] });
  api.get(/ping/).reply(200, { version: '1' });
  expect(await all(client.list('settings'))).toHaveLength(2);
  await expect(all(client.list('ping'))).rejects.toThrow('ping is not a list.');
});

test.each([
  ['https://other.test/api/v2/jobs/?page=2', 1, /A link to https:\/\/other.test was not followed/],
  ['/api/v2/jobs/?page=2', 2, /lead in a circle/],
])('the next link %s is not followed blindly', async (next, times, message) => {
  const { api, client } = mocked();
  api
    .get(/jobs/)
    .times(times)
    .reply(200, { count: 9, next, results: [{ id: 1 }] });
  await expect(all(client.list('jobs', { order_by: 'name' }))).rejects.toThrow(message);
});

describe('a list that is wanted whole', () => {
  const whole = async (client, page_size) => (await client.all('hosts', { page_size })).map(({ id }) => id);

  test.each([1, 2, 3, 200])('is read several pages at a time, with pages of %d', async (size) => {
    for (const count of [size, size + 1, 2 * size, 2 * size + 1, 5 * size - 3, 5 * size, 9 * size + 1]) {
      const { client, requests } = await listing(upTo(count));
      expect(await whole(client, size)).toEqual(upTo(count));
      if (size === 200) expect(requests.length).toBeLessThanOrEqual(Math.ceil(count / size) + 1);
      if (size === 200 && count > 2 * size) expect(requests.join()).toContain('id__gt=199&page=2');
    }
  });

  test.each(['hosts', 'groups'])('of %s may lose its last page meanwhile', async (path) => {
    const ids = upTo(40);
    const { client } = await listing(ids, (request) => request === 1 && ids.splice(25));
    expect((await client.all(path, { page_size: 10 })).map(({ id }) => id)).toEqual(upTo(25));
  });

  test.each([1, 2, 3, 4, 5])(
    'misses nothing when %d requests are followed by deletions and as many additions',
    async (after) => {
      for (const lost of [1, 2, 7, 25]) {
        const ids = upTo(60);
        const change = () => ids.splice(10, lost) && ids.push(...upTo(lost).map((id) => 60 + id));
        const { client } = await listing(ids, (request) => request === after && change());
        const read = await whole(client, 10);
        expect(read).toEqual(expect.arrayContaining(ids.filter((id) => id <= 60)));
        expect(new Set(read).size).toBe(read.length);
      }
    },
  );
});
