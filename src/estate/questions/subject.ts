// Finds the object that a question is about, from the TYPE and NAME that were given.
import { InputError, NotFoundError, TaskError } from '../../base/errors.ts';
import { didYouMean } from '../../base/suggest.ts';
import type { Kind } from '../../catalog/index.ts';
import { typeNames } from '../../core/type-names.ts';
import { candidatesOf, label, resolveRef } from '../../read/index.ts';
import { namesIn } from '../dump/names.ts';
import type { EstateObject } from '../index.ts';
import { describe, type NamedObject, type Question, refOf } from './question.ts';

/** A name, a name with its holders such as `Deploy++Acme`, an id, or anything else that a reference may be. */
export type Name = string | number | object;

const MAX_LISTED = 10;

/** A word as towerkit spells it, from one such as `Job-Template`. */
export function respelt(word: unknown): string {
  return String(word).trim().toLowerCase().replace(/[- ]/g, '_');
}

/** The kind that a type means. It is spelt as for `--only`, or as the singular of such a name. */
export function kindCalled({ estate: { catalog }, server }: Question, type: string): Kind {
  const modules = server.get_modules();
  const names = typeNames(catalog, modules);
  const word = respelt(type);
  const module = names.get(word) ?? names.get(`${word}s`);
  const endpoint = module ? modules[module]?.resource?.endpoint : (catalog.ofType(word)?.endpoint ?? word);
  if (endpoint && catalog.has(endpoint) && catalog.listedAt(endpoint).length === 1) return catalog.kind(endpoint);
  const known = [...names].flatMap(([name, of]) => (modules[of]?.resource ? [name] : []));
  const hint =
    didYouMean(word, known) ||
    ` The types are ${[...new Set(known.map((name) => names.get(name)))].sort().join(', ')}.`;
  throw new InputError(`"${type}" is not a type that can be asked about.${hint}`);
}

/** The one object that a name means. With an organization, it is in that one or, like a user, in none. */
export async function subjectOf(
  question: Question,
  kind: Kind,
  name: Name,
): Promise<{ object: EstateObject; named: NamedObject }> {
  const { estate, view, organization } = question;
  const ref = refOf('name', typeof name === 'string' ? name.trim() : name);
  const rows = await candidatesOf(view, kind.endpoint, ref, {});
  // This fails with a message that suggests a similar name.
  if (!rows.length) rows.push(await resolveRef(view, kind.endpoint, ref));
  const all = await Promise.all(
    rows.map(async (row) => ({
      object: estate.object({ ...row, type: kind.type }),
      named: await describe(question, { kind, row }),
    })),
  );
  const within = (home: unknown): typeof all => all.filter(({ named }) => named.organization === home);
  const found = organization ? ([within(organization.name), within(null)].find(({ length }) => length) ?? []) : all;
  const [first] = found;
  if (first && found.length === 1) return first;

  const sought = `The ${label(view.catalog, kind.endpoint, ref)}`;
  const listed = (first ? found : all).slice(0, MAX_LISTED).map(({ named: { id, title } }) => `\n  id ${id}: ${title}`);
  if (!first)
    throw new NotFoundError(`${sought} is not in ${organization?.name}. These are elsewhere:${listed.join('')}`);
  // Where all are in different organizations, naming one is enough.
  const homes = new Set(found.map(({ named }) => named.organization));
  const ways = ['its id', ...(homes.size === found.length ? ['its organization'] : [])];
  const full = namesIn(view.catalog, await first.object.key())
    .reverse()
    .join('++');
  const exact = await candidatesOf(view, kind.endpoint, full, {});
  if (exact.length === 1 && exact[0]?.id === first.object.row.id) ways.push(`a full name such as "${full}"`);
  throw new TaskError(
    `${sought} matches ${found.length} objects. Choose one by ${ways.join(' or ')}:${listed.join('')}`,
    {
      total_results: found.length,
    },
  );
}
