import { InputError, NotFoundError, TaskError } from '../../base/errors.ts';
import { type Item, organizationOf } from '../../base/items.ts';
import { dig } from '../../base/paths.ts';
import { holderOf, titleOfTarget } from '../../catalog/index.ts';
import { type Runner, type Task, TowerModule } from '../../core/index.ts';
import { homeOf } from '../../estate/dump/homes.ts';
import { Estate, type EstateObject, PlannedReader } from '../../estate/index.ts';
import type { Ref } from '../../params/index.ts';
import { seesEverything } from '../../read/index.ts';
import type { Config } from '../config.ts';
import { nameIn } from '../names.ts';
import { expectAll } from '../run.ts';
import { Judge } from './judge.ts';
import type { Proposal } from './proposal.ts';

/** The server as one pull sees it. Each list is read once, for all rounds. */
export class Server {
  readonly module: TowerModule;
  readonly judge: Judge;
  readonly estate: Estate;

  private constructor(
    readonly runner: Runner,
    readonly task: Task,
    /** The organization that the pull keeps to. */
    readonly organization: Item | undefined,
    /** The login sees all that the pull looks at, so an object that it does not find is really gone. */
    readonly seesAll: boolean,
    /** It also sees what lies outside the organization, such as all users. An organization's admin does not. */
    private readonly seesOutside: boolean,
  ) {
    this.module = new TowerModule(task);
    this.judge = new Judge(runner, task.options.home);
    this.estate = new Estate(new PlannedReader(this.module, task.view));
  }

  static async open(parent: Runner, { connection, entries, organization: home }: Config): Promise<Server> {
    const runner = parent.fork({ batch: true, maxAge: Infinity, whole: { organization: home } }, connection);
    expectAll(runner, entries);
    const task = await runner.open({}, { check: true, home });
    const module = new TowerModule(task);
    const finding = home === undefined ? undefined : module.resolve('organizations', { name: home });
    const [[me], organization] = await Promise.all([module.get_all('me'), finding]).catch((error: unknown) => {
      throw error instanceof NotFoundError
        ? new InputError([{ path: ['--organization'], message: error.message }])
        : error;
    });
    const administers = dig(organization, 'summary_fields', 'user_capabilities', 'edit') === true;
    const seesOutside = Boolean(me && seesEverything(me));
    return new Server(runner, task, organization, administers || seesOutside, seesOutside);
  }

  /** False for an object outside the organization that the pull keeps to. */
  async covers(row: Item | undefined): Promise<boolean> {
    return (
      !this.organization || (row !== undefined && (await homeOf(this.estate.object(row))) === this.organization.name)
    );
  }

  /** The object that a reference means, or null if there is none or several. */
  #find(endpoint: string, ref: unknown): Promise<Item | null | undefined> {
    const unsure = (error: unknown): Promise<null> =>
      error instanceof TaskError ? Promise.resolve(null) : Promise.reject(error);
    return this.module.find(endpoint, ref as Ref).catch(unsure);
  }

  /** True if this login does not find what a reference means, although it may exist, as a global credential may. */
  async mayHide(endpoint: string | undefined, ref: unknown): Promise<boolean> {
    if (this.seesOutside || !endpoint) return false;
    const holder = holderOf(this.estate.catalog.kind(endpoint))?.endpoint ?? 'organizations';
    // Whoever sees an inventory or a workflow sees all that it holds.
    if (holder !== 'organizations') return false;
    // A team or a label is always in an organization, so a name alone means one in that of the pull.
    const home = dig(ref, 'organization') ?? (['teams', 'labels'].includes(endpoint) ? this.organization : undefined);
    if (this.seesAll && home !== undefined && nameIn(home) === this.organization?.name) return false;
    return !(await this.#find(endpoint, ref));
  }

  /** False for a reference that means, or may mean, something outside the organization that the pull keeps to. */
  async coversReference(endpoint: string | undefined, ref: unknown): Promise<boolean> {
    if (!this.organization) return true;
    const stated = endpoint === 'organizations' ? ref : dig(ref, 'organization');
    if (stated !== undefined && nameIn(stated) !== this.organization.name) return false;
    if (!endpoint || stated !== undefined) return true;
    const found = await this.#find(endpoint, ref);
    if (found) return this.covers(found);
    const namesakes = await this.estate.anywhere(endpoint, {
      [this.estate.catalog.kind(endpoint).nameField]: nameIn(ref) ?? '',
    });
    return namesakes.every(({ row }) => organizationOf(row) === this.organization?.id);
  }

  /** An object as the heading of a change. */
  async headingOf(
    action: Proposal['change']['action'],
    { kind, row, name }: EstateObject,
  ): Promise<Proposal['change']> {
    const { view } = this.task;
    const target = await view.complete(view.target(kind.endpoint, row));
    return { action, type: kind.type, name, title: titleOfTarget(view.catalog, target) };
  }
}
