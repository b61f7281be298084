import { readdirSync, readFileSync } from 'node:fs';
import { startSandbox } from '../../src/sandbox/index.ts';
import { startScriptedProxy } from '../support/scripted-proxy.ts';

/** How a real controller differed from AWX 24.6.1. All but the first three are by endpoint. */
export interface Recording {
  server: string;
  /** The lists that gave a 404. */
  missing: string[];
  /** How the names of the settings that it lacks begin. */
  missingSettings: string[];
  missingFields: Record<string, string[]>;
  /** What OPTIONS says of the fields that are new. For a field that has new choices, only those are listed. */
  actions: Record<string, { GET?: object; POST?: object }>;
  /** What an object has in the new fields if they were never set. */
  blanks: Record<string, object>;
  /** What every object shows, whatever is stored. */
  fixed?: Record<string, object>;
}

const FOLDER = 'test/controllers';

export const RECORDINGS: Record<string, Recording> = Object.fromEntries(
  readdirSync(FOLDER)
    .filter((name) => name.endsWith('.json'))
    .map((name) => [name.replace('.json', ''), JSON.parse(readFileSync(`${FOLDER}/${name}`, 'utf8'))]),
);

export const AWX: Recording = {
  server: '',
  missing: [],
  missingSettings: [],
  missingFields: {},
  actions: {},
  blanks: {},
};

/** What the sandbox stores in place of a choice that it does not have. */
const STAND_INS = { source: 'ec2', kind: 'constructed' };

const HEADERS = { 'x-api-product-name': 'AWX', 'x-api-node': 'awx-1', 'x-api-total-time': '0.01s' };

const without = (map: object, drop: (key: string) => boolean) =>
  Object.fromEntries(Object.entries(map).filter(([key]) => !drop(key)));

/** A sandbox behind a proxy that makes it differ as the recorded server did. */
export async function startReplay({ missing, missingSettings, missingFields, actions, blanks, fixed }: Recording) {
  const sandbox = await startSandbox();
  const authorization = `Basic ${btoa(`${sandbox.username}:${sandbox.password}`)}`;
  const headers = { authorization, 'content-type': 'application/json' };
  /** By the path of an object, its fields that the sandbox cannot store. */
  const stored = new Map<string, object>();
  const requests: string[] = [];
  const lacks = (endpoint: string) => (field: string) => Boolean(missingFields[endpoint]?.includes(field));

  const shown = (row) => {
    const [, endpoint, id] = /^\/api\/v2\/(\w+)\/(\d+)\/$/.exec(row?.url) ?? [];
    if (!id) return row;
    return {
      ...without(row, lacks(endpoint)),
      ...blanks[endpoint],
      ...stored.get(`${endpoint}/${id}`),
      ...fixed?.[endpoint],
    };
  };

  const proxy = await startScriptedProxy(sandbox.url, async ({ line }) => {
    const [, method, path, text] = /^(\w+) (\S*) (.*)$/s.exec(line);
    const [endpoint] = path.split('/');
    requests.push(`${method} ${path}`);
    if (missing.some((one) => path.startsWith(`${one}/`)))
      return { status: 404, headers: HEADERS, body: '<h1>Not Found</h1>' };
    if (!endpoint || endpoint === 'tokens') return undefined;

    const [sent, own] = [text ? JSON.parse(text) : undefined, {}];
    // An object may be created in a list of another, as at `organizations/1/users/`.
    const [, target] = /([a-z_]+)\/(\d+\/)?$/.exec(path) ?? [];
    for (const [field, value] of Object.entries(sent ?? {})) {
      const isNewChoice = actions[target]?.POST?.[field]?.choices?.some(([choice]) => choice === value);
      if (isNewChoice || field in (blanks[target] ?? {})) [own[field], sent[field]] = [value, STAND_INS[field]];
    }
    const reply = await fetch(`${sandbox.url}/api/v2/${path}`, { method, headers, body: JSON.stringify(sent) });
    let body = JSON.parse((await reply.text()) || 'null');
    if (reply.ok && Object.keys(own).length)
      stored.set(`${target}/${body.id}`, { ...stored.get(`${target}/${body.id}`), ...own });

    if (method === 'OPTIONS')
      for (const [verb, fields] of Object.entries<object>(body.actions ?? {}))
        body.actions[verb] = { ...without(fields, lacks(endpoint)), ...actions[endpoint]?.[verb] };
    else if (endpoint === 'settings')
      body = without(body, (name) => missingSettings.some((one) => name.startsWith(one)));
    else body = body?.results ? { ...body, results: body.results.map(shown) } : shown(body);
    const json = { ...HEADERS, 'content-type': 'application/json' };
    return { status: reply.status, headers: json, body: body === null ? '' : JSON.stringify(body) };
  });
  const close = async () => void (await Promise.all([proxy.close(), sandbox.close()]));
  return { server: { ...sandbox, url: proxy.url, close }, stored, requests };
}
