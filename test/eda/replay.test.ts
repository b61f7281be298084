import { readFileSync } from 'node:fs';
import { filterValues, isMap, mapValues } from '../../src/base/values.ts';
import { startSandbox } from '../../src/sandbox/index.ts';
import { converse, RECORDING } from './conversation.ts';

/** What the sandbox takes from servers that are newer than the recorded one. */
const NEWER =
  /^(pull_policy|uuid|update_revision_on_launch|scm_update_cache_timeout|restart_on_project_update|enable_persistence|rule_engine_credential_id|request_timeout)$/;

/** What running rulebooks and received events leave behind, and who made an organization. */
const NOT_SIMULATED =
  /^(instances|current_job_id|ruleset_stats|rules_(fired_)?count|restarted_at|status_message|test_(content|content_type|error_message|headers)|last_event_received_at|(created|modified)_by)$/;

function comparable(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(comparable);
  if (!isMap(value)) return value;
  const kept = filterValues(value, (_, key) => !NEWER.test(key) && !NOT_SIMULATED.test(key));
  return mapValues(kept, comparable);
}

test('the sandbox answers as eda-server of October 2024 did', async () => {
  const sandbox = await startSandbox({ platform: true });
  const answers = await converse(sandbox, 'https://git.example.org/rulebooks').finally(() => sandbox.close());
  const recorded = JSON.parse(readFileSync(RECORDING, 'utf8'));
  // The sandbox words these two refusals as newer servers do, under `source_mappings`.
  for (const title of ['an unknown source', 'an old digest']) {
    expect(recorded[title].keys).toEqual(['rulebook']);
    recorded[title].keys = ['source_mappings'];
  }
  expect(comparable(JSON.parse(JSON.stringify(answers)))).toEqual(comparable(recorded));
});
