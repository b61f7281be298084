import { randomBytes } from 'node:crypto';
import { modules } from '../../modules/index.ts';
import { checkTask, type Module } from '../../src/core/index.ts';
import type { Change } from '../../src/diff/index.ts';
import { type Case, casesOf } from './cases.ts';
import { AFTERMATHS, FIXTURES, isBuiltIn, keepLocal, kindOf, obstacleTo, type Server } from './exceptions.ts';
import { type OpenRunner, World } from './world.ts';

const PATIENCE = 300_000;

/** The changes, less the ids that a check run cannot know and the effects of a deletion, which only it looks up. */
function comparable(changes: Change[]) {
  return changes.map(({ id: _id, along: _along, broken: _broken, note: _note, fields, title, ...change }) => ({
    ...change,
    title: title?.replace(/, id \d+| \(id \d+\)/, ''),
    fields: fields.map(({ note, ...field }) => (note === 'id known after apply' ? field : { ...field, note })),
  }));
}

/** What every module promises, held against each of its examples. */
export function describeContract(server: Server, openRunner: OpenRunner, service = 'controller') {
  const prefix = `tk${randomBytes(3).toString('hex')}_`;
  const cases = casesOf(prefix, service);
  cases.forEach(keepLocal);
  const world = new World(prefix, cases, server.simulated ? 10_000 : 90_000);
  const possible = cases.filter((one) => !obstacleTo(one, server));
  const resources = possible.filter(({ module }) => module.resource);
  const deletable = possible.filter(
    (one) =>
      one.module.params.state?.choices.includes('absent') && !/^(gateway_)?token$/.test(one.name) && !isBuiltIn(one),
  );
  const each = (some: Case[], what: string, check: (one: Case) => Promise<unknown>) => {
    for (const one of some) test(`${one.name}: ${one.title}: ${what}`, () => check(one).then(() => {}), PATIENCE);
  };
  const remove = ({ name, args }: Case, more = {}) => world.run(name, { ...args, ...more, state: 'absent' });

  /** Runs a task after a check run that has to write nothing and predict it. */
  async function predicted(name: string, args) {
    const plan = await world.run(name, args, true);
    expect(plan.writes).toEqual([]);
    const real = await world.run(name, args);
    expect(comparable(plan.changes)).toEqual(comparable(real.changes));
    // Only a sync can tell whether there is a new revision.
    if (name !== 'project_update') expect(plan.changed).toBe(real.changed);
    expect(plan.copied).toBe(real.copied);
    return real;
  }

  async function unchanged(name: string, args) {
    const result = await predicted(name, args);
    expect(result).toMatchObject({ changed: false, changes: [], writes: [] });
    return result;
  }

  async function changesOnce(name: string, args) {
    const first = await predicted(name, args);
    expect(first.changed).toBe(true);
    expect(first.writes).not.toEqual([]);
    await AFTERMATHS[name]?.(world, args);
    const second = await unchanged(name, args);
    if (modules[name].resource && args.state !== 'absent') expect(second.id).toBe(first.id);
    return first;
  }

  const BY_KIND = {
    converges: ['changes once, as a check run predicts', changesOnce],
    reads: ['writes nothing', unchanged],
    repeats: [
      'acts anew on every run, as a check run predicts',
      async (name: string, args) => {
        const first = await predicted(name, args);
        await AFTERMATHS[name]?.(world, args);
        const second = await predicted(name, args);
        expect([first.changed, second.changed]).toEqual([true, true]);
        expect(second.id).toBeGreaterThan(first.id);
      },
    ],
    syncs: [
      'syncs on every run, and finds nothing new the second time',
      async (name: string, args) => {
        await predicted(name, args);
        expect(await predicted(name, args)).toMatchObject({ changed: false, status: 'successful' });
      },
    ],
  } as const;

  beforeAll(async () => {
    await world.open(openRunner);
    for (const one of deletable.filter(({ module }) => module.resource)) world.undo.push(() => remove(one));
  }, PATIENCE);
  afterAll(() => world.runner && world.restore().finally(() => world.runner.close()), PATIENCE);

  test.each(Object.entries<Module>(modules))('%s has examples, and they are valid', (_, module) => {
    expect(module.examples?.length).toBeGreaterThan(0);
    for (const { args } of module.examples)
      expect(checkTask(module, args)).toMatchObject({ problems: [], warnings: [] });
  });

  test(
    'one check run plans every object, although none of them exists',
    async () => {
      const run = world.runner.fork({ batch: true });
      for (const { name, title, args } of resources) {
        expect({ title, ...(await world.run(name, args, true, run)) }).toMatchObject({
          title,
          changed: true,
          writes: [],
        });
      }
      for (const { name, title, args } of resources) {
        expect({ title, ...(await world.run(name, args, true, run)) }).toMatchObject({
          title,
          changes: [],
          writes: [],
        });
      }
    },
    PATIENCE,
  );

  for (const one of cases) {
    const { name, title } = one;
    const obstacle = obstacleTo(one, server);
    if (obstacle === 'skip')
      test.skip(`${name}: ${title}: would alter the server's licence or mesh, or needs what it lacks`, () => {});
    else if (obstacle === 'nothing to do') each([one], 'has nothing to do here', () => unchanged(name, one.args));
    else if (obstacle) {
      each([one], 'is refused clearly here, in a check run too', async () => {
        for (const check of [true, false]) await expect(world.run(name, one.args, check)).rejects.toThrow(obstacle);
      });
    } else {
      const [what, check] = BY_KIND[kindOf(one)];
      const perform = async () => {
        Object.assign(one.args, await FIXTURES[name]?.(world, one.args));
        return check(name, one.args);
      };
      // An example that breaks its promise fails its own test, and not those of the examples that need it.
      each([one], what, async () => {
        let verdict: Promise<unknown>;
        await world.make(one, () => {
          verdict = perform();
          return verdict.catch(() => (one.module.resource ? world.run(name, one.args) : undefined));
        });
        await verdict.finally(() => world.removeJobs());
      });
    }
  }

  const optionOf = ({ module }: Case) => module.resource.identity[0];

  each(resources, 'state exists leaves it as it is', async (one) => {
    const { id } = await world.make(one);
    const edit = 'description' in one.module.params && { description: 'Not applied' };
    expect((await unchanged(one.name, { ...one.args, ...edit, state: 'exists' })).id).toBe(id);
  });

  // EDA cannot edit a stored token, so a new name replaces it.
  const renamable = resources.filter(
    (one) => `new_${optionOf(one)}` in one.module.params && !isBuiltIn(one) && one.name !== 'eda_controller_token',
  );
  each(renamable, 'is renamed in place', async (one) => {
    const { id } = await world.make(one);
    const [option, old] = [optionOf(one), one.args[optionOf(one)]];
    try {
      expect((await changesOnce(one.name, { ...one.args, [`new_${option}`]: `${old}-2` })).id).toBe(id);
    } finally {
      await world.run(one.name, { ...one.args, [option]: `${old}-2`, [`new_${option}`]: old });
    }
  });

  // An older server makes the login the owner of a copied personal credential itself, so a run does less than it planned.
  const ownsCopies = server.paths?.includes('role_definitions') === false;
  const copyable = resources.filter(
    ({ name, module, args }) =>
      'copy_from' in module.params && !(ownsCopies && name === 'credential' && !args.organization),
  );
  each(copyable, 'is copied once', async (one) => {
    const { id } = await world.make(one);
    const name = `${one.args.name} copy`;
    world.undo.push(() => remove(one, { name }));
    const made = await changesOnce(one.name, { ...one.args, name, copy_from: one.args.name });
    expect(made.copied).toBe(true);
    expect(made.id).not.toBe(id);
    await world.removeJobs();
    await remove(one, { name });
  });

  each(deletable.toReversed(), 'is deleted once, and state exists brings it back', async (one) => {
    await world.make(one);
    // A deletion may take other objects along, as that of a group does its hosts.
    await world.run(one.name, one.args);
    await changesOnce(one.name, { ...one.args, state: 'absent' });
    if (!one.module.resource) return;
    for (const need of one.needs) await world.run(need.name, need.args);
    const { existsOnlyChecks } = one.module.resource;
    if (existsOnlyChecks)
      await expect(world.run(one.name, { ...one.args, state: 'exists' })).rejects.toThrow('does not exist');
    await changesOnce(one.name, { ...one.args, state: existsOnlyChecks ? 'present' : 'exists' });
    await world.removeJobs();
    expect((await remove(one)).changed).toBe(true);
  });

  test(
    'nothing that the examples made is left',
    async () => {
      await world.restore();
      // An instance is only ever deprovisioned.
      for (const one of resources.filter(({ name }) => name !== 'instance')) {
        const filter = { [`${optionOf(one)}__contains`]: prefix };
        // Inventories go in the server's own time.
        await world.until(async () => (await world.list(one.module.resource.endpoint, filter)).length === 0);
      }
      expect(await world.list('unified_jobs', { name__contains: prefix })).toEqual([]);
    },
    PATIENCE,
  );
}
