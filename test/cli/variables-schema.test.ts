import { readFileSync } from 'node:fs';
import yaml from 'js-yaml';
import { modules } from '../../modules/index.ts';
import { tagged } from '../../src/base/yaml-schema.ts';
import { variablesSchema } from '../../src/cli/reference/variables-schema.ts';
import { useCli } from '../support/cli.ts';
import { smallEstate, syncOn } from '../sync/harness.ts';

const cli = useCli();
const root = JSON.parse(variablesSchema(modules));

const typeOf = (value) => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);

/** The keywords of draft 7 that the schema uses. Any other fails the test. */
function fits(value, schema = root): boolean {
  const [isMap, isList] = ['object', 'array'].map((type) => typeOf(value) === type);
  const keywords = {
    $ref: (to) => fits(value, root.definitions[to.split('/').at(-1)] ?? null),
    type: (types) =>
      [types].flat().some((type) => (type === 'integer' ? Number.isInteger(value) : typeOf(value) === type)),
    enum: (values) => values.some((one) => JSON.stringify(one) === JSON.stringify(value)),
    pattern: (pattern) => typeof value !== 'string' || new RegExp(pattern, 'u').test(value),
    allOf: (all) => all.every((one) => fits(value, one)),
    anyOf: (all) => all.some((one) => fits(value, one)),
    if: (test) => fits(value, test) || fits(value, schema.else),
    required: (keys) => !isMap || keys.every((key) => key in value),
    properties: (all) => !isMap || Object.keys(value).every((key) => fits(value[key], all[key] ?? {})),
    additionalProperties: () => !isMap || Object.keys(value).every((key) => key in schema.properties),
    minItems: (count) => !isList || value.length >= count,
    items: (of) => !isList || value.every((one, index) => fits(one, Array.isArray(of) ? (of[index] ?? {}) : of)),
  };
  const passive = ['$schema', 'title', 'description', 'definitions', 'else'];
  return Object.keys(schema).every((keyword) => passive.includes(keyword) || keywords[keyword](schema[keyword]));
}

/** As an editor reads it, which keeps the value after a tag. */
const read = (text: string) => yaml.load(text, { schema: yaml.CORE_SCHEMA.extend(tagged('!', (data) => data, true)) });

test('real files and a dump fit', async () => {
  expect(fits(read(readFileSync('test/support/every-type.yml', 'utf8')))).toBe(true);
  expect(fits(smallEstate())).toBe(true);
  await syncOn(cli().sandbox).apply(smallEstate());
  expect(fits(read((await cli().run('dump')).stdout))).toBe(true);
});

test.each([
  'towerkit_exact: true',
  'anything: [else]',
  'aap_teams: [{name: T, organization: O, prevent_destroy: true, state: enforced}]',
  'controller_teams: "{{ teams }}"',
  'controller_teams: ["{{ team }}", {name: "{{ a }}", organization: O, state: "{{ b }}", description: null}]',
  'controller_projects: [{name: P, timeout: !env TIMEOUT, wait: yes, credential: !lookup [credentials, {name: C}]}]',
  'controller_user_accounts: [{user: ann, firstname: Ann}]',
  'controller_settings: {settings: {MAX_FORKS: 5}}',
  'controller_roles: [{team: T, projects: [P], roles: [use, read]}]',
  'controller_bulk_hosts: [{inventory: I, hosts: [a, {name: b, enabled: false}]}]',
  'controller_inventory_sources: [{name: S, inventory: I, wait: true}]',
  'controller_templates: [{name: T, job_tags: [a, b], verbosity: "2", survey: {spec: "{{ questions }}"}}]',
  'controller_templates: [{natural_key: {name: T}, related: {labels: []}, webhook_key: x}]',
])('%s fits', (text) => {
  expect(fits(read(text))).toBe(true);
});

test.each([
  '[a list]',
  'towerkit_exact: maybe',
  'controller_teams: {name: T}',
  'controller_teams: [Ops]',
  'controller_teams: [{organization: O}]',
  'controller_teams: [{name: T, organization: O, descripton: D}]',
  'controller_teams: [{name: T, organization: O, state: gone}]',
  'controller_teams: [{name: [a, b], organization: O}]',
  'controller_templates: [{name: T, forks: many}]',
  'controller_templates: [{name: T, survey: {spec: [{variable: v}]}}]',
  'controller_roles: [{team: T, roles: [use, fly]}]',
  'controller_workflows: [{name: W, simplified_workflow_nodes: [{identifier: a, sucess_nodes: [b]}]}]',
  'controller_workflows: [{name: W, workflow_nodes: [{unified_job_template: T}]}]',
])('%s does not fit', (text) => {
  expect(fits(read(text))).toBe(false);
});
