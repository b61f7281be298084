import { InputError, NotFoundError, type Problem } from '../base/errors.ts';
import { keyOf, type Outcome, type TowerModule } from '../core/index.ts';
import { checkOptions, type Mention, mentionsOf } from '../params/index.ts';
import { type ConfigEntry, problemAt } from './entry.ts';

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
    const mentions = mentionsOf(params, checkOptions(params, entry.args).args).filter(
      // A workflow checks the edges between its own nodes.
      ({ endpoint, ref }) =>
        !unplanned.has(nameIn(ref) ?? '') &&
        endpoint !== 'workflow_job_template_nodes' &&
        Reflect.get(Object(ref), 'type') !== 'workflow_approval',
    );
    const missing = entry.args.state === 'absent' ? [] : await missingIn(mentions, module, known);
    const message = error?.message ?? '';
    const own = (): Problem[] => {
      if (entry.invalid) return [];
      if (error instanceof InputError) return [...error.problems];
      const named = mentions.find(({ ref }) => message.includes(`"${nameIn(ref)}"`));
      const secondary =
        error instanceof NotFoundError
          ? missing.length || (!named && (blocker ?? entry.stage) && failed.length > 1)
          : false;
      return secondary ? [] : [{ path: named?.path, message }];
    };
    return [...own(), ...missing].map((problem) => problemAt(entry, problem));
  });
  return (await Promise.all(explained)).flat();
}
