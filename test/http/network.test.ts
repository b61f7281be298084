import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect, createServer as createTcpServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ConnectionError } from '../../src/http/index.ts';
import { proxyFor } from '../../src/http/proxy.ts';
import { clientOf, failure, INDEX, json, listen, serve } from './harness.ts';

const directory = mkdtempSync(join(tmpdir(), 'towerkit-tls-'));
const file = (name) => join(directory, name);
const pair = (name) => ({ cert: readFileSync(file(`${name}.pem`)), key: readFileSync(file(`${name}.key`)) });
const me = (url, options) => clientOf(url, options).request('GET', 'me');
const ok = () => ({ ok: true });

function issue(name, more = '') {
  const key = `-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout ${name}.key`;
  const command = `req -x509 ${key} -out ${name}.pem -days 2 -subj /CN=${name} ${more}`;
  execFileSync('openssl', command.trim().split(' '), { cwd: directory, stdio: 'pipe' });
}

beforeAll(() => {
  issue('ca');
  issue('server', '-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1');
  issue('client', '-CA ca.pem -CAkey ca.key');
});
afterAll(() => rmSync(directory, { recursive: true }));

describe('connections', () => {
  test('are kept alive, bounded in number, and closed at the end', async () => {
    const server = await serve(ok);
    const client = clientOf(server.url, { concurrency: 3 });
    await Promise.all(Array.from({ length: 40 }, () => client.request('GET', 'me')));
    expect(server.sockets.length).toBeLessThanOrEqual(3);
    const closed = server.sockets.map((socket) => once(socket, 'close'));
    await client.close();
    await Promise.all(closed);
  });

  test('requests that follow each other share one', async () => {
    const server = await serve(ok);
    const client = clientOf(server.url);
    for (let count = 0; count < 3; count++) await client.request('GET', 'me');
    expect(server.sockets).toHaveLength(1);
  });

  test('a server that is down is named after a few tries', async () => {
    const server = createTcpServer();
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${server.address().port}`;
    await once(server.close(), 'close');
    const error = await failure(me(url));
    expect(error).toBeInstanceOf(ConnectionError);
    expect(error.message).toMatch(/\/api\/ failed: the connection was refused. Check the host.* Tried 3 times.$/);
  });

  test('a timeout names its setting', async () => {
    const { url } = await serve(() => {});
    const launch = clientOf(url, { request_timeout: 0.5 }).request('POST', 'jobs');
    await expect(launch).rejects.toThrow(/timed out.*raise request_timeout/);
  });

  test('an endless reply is cut off', async () => {
    const chunk = Buffer.alloc(2 ** 20, ' ');
    const server = await serve((_, response) => {
      response.on('drain', () => response.write(chunk)).write(chunk);
    });
    await expect(me(server.url)).rejects.toThrow(/over the limit of 64 MB/);
    expect(server.requests).toHaveLength(1);
  });
});

describe('redirects', () => {
  const moving = (status, location) =>
    serve(({ url, body }, response) =>
      url.pathname === '/moved/' ? { body } : response.writeHead(status, { location }).end(),
    );

  test('are followed within the origin, for a write only if it stays one', async () => {
    expect((await me((await moving(302, '/moved/')).url)).status).toBe(200);
    const post = async (status) =>
      clientOf((await moving(status, '/moved/')).url).request('POST', 'teams', { body: 1 });
    expect((await post(308)).body).toEqual({ body: 1 });
    await expect(post(301)).rejects.toThrow(/redirected \(HTTP 301\) to \/moved\//);
  });

  test('never lead to another origin', async () => {
    const other = await serve(ok);
    await expect(me((await moving(307, `${other.url}/moved/`)).url)).rejects.toThrow(`redirected to ${other.url}`);
    expect(other.sockets).toEqual([]);
  });

  test('do not go round for ever', async () => {
    await expect(me((await moving(302, '/again/')).url)).rejects.toThrow(/cannot be followed/);
  });
});

describe('TLS', () => {
  test('a private authority is refused until it is trusted or the check is off', async () => {
    const { url } = await serve(ok, { tls: pair('server') });
    await expect(me(url)).rejects.toThrow(/certificate is not trusted. Set certificate/);
    expect((await me(url, { certificate: file('ca.pem') })).status).toBe(200);
    expect((await me(url, { verify_ssl: false })).status).toBe(200);
  });

  test('a certificate for another name, and a server without TLS, are named', async () => {
    const misnamed = await serve(ok, { tls: pair('client') });
    await expect(me(misnamed.url, { certificate: file('ca.pem') })).rejects.toThrow(/is for another name/);
    await expect(me((await serve(ok)).url.replace('http://', ''))).rejects.toThrow(/start the host with http:\/\//);
  });

  test('a client certificate is presented, and its absence is named', async () => {
    const tls = { ...pair('server'), ca: readFileSync(file('ca.pem')), requestCert: true };
    const { url } = await serve(({ socket }) => ({ name: socket.getPeerCertificate().subject.CN }), { tls });
    const certificate = file('ca.pem');
    const { body } = await me(url, { certificate, client_cert: file('client.pem'), client_key: file('client.key') });
    expect(body).toEqual({ name: 'client' });
    await expect(me(url, { certificate })).rejects.toThrow(/client certificate/);
  });

  test.each([
    [{ certificate: file('missing.pem') }, /missing.pem: cannot be read/],
    [{ certificate: file('ca.key') }, /ca.key: holds no PEM certificate/],
    [{ client_cert: file('client.pem') }, /client.pem: holds no PEM private key/],
    [{ client_cert: file('client.pem'), client_key: file('ca.key') }, /client.pem: cannot be used.*must match/],
  ])('a wrong file is named (%#)', async (options, message) => {
    await expect(me((await serve(ok)).url, options)).rejects.toThrow(message);
  });
});

describe('proxies', () => {
  /** Tunnels to `target` alone, for the login `u:p#w`. */
  async function tunnel(target) {
    const seen = [];
    const server = createServer().on('connect', (request, socket) => {
      seen.push(request.url);
      if (request.headers['proxy-authorization'] !== `Basic ${btoa('u:p#w')}`)
        return socket.end('HTTP/1.1 407 No\r\n\r\n');
      const upstream = connect(Number(new URL(target).port), '127.0.0.1');
      socket.on('error', () => {}).on('close', () => upstream.destroy());
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(upstream.on('error', () => {})).pipe(socket);
    });
    return { ...(await listen(server)), seen };
  }

  test('https is tunnelled with the same trust, unless NO_PROXY covers it', async () => {
    const { url } = await serve(ok, { tls: pair('server') });
    const proxy = await tunnel(url);
    const env = { HTTPS_PROXY: proxy.url.replace('//', '//u:p%23w@') };
    const certificate = file('ca.pem');
    await me(url, { certificate, env: { ...env, NO_PROXY: '127.0.0.1' } });
    expect(proxy.seen).toEqual([]);
    await me(url, { certificate, env });
    expect(proxy.seen[0]).toBe(new URL(url).host);
    const { message } = await failure(me(url, { env }));
    expect(message).toContain(`through the proxy ${proxy.url} failed: the server's TLS certificate is not trusted`);
    await expect(me(url, { certificate, env: { HTTPS_PROXY: proxy.url } })).rejects.toThrow(/proxy wants a login/);
  });

  test('plain HTTP is forwarded without a tunnel', async () => {
    const { url } = await serve(ok);
    const proxy = await listen(createServer((request, response) => json(response, 200, { ...INDEX, to: request.url })));
    expect((await me(url, { env: { http_proxy: proxy.url } })).body.to).toBe(`${url}/api/v2/me/`);
  });

  test.each([
    ['https://awx.example.com', 'example.com', false],
    ['https://awx.example.com', 'other, .EXAMPLE.com', false],
    ['https://awx.example.com', '*.example.com', false],
    ['https://awx.example.com', '*', false],
    ['https://awx.example.com', 'awx.example.com:443', false],
    ['https://awx.example.com', 'awx.example.com:8443', true],
    ['https://notexample.com', 'example.com', true],
    ['https://192.0.2.7', '192.0.2.0/24', false],
    ['https://192.0.2.7', '192.0.2.128/25,::1/128,192.0.2.0/99', true],
    ['https://[::1]:8443', '::1', false],
    ['http://awx.example.com', '', false],
  ])('%s with NO_PROXY=%s uses HTTPS_PROXY: %s', (url, NO_PROXY, used) => {
    const proxy = proxyFor(new URL(url), { HTTPS_PROXY: 'proxy.test:3128', NO_PROXY });
    expect(proxy?.origin).toBe(used ? 'http://proxy.test:3128' : undefined);
  });
});
