import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { modules } from '../../modules/index.ts';
import { readJson, writeJson } from '../../src/base/json.ts';
import { type Fields, filterValues, mapValues, toJson } from '../../src/base/values.ts';
import { readVariables } from '../../src/base/variables.ts';
import { catalogOf, type Runner, TowerModule } from '../../src/core/index.ts';
import { withoutEmpty } from '../../src/diff/index.ts';
import { dump } from '../../src/estate/dump/index.ts';
import { sortKeys } from '../../src/estate/dump/items.ts';
import { type Client, hasStatus } from '../../src/http/index.ts';
import { storedParams } from '../../src/params/index.ts';
import { converge } from '../../src/sdk/config.ts';
import { runnerOn } from '../support/harness.ts';
import { awkwardFor, text } from './awkward.ts';
import { fixturesOf, PASSWORD, SETTINGS, type Subject, subjectsOf } from './subjects.ts';

const catalog = catalogOf(modules);
const kindOf = (module: string) => catalog.kind(modules[module].resource.endpoint);

/** The fields that the server keeps as JSON or YAML text. */
const VARIABLES = /^(variables|extra_vars|source_vars)$/;

/** The options of a module that hold a plain value. */
const plainOptions = (module: string) =>
  storedParams(modules[module].params).filter(({ param }) => !(param.endpoint ?? param.element?.endpoint));

function valuesFor([module, args, shapes = {}]: Subject) {
  const free = plainOptions(module).filter(({ name }) => name in shapes || !(name in args));
  const values = Object.fromEntries(free.map(({ name, param }) => [name, shapes[name] ?? awkwardFor(param)]));
  return fc.record({ suffix: text, values: fc.record(values) });
}

/** One server, on which objects are filled with awkward values, deleted, and rebuilt from a dump and from an export. */
export class RoundTrip {
  /** For each `module.option` that was given a value, whether the server has taken one. */
  readonly taken = new Map<string, boolean>();
  readonly #subjects: Subject[];
  #client: Client;
  #settings: object;

  constructor(
    private readonly server,
    private readonly prefix: string,
    private readonly runnerOptions = {},
  ) {
    this.#subjects = subjectsOf(prefix);
  }

  /** Checks the property, and leaves the server as it was. */
  check(parameters: fc.Parameters<unknown>): Promise<void> {
    return this.#alone(async (runner) => {
      this.#client = (await runner.open({})).connection.client;
      this.#settings = await this.#readSettings();
      const fixtures = fixturesOf(this.prefix);
      const property = fc.asyncProperty(fc.tuple(...this.#subjects.map(valuesFor)), SETTINGS, (objects, settings) =>
        this.#once(objects, settings).finally(() => this.#remove(this.#subjects)),
      );
      try {
        await this.#create(fixtures);
        // The failure names the field, which says more than a shrunken case would.
        await fc.assert(property, { endOnFailure: true, ...parameters });
      } finally {
        await this.#remove(fixtures);
      }
    });
  }

  async #once(objects, settings): Promise<void> {
    const ids = await this.#create(this.#subjects);
    for (const [index, { values }] of objects.entries()) await this.#fill(this.#subjects[index], ids[index], values);
    await this.#send('PATCH', 'settings/all', settings);
    expect(await this.#changesOf('settings', { settings })).toEqual([]);
    for (const [index, { suffix }] of objects.entries()) await this.#rename(this.#subjects[index], ids[index], suffix);
    const before = await this.#read();

    await this.#throughDump(before);
    await this.#throughExport(before);
  }

  /** A dump without other people's objects and settings, so that nothing of theirs is written. */
  #ownPartOf(yaml: string): string {
    const parts = yaml.split(/(?<=\n)(?= {2}- |\w)/).map((part) => {
      if (!part.startsWith('  - settings:')) return !part.startsWith('  - ') || part.includes(this.prefix) ? part : '';
      return part.replace(/^ {6}(\w+):.*\n( {7}.*\n|\n)*/gm, (lines, name) => (name in this.#settings ? lines : ''));
    });
    return parts.join('');
  }

  async #throughDump(before): Promise<void> {
    const yaml = this.#ownPartOf((await this.#alone((runner) => dump(runner))).yaml);
    const [{ host_config_key }] = Object.values<Record<string, string>>(before.job_template);
    const secrets = [...yaml.matchAll(/: !env ['"]?(\w+)/g)].map(([, name]) => [
      name,
      name.endsWith('_HOST_CONFIG_KEY') ? readJson(host_config_key) : PASSWORD,
    ]);
    const folder = mkdtempSync(join(tmpdir(), 'towerkit-awkward-'));
    try {
      writeFileSync(join(folder, 'awx.yml'), yaml);
      expect((await this.#alone((runner) => converge(runner, folder, { confirm: () => false }))).changes).toEqual([]);
      await this.#remove(this.#subjects);
      await this.#alone((runner) => converge(runner, folder, {}), Object.fromEntries(secrets));
    } finally {
      rmSync(folder, { recursive: true });
    }
    expect({ dumped: await this.#read() }).toEqual({ dumped: before });
  }

  async #throughExport(before): Promise<void> {
    const { assets: whole } = await this.#alone((runner) => runner.run(modules.export, { all: true }));
    const assets = mapValues(whole as Record<string, Fields[]>, (items) =>
      items.filter(({ natural_key }) => toJson(natural_key).includes(this.prefix)),
    );
    expect(await this.#changesOf('import', { assets })).toEqual([]);
    // An export has no instance groups, role definitions, input sources or settings.
    await this.#remove(
      this.#subjects.filter(([module]) => !['instance_group', 'role_definition'].includes(module)),
      false,
    );
    // It goes through text, as it does from one command to the next.
    const text = writeJson(assets).replaceAll('"$encrypted$"', `"${PASSWORD}"`);
    await this.#alone((runner) => runner.run(modules.import, { assets: text }));
    expect({ imported: await this.#read() }).toEqual({ imported: { ...before, credential_input_source: {} } });
  }

  /** Does one thing in a run of its own, which has read nothing yet. */
  async #alone<T>(work: (runner: Runner) => Promise<T>, env = {}): Promise<T> {
    const runner = runnerOn(this.server, {}, { ...this.runnerOptions, env });
    return work(runner).finally(() => runner.close());
  }

  async #changesOf(module: string, args) {
    return (await this.#alone((runner) => runner.run(modules[module], args, { check: true }))).changes ?? [];
  }

  async #send(method, path: string, body = undefined) {
    return (await this.#client.request<Record<string, unknown>>(method, path, { body })).body;
  }

  #create(subjects: Subject[]): Promise<number[]> {
    return this.#alone(async (runner) => {
      const ids: number[] = [];
      for (const [module, args] of subjects) ids.push((await runner.run(modules[module], args)).id);
      return ids;
    });
  }

  /** Writes values past the modules, and gives those that the server took. */
  async #write(module: string, id: number, values: [string, unknown][]): Promise<[string, unknown][]> {
    const path = `${kindOf(module).endpoint}/${id}`;
    const { survey_spec, ...fields } = mapValues(Object.fromEntries(values), (value, field) => {
      if (field === 'redirect_uris') return (value as string[]).join(' ');
      return VARIABLES.test(field) && value ? toJson(value) : value;
    });
    try {
      await this.#send('PATCH', path, fields);
      if (survey_spec) await this.#send('POST', `${path}/survey_spec`, survey_spec);
      return values;
    } catch (error) {
      if (!hasStatus(error, 400)) throw error;
      if (values.length === 1) return [];
      const half = values.length >> 1;
      return [
        ...(await this.#write(module, id, values.slice(0, half))),
        ...(await this.#write(module, id, values.slice(half))),
      ];
    }
  }

  /** However the server has respelt the values, a task that gives them again changes nothing. */
  async #fill([module, args]: Subject, id: number, values: object): Promise<void> {
    const taken = Object.fromEntries(await this.#write(module, id, Object.entries(values)));
    for (const name of Object.keys(values))
      this.taken.set(`${module}.${name}`, name in taken || this.taken.get(`${module}.${name}`) === true);
    const { identity } = modules[module].resource;
    const again = {
      ...filterValues(args, (_, name) => identity.includes(name) || name === 'unified_job_template'),
      ...taken,
    };
    const stored = await this.#send('GET', `${kindOf(module).endpoint}/${id}`);
    // A later request may have made the server forget one of a workflow's prompts.
    const kept = filterValues(again, (_, name) => stored[name] !== null);
    expect(await this.#changesOf(module, kept)).toEqual([]);
  }

  async #rename([module, args]: Subject, id: number, suffix: string): Promise<void> {
    const { nameField } = kindOf(module);
    if (module !== 'credential_input_source') await this.#write(module, id, [[nameField, args[nameField] + suffix]]);
  }

  async #rowsOf([module, args]: Subject) {
    const { endpoint, nameField } = kindOf(module);
    const [field, start] = args.target_credential
      ? ['target_credential__name', args.target_credential]
      : [nameField, args[nameField]];
    return (await this.#client.all(endpoint, { [`${field}__startswith`]: start })).filter(
      (row) => !row.pending_deletion,
    );
  }

  async #readSettings() {
    const [names] = fc.sample(SETTINGS, { seed: 1, numRuns: 1 });
    return filterValues(await this.#send('GET', 'settings/all'), (_, name) => name in names);
  }

  /** Every plain field of every subject as JSON, by module and name, with the names of what it refers to. */
  async #read() {
    const spelt = (fields) => mapValues(fields, (value) => toJson(sortKeys(value)));
    const state: Record<string, Record<string, Record<string, string>>> = {
      settings: { all: spelt(await this.#readSettings()) },
    };
    for (const subject of this.#subjects) {
      const [module] = subject;
      const { endpoint, nameField, references } = kindOf(module);
      state[module] ??= {};
      for (const row of await this.#rowsOf(subject)) {
        const fields = mapValues(references, (_, field) => row.summary_fields?.[field]?.name);
        for (const { field } of plainOptions(module))
          if (field === 'survey_spec') fields[field] = await this.#send('GET', `${endpoint}/${row.id}/survey_spec`);
          else fields[field] = VARIABLES.test(field) ? readVariables(String(row[field])) : row[field];
        // The server uses its own text for a message that is null, empty or absent.
        fields.messages = withoutEmpty(fields.messages);
        state[module][String(row[nameField])] = spelt(fields);
      }
    }
    return state;
  }

  async #remove(subjects: Subject[], settings = true): Promise<void> {
    if (settings) await this.#send('PATCH', 'settings/all', this.#settings);
    await this.#alone(async (runner) => {
      // A label goes with its organization.
      for (const subject of subjects.toReversed().filter(([module]) => module !== 'label'))
        for (const row of await this.#rowsOf(subject)) {
          const module = new TowerModule(await runner.open({}));
          await module.delete_if_needed(kindOf(subject[0]).endpoint, row, { handle_response: false });
        }
    });
  }
}
