// The disposable server in CONTROLLER_HOST, as the benchmarks use it.
import { execSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { connect } from '../../dist/index.js';
import { countingProxy, measure, towerkit } from './measure.mjs';

/** The server deletes inventories and updates its counts in the background. */
export const settle = () => setTimeout(10_000);

/** `reset` is a shell command that makes the server fresh, which is far quicker than deleting what is on it. */
export async function openServer(reset) {
  const host = process.env.CONTROLLER_HOST;
  if (!host)
    throw new Error('Set CONTROLLER_HOST, CONTROLLER_USERNAME and CONTROLLER_PASSWORD to a disposable server.');
  const proxy = await countingProxy(host.includes('://') ? host : `https://${host}`);
  return {
    proxy,
    /** Removes the objects of a variable file. */
    async empty(file) {
      if (reset) execSync(reset, { stdio: 'ignore' });
      else await measure(proxy, [...towerkit, 'apply', '--yes', '-e', 'controller_state=absent', file]);
      await settle();
    },
    /** Gives `work` the environment of a login by token. */
    async withToken(work) {
      const tower = await connect();
      const { id, token } = (await tower.token({ scope: 'write' })).ansible_facts.controller_token;
      try {
        return await work({ CONTROLLER_OAUTH_TOKEN: token });
      } finally {
        await tower.token({ existing_token_id: id, state: 'absent' }).finally(() => tower.close());
      }
    },
  };
}
