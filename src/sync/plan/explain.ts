import { InputError, NotFoundError, type Problem, Refusal, TowerError } from '../../base/errors.ts';
import { dig } from '../../base/paths.ts';
import { decodedOf, keyOf, type Outcome, type TowerModule } from '../../core/index.ts';
import { type Mention, mentionsOf } from '../../params/index.ts';
import { type ConfigEntry, problemAt } from '../entry.ts';

function nameIn(ref: unknown): string | undefined {
  return keyOf(ref)?.split('++')[0];
}

/** A task stops at its first missing object. This finds them all, each with its option. */
async function missingIn(
  mentions: Mention[],
  module: TowerModule,
  known: Map<string, Promise<string>>,
): Promise<Problem[]> {
  const problems = mentions.map(async ({ endpoint, ref, path }): Promise<Problem> => {
    const key = JSON.stringify([endpoint, ref]);
    const look = (): Promise<string> =>
      module.resolve(endpoint, ref).then(
        () => '',
        (error: unknown) => (error instanceof NotFoundError ? error.message : ''),
      );
    known.set(key, known.get(key) ?? look());
    return { path, message: (await known.get(key)) ?? '' };
  });
  return (await Promise.all(problems)).filter(({ message }) => message);
}

/** A workflow checks the edges between its own nodes, and makes its own approvals. */
function isInternal({ endpoint, ref }: Mention): boolean {
  return endpoint === 'workflow_job_template_nodes' || dig(ref, 'type') === 'workflow_approval';
}

/** Why entries could not be planned, less what only follows from another's mistake. `module` sees the plan. */
export async function explain(outcomes: readonly Outcome<ConfigEntry>[], module: TowerModule): Promise<Problem[]> {
  const failed = outcomes.filter(({ status }) => status === 'failed');
  const unplanned = new Set(
    failed.flatMap(({ entry }) => {
      const option = entry.module.resource?.identity[0] ?? '';
      return [entry.args[option], entry.args[`new_${option}`]].flatMap((name) => nameIn(name) ?? []);
    }),
  );
  const known = new Map<string, Promise<string>>();
  const explained = failed.map(async ({ entry, error, blocker }): Promise<Problem[]> => {
    const { params } = entry.module;
    const mentions = mentionsOf(params, decodedOf(entry).args).filter(
      (mention) => !isInternal(mention) && !unplanned.has(nameIn(mention.ref) ?? ''),
    );
    const missing = entry.args.state === 'absent' ? [] : await missingIn(mentions, module, known);
    const message = error?.message ?? '';
    const named = mentions.find(({ ref }) => message.includes(`"${nameIn(ref)}"`));
    // The entry that failed might have added what this one needs, such as a template's prompt.
    const unsure = blocker && error instanceof Refusal;
    const told =
      entry.invalid || unsure || (error instanceof NotFoundError && (missing.length > 0 || (blocker && !named)));
    const own = error instanceof InputError ? error.problems : [{ path: named?.path, message }];
    const secrets = (error instanceof TowerError && error.missing) || [];
    return [...(told ? [] : own), ...missing, ...secrets].map((problem) => problemAt(entry, problem));
  });
  return (await Promise.all(explained)).flat();
}
