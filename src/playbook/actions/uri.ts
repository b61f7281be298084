import { STATUS_CODES } from 'node:http';
import { basename, join } from 'node:path';
import type { Dispatcher } from 'undici';
import { InputError, messageOf, TaskError } from '../../base/errors.ts';
import { secretsIn } from '../../base/hide.ts';
import { type Fields, isMap, mapValues, toJson } from '../../base/values.ts';
import { createDispatcher } from '../../http/index.ts';
import { type Args, p, toText } from '../../params/index.ts';
import { ANY, FLAG, INTEGER, MAP, NUMBER, ON, PLAIN, REQUIRED, TEXT } from '../kinds.ts';
import { firstOf, isFolder, placesOf, readOpened } from '../search.ts';
import { type ActionContext, defineAction } from './action.ts';
import { needless } from './command.ts';
import { ATTRIBUTES, pathOf, UNSUPPORTED } from './file-attributes.ts';
import { writeFile } from './write-file.ts';

const MAX_REDIRECTS = 10;
const MAX_REPLY_BYTES = 32 * 2 ** 20;

const PARAMS = {
  ...ATTRIBUTES,
  url: p.string(REQUIRED),
  method: TEXT,
  headers: MAP,
  body: ANY,
  body_format: p.choice(['raw', 'json', 'form-urlencoded'], PLAIN),
  src: TEXT,
  remote_src: FLAG,
  dest: TEXT,
  url_username: p.string({ ...PLAIN, aliases: ['user'] }),
  url_password: p.string({ ...PLAIN, aliases: ['password'] }),
  force_basic_auth: FLAG,
  status_code: p.list(INTEGER, { ...PLAIN, default: [200] }),
  return_content: FLAG,
  follow_redirects: p.choice(['safe', 'all', 'none', 'urllib2', 'yes', 'no', 'True', 'False'], {
    ...PLAIN,
    default: 'safe',
  }),
  timeout: NUMBER,
  validate_certs: ON,
  ca_path: TEXT,
  client_cert: TEXT,
  client_key: TEXT,
  use_proxy: ON,
  http_agent: TEXT,
  force: FLAG,
  creates: TEXT,
  removes: TEXT,
};
type Options = Args<typeof PARAMS>;

interface Request {
  url: URL;
  method: string;
  headers: Record<string, string>;
  body: string | Buffer | undefined;
}

function bodyOf({ body, body_format, src }: Options, { run, step }: ActionContext): Request['body'] {
  if (src) return readOpened(firstOf(placesOf(src, 'files', step.scope, run.env), src), run.options.vault);
  if (body === undefined || body === null || typeof body === 'string') return body ?? undefined;
  if (body_format !== 'form-urlencoded') return toJson(body);
  const pairs = isMap(body) ? Object.entries(body) : ([body].flat() as [string, unknown][]);
  const fields = pairs.flatMap(([key, value]) =>
    [value].flat().map((member): [string, string] => [key, toText(member ?? '')]),
  );
  return new URLSearchParams(fields).toString();
}

function requestOf(options: Options, context: ActionContext): Request {
  if (!/^https?:\/\//i.test(options.url) || !URL.canParse(options.url))
    throw new InputError([{ path: ['url'], message: 'must be an http(s) URL.' }]);
  const type = { raw: '', json: 'application/json', 'form-urlencoded': 'application/x-www-form-urlencoded' }[
    options.body_format ?? 'raw'
  ];
  const given = Object.entries(options.headers ?? {}).map(([name, value]) => [name.toLowerCase(), toText(value)]);
  const headers = {
    'user-agent': options.http_agent || 'towerkit',
    ...(type && { 'content-type': type }),
    ...(options.force && { 'cache-control': 'no-cache' }),
    ...Object.fromEntries(given),
  };
  return {
    url: new URL(options.url),
    method: (options.method || 'GET').toUpperCase(),
    headers,
    body: bodyOf(options, context),
  };
}

/** Sends a request, answering a demand for basic auth and following redirects. Credentials stay with their origin. */
async function exchange(
  first: Request,
  options: Options,
  dispatcher: Dispatcher,
  { run, signal }: ActionContext,
): Promise<[Dispatcher.ResponseData, URL]> {
  const user = options.url_username || decodeURIComponent(first.url.username);
  const password = options.url_password ?? decodeURIComponent(first.url.password);
  const login = Buffer.from(`${user}:${password}`).toString('base64');
  run.runner.secrets.add([password, user && login, first.headers.authorization?.replace(/^\w+ /, '')]);
  run.runner.secrets.suspect(secretsIn([options.url, options.headers, options.body]));
  const safe = ['GET', 'HEAD'].includes(first.method);
  const follows = !/^(none|no|False)$/.test(options.follow_redirects) && (safe || options.follow_redirects !== 'safe');
  let [request, loggedIn] = [first, Boolean(options.force_basic_auth)];
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const { url, method, body } = request;
    const { authorization, cookie, ...harmless } = request.headers;
    const home = url.origin === first.url.origin;
    const headers = home
      ? { ...request.headers, ...(user && loggedIn && { authorization: `Basic ${login}` }) }
      : harmless;
    const reply = await dispatcher.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method,
      headers,
      body,
      signal,
    });
    const {
      statusCode: status,
      headers: { location },
    } = reply;
    if (status === 401 && user && home && !loggedIn) loggedIn = true;
    else if (follows && location && [301, 302, 303, 307, 308].includes(status))
      request = {
        ...request,
        url: new URL(String(location), url),
        ...(status < 307 && !safe && { method: 'GET', body: undefined }),
      };
    else return [reply, url];
    await reply.body.dump();
  }
  throw new TaskError(`more than ${MAX_REDIRECTS} redirects`);
}

async function readBody({ body }: Dispatcher.ResponseData): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES) throw new TaskError(`the reply is over the limit of ${MAX_REPLY_BYTES / 2 ** 20} MB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function describe({ headers }: Dispatcher.ResponseData, content: string, url: URL): Fields {
  const named = Object.entries(headers).map(([name, value]) => [name.replaceAll('-', '_'), [value].flat().join(', ')]);
  const pairs = [headers['set-cookie'] ?? []].flat().map((cookie) => cookie.split(';')[0] ?? '');
  const cookies = Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s)));
  const result: Fields = { ...Object.fromEntries(named), cookies, cookies_string: pairs.join('; ') };
  const location = String(headers.location);
  if (headers.location && URL.canParse(location, url.href)) result.location = new URL(location, url).href;
  try {
    if (/json/i.test(String(headers['content-type']))) result.json = JSON.parse(content);
  } catch {
    // As in Ansible, a reply that only claims to be JSON has no `json`.
  }
  return result;
}

export const uri = defineAction({
  params: PARAMS,
  rules: { exclusive: [['body', 'src']] },
  refuses: [...UNSUPPORTED, 'ciphers', 'decompress', 'unix_socket', 'unredirected_headers', 'use_gssapi', 'use_netrc'],
  disturbs: true,
  async run(options, context) {
    const { run, env, check, signal } = context;
    if (check) return { skipped: true, msg: 'uri does not run in check mode' };
    const reason = needless(options, context);
    if (reason) return { stdout: `skipped, since ${reason}` };
    const request = requestOf(options, context);
    const { ca_path: certificate, client_cert, client_key, status_code } = options;
    const dispatcher = await createDispatcher({
      ...mapValues({ certificate, client_cert, client_key }, (path) => (path ? pathOf(path, context) : undefined)),
      verify_ssl: options.validate_certs,
      request_timeout: options.timeout,
      env: options.use_proxy ? { ...run.env, ...env } : {},
    });
    const start = Date.now();
    const ending = (status: number, msg: string): Fields => ({
      status,
      changed: false,
      failed: !status_code.includes(status),
      msg: status_code.includes(status) ? msg : `Status code was ${status} and not ${toJson(status_code)}: ${msg}`,
      elapsed: Math.floor((Date.now() - start) / 1000),
    });
    let [reply, url, bytes] = [] as unknown as [Dispatcher.ResponseData, URL, Buffer];
    try {
      [reply, url] = await exchange(request, options, dispatcher, context);
      bytes = await readBody(reply);
    } catch (error) {
      signal?.throwIfAborted();
      return { url: options.url, redirected: false, content: '', ...ending(-1, `Request failed: ${messageOf(error)}`) };
    } finally {
      await dispatcher.destroy();
    }
    const { statusCode: status } = reply;
    const content = bytes.toString();
    const result = {
      ...describe(reply, content, url),
      ...(options.return_content && { content }),
      url: url === request.url ? options.url : url.href,
      redirected: url !== request.url,
      ...ending(status, status < 300 ? `OK (${bytes.length} bytes)` : `HTTP Error ${status}: ${STATUS_CODES[status]}`),
    };
    if (!options.dest || !status_code.includes(status) || status === 304) return result;
    const dest = pathOf(options.dest, context);
    const path = isFolder(dest) ? join(dest, basename(url.pathname) || 'index.html') : dest;
    return { ...result, path, ...(await writeFile(path, bytes, { ...options, force: true }, context)) };
  },
});
