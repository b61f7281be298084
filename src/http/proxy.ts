import { BlockList, isIP } from 'node:net';
import { InputError } from '../base/errors.ts';
import type { Environment } from './types.ts';

function inSubnet(address: string, network: string, bits: number): boolean {
  const version = isIP(network);
  if (!version || version !== isIP(address) || bits > (version === 4 ? 32 : 128)) return false;
  const family = version === 4 ? 'ipv4' : 'ipv6';
  const list = new BlockList();
  list.addSubnet(network, bits, family);
  return list.check(address, family);
}

/** Whether one entry of NO_PROXY (a domain, an address or a range, perhaps with a port) covers the URL. */
function covers(entry: string, url: URL): boolean {
  const address = url.hostname.replace(/^\[|\]$/g, '');
  const [, network, bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  if (network) return inSubnet(address, network, Number(bits));
  const port = url.port || (url.protocol === 'https:' ? 443 : 80);
  const domain = entry.replace(/^\*?\./, '');
  const names = [address, url.hostname, `${url.hostname}:${port}`];
  return entry === '*' || names.some((name) => name === domain || name.endsWith(`.${domain}`));
}

/**
 * The proxy that the environment gives for a URL. undici's own reading differs from what the collection's users
 * know: it sends https through HTTP_PROXY, and needs a scheme.
 */
export function proxyFor(url: URL, env: Environment): URL | undefined {
  const name = `${url.protocol.slice(0, -1)}_proxy`;
  const value = (env[name] ?? env[name.toUpperCase()])?.trim();
  const exempt = (env.no_proxy ?? env.NO_PROXY ?? '').toLowerCase().match(/[^\s,]+/g) ?? [];
  if (!value || exempt.some((entry) => covers(entry, url))) return undefined;
  const full = value.includes('://') ? value : `http://${value}`;
  if (!/^https?:/i.test(full) || !URL.canParse(full)) {
    throw new InputError(`${name.toUpperCase()} must be an http(s) URL, such as http://proxy.example.com:3128.`);
  }
  return new URL(full);
}
