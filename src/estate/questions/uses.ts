import { toJson } from '../../base/values.ts';
import { fateOf, holderOf } from '../../catalog/index.ts';
import type { Runner } from '../../core/index.ts';
import { hasStatus } from '../../http/index.ts';
import { grantsEndingWith, reachOf, usesOf } from '../../read/index.ts';
import { compareText } from '../dump/names.ts';
import type { EstateObject } from '../index.ts';
import {
  type Answer,
  ask,
  byTitle,
  describe,
  type NamedObject,
  type Question,
  type QuestionOptions,
} from './question.ts';
import { kindCalled, type Name, subjectOf } from './subject.ts';

interface Reference extends NamedObject {
  /** The field or list in which it has the object. */
  field: string;
  /** What it refers to, if that is not the object itself but something that would go along. */
  through: NamedObject | null;
  /** If the object is deleted, this one is `deleted` too or has the field `cleared`, or the deletion is `refused`. */
  fate: 'deleted' | 'cleared' | 'refused';
}

export interface Uses extends Answer {
  object: NamedObject;
  /** What refers to the object. Its own parts, such as an inventory's hosts, are only in `along`. */
  references: Reference[];
  /** What the server would delete with it. */
  along: NamedObject[];
  /** The grants that would end, each as a phrase. */
  grants: string[];
}

async function otherUsesOf(question: Question, { kind, row }: EstateObject): Promise<Reference[]> {
  // The answer warns already that such a login does not see everything.
  const unseen = (error: unknown): Promise<never[]> =>
    question.partial && hasStatus(error, 403) ? Promise.resolve([]) : Promise.reject(error);
  const found = (await kind.otherUses?.find([row], question.server).catch(unseen)) ?? [];
  const references = found
    .filter(({ of }) => of === row.id)
    .map(async ({ by, field }): Promise<Reference> => {
      const named =
        typeof by === 'string'
          ? { type: 'setting', id: null, name: by, organization: null, title: `setting ${toJson(by)}` }
          : await describe(question, question.estate.object(by));
      return { ...named, field, through: null, fate: 'cleared' };
    });
  return Promise.all(references);
}

/** The members, such as labels, that go because nothing but this object has them. */
async function droppedWith({ estate, server, view }: Question, { kind, row }: EstateObject): Promise<EstateObject[]> {
  const members = ((await kind.dropsWith?.(row, server)) ?? []).map((member) => estate.object(member));
  const users = await Promise.all(members.map((member) => usesOf(view, member.kind, member.row)));
  return members.filter((_, index) => users[index]?.length === 1);
}

/** What refers to an object, and what the server would delete with it. */
export function uses(runner: Runner, type: string, name: Name, options: QuestionOptions = {}): Promise<Uses> {
  return ask(runner, options, 'objects that it cannot see may use this one too', async (question) => {
    const { view } = question;
    const { object, named } = await subjectOf(question, kindCalled(question, type), name);
    const [{ doomed, broken, direct }, others, dropped] = await Promise.all([
      reachOf(view, object.kind, object.row, { internal: true }),
      otherUsesOf(question, object),
      droppedWith(question, object),
    ]);
    const dependents = direct
      .filter(({ kind, field }) => fateOf(kind, field) === 'deleted' && field !== holderOf(kind)?.field)
      .map((use) => ({ ...use, of: object }));
    const references = [...broken, ...dependents].map(
      async ({ of, ...use }): Promise<Reference> => ({
        ...(await describe(question, use)),
        field: use.field,
        through: of.row === object.row ? null : await describe(question, of),
        fate: fateOf(use.kind, use.field),
      }),
    );
    return {
      object: named,
      references: [...(await Promise.all(references)), ...others].sort(
        (a, b) => byTitle(a, b) || compareText(a.field, b.field),
      ),
      along: (await Promise.all([...doomed.slice(1), ...dropped].map((one) => describe(question, one)))).sort(byTitle),
      grants: (await grantsEndingWith(view, doomed, true)).map(({ title }) => title).sort(),
    };
  });
}
