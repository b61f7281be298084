import { InputError, NotFoundError } from '../../base/errors.ts';
import { type Item, organizationOf } from '../../base/items.ts';
import { dig } from '../../base/paths.ts';
import { type Kind, organizationNameOf, titleOfTarget } from '../../catalog/index.ts';
import { type Runner, reporting, TowerModule } from '../../core/index.ts';
import { decodeOptions, p, type Ref } from '../../params/index.ts';
import { Reader, resolveRef, seesEverything, type View } from '../../read/index.ts';
import { compareText } from '../dump/names.ts';
import { Estate } from '../index.ts';

export interface QuestionOptions {
  /** The organization of the objects that are asked about. Their users and uses may be anywhere. */
  organization?: string | number | object | undefined;
}

/** What the answer to every question has. */
export interface Answer {
  /** The login does not see everything, so there may be more. A warning says what. */
  partial: boolean;
  warnings: string[];
}

/** An object in an answer. */
export interface NamedObject {
  type: string;
  /** Null for a setting. */
  id: number | null;
  name: string;
  /** The name of the organization that it is in. */
  organization: string | null;
  /** Names it so that no other could be meant: `host "web1" in Servers in Acme`. */
  title: string;
}

/** What a question reads the server with. Nothing in it is older than the question. */
export interface Question {
  /** The whole server. */
  estate: Estate;
  view: View;
  server: TowerModule;
  organization: Item | undefined;
  partial: boolean;
}

/** Checks what a caller gave as the argument `name`. An empty value is refused, so that it never means everything. */
export function refOf(name: string, given: unknown): Ref {
  const param = p.ref('', { help: 'A name or an id.' });
  const ref = decodeOptions({ [name]: param }, { [name]: given })[name];
  if (!ref) throw new InputError([{ path: [name], message: 'give a name or an id.' }]);
  return ref;
}

const LESSER_LOGIN = 'This login is neither a superuser nor a system auditor';

/** Runs one question. `ifPartial` says what its answer may lack under a login that does not see everything. */
export async function ask<T extends object>(
  runner: Runner,
  options: QuestionOptions,
  ifPartial: string,
  answer: (question: Question) => Promise<T>,
): Promise<T & Answer> {
  const task = await runner.open({});
  return reporting(task, async () => {
    const [server, view] = [new TowerModule(task), task.view.batched()];
    const estate = new Estate(new Reader(server, runner.catalog));
    const given = options.organization;
    const [me] = await estate.reader.list('me');
    const partial = !me || !seesEverything(me);
    try {
      const organization =
        given === undefined ? undefined : await resolveRef(view, 'organizations', refOf('organization', given));
      const result = await answer({ estate, view, server, organization, partial });
      if (partial) server.warn(`${LESSER_LOGIN}, so ${ifPartial}.`);
      return { ...result, partial, warnings: [...new Set(task.warnings)].sort() };
    } catch (error) {
      if (!partial || !(error instanceof NotFoundError)) throw error;
      throw new NotFoundError(`${error.message}\n${LESSER_LOGIN}, so it may be hidden.`);
    }
  });
}

export async function describe({ view }: Question, { kind, row }: { kind: Kind; row: Item }): Promise<NamedObject> {
  const { catalog } = view;
  const target = await view.complete(view.target(kind.endpoint, row));
  const name = catalog.nameOf(row, kind);
  // An organization is in itself, and an execution environment has its organization outside its key.
  const stated =
    kind.type === 'organization' ? name : organizationOf(row) && dig(row, 'summary_fields', 'organization', 'name');
  const organization = organizationNameOf(catalog, target) ?? (typeof stated === 'string' ? stated : null);
  return { type: kind.type, id: row.id, name, organization, title: titleOfTarget(catalog, target) };
}

export function byTitle(a: NamedObject, b: NamedObject): number {
  return compareText(a.title, b.title);
}
