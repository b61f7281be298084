import { createSecureContext, type SecureContext } from 'node:tls';
import type { Dispatcher } from 'undici';
import { InputError, messageOf } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { proxyFor } from './proxy.ts';
import type { DispatcherOptions } from './types.ts';

const DEFAULT_TIMEOUT = 30;

function readPem(file: string | undefined, label: string): string | undefined {
  if (file === undefined) return undefined;
  const text = readText(file);
  // Node takes any text as a list of authorities, and then trusts nobody.
  if (!text.includes(`${label}-----`)) throw new InputError(`holds no PEM ${label.toLowerCase()}.`, { file });
  return text;
}

function secureContext({ certificate, client_cert, client_key }: DispatcherOptions): SecureContext | undefined {
  if (client_key && !client_cert) throw new InputError('client_key is set without client_cert.');
  if (!certificate && !client_cert) return undefined;
  const ca = readPem(certificate, 'CERTIFICATE');
  const cert = readPem(client_cert, 'CERTIFICATE');
  const key = readPem(client_key ?? client_cert, 'PRIVATE KEY');
  try {
    return createSecureContext({ ca, cert, key });
  } catch (error) {
    const message = `cannot be used (${messageOf(error)}). Its key must match it and have no passphrase.`;
    throw new InputError(message, { file: String(client_cert ?? certificate) });
  }
}

/** Kept-alive connections with the given trust, client certificate, timeout and proxies. The caller closes it. */
export async function createDispatcher(options: DispatcherOptions): Promise<Dispatcher> {
  // Loaded here, so that a command that sends nothing does not pay for it.
  const { Agent, Pool, ProxyAgent } = await import('./undici.ts');
  const timeout = Math.ceil((options.request_timeout ?? DEFAULT_TIMEOUT) * 1000);
  const connect = { secureContext: secureContext(options), rejectUnauthorized: options.verify_ssl ?? true, timeout };
  const pool = (origin: string | URL, settings: object): Dispatcher =>
    new Pool(origin, { ...settings, headersTimeout: timeout, bodyTimeout: timeout });
  return new Agent({
    factory: (origin: string | URL): Dispatcher => {
      const proxy = proxyFor(new URL(origin), options.env ?? {});
      if (!proxy) return pool(origin, { connect });
      const tls = { requestTls: connect, proxyTls: connect };
      // Plain HTTP is not tunnelled, since proxies commonly allow tunnels to port 443 only.
      return new ProxyAgent({ uri: proxy.href, ...tls, proxyTunnel: false, factory: pool, clientFactory: pool });
    },
  });
}
