import { formatProblem, inOrder, type Problem } from '../../base/errors.ts';
import { mapValues } from '../../base/values.ts';
import { keyProblems } from '../../catalog/index.ts';
import { catalogOf, decodedOf, forAnyServer } from '../../core/index.ts';
import { mentionsOf, type Place } from '../../params/index.ts';
import { Claims } from '../claims.ts';
import { type ConfigOptions, configOf } from '../config.ts';
import { asIgnored, isUnknownKey } from '../drafts.ts';
import { problemAt, titleOf } from '../entry.ts';
import type { Input } from '../input.ts';
import type { Decoded } from '../names.ts';
import { repeatsIn } from '../repeats.ts';
import { skipWarning } from '../skips.ts';
import { usesOfDeleted } from './deleted.ts';
import { grantProblems } from './grants.ts';
import { LenientReader } from './reader.ts';

/** What can be said of variable files without a server. */
export interface Validation {
  valid: boolean;
  /** How many items of the lists were checked. */
  items: number;
  /** The mistakes, by file and line. */
  problems: Problem[];
  warnings: string[];
}

/** Finds the mistakes that are mistakes on any server. `earlier` are those that reading the input has shown. */
export async function validateInput(
  input: Input,
  options: ConfigOptions,
  earlier: readonly Problem[],
): Promise<Validation> {
  const catalog = catalogOf(options.modules);
  const config = await configOf(input, {
    ...options,
    modules: mapValues(options.modules, forAnyServer),
    reader: new LenientReader(input.variables),
  });
  const all: Decoded[] = [];
  const found: { problems: readonly Problem[]; warnings?: Problem[] }[] = [
    { problems: earlier },
    { problems: config.problems },
  ];
  for (const entry of config.entries.filter(({ follows }) => !follows)) {
    const { params, rules } = entry.module;
    const { args, warnings } = decodedOf(entry);
    const keys = mentionsOf(params, args).flatMap(({ endpoint, ref, path }) =>
      keyProblems(catalog, endpoint, ref, path),
    );
    // A plan only warns of an unknown key in a node. It has no effect on any server, though, and may be a misspelt edge.
    const slips = warnings.filter(isUnknownKey);
    for (const slip of config.lenient ? slips : []) config.warnings.push(asIgnored(problemAt(entry, slip)));
    const place: Place = {
      path: [],
      problems: [...keys, ...(config.lenient ? [] : slips)],
      warnings: warnings.filter((warning) => !slips.includes(warning)),
    };
    if (args.state !== 'absent') await rules?.verify?.(args, place);
    const placed = (problem: Problem): Problem => problemAt(entry, problem);
    found.push({ problems: place.problems.map(placed), warnings: place.warnings.map(placed) });
    all.push({ entry, args });
  }
  const claims = new Claims(config.entries);
  for (const pair of repeatsIn(all)) claims.twice(pair, titleOf(pair[1]));
  found.push(claims, { problems: grantProblems(catalog, all) }, usesOfDeleted(catalog, all));
  const problems = inOrder(found.flatMap((one) => one.problems));
  const told = new Set(problems.map(formatProblem));
  const warnings = [
    ...config.warnings,
    ...config.skipped.map(skipWarning),
    ...inOrder(found.flatMap((one) => one.warnings ?? [])).map(formatProblem),
  ];
  return {
    valid: !problems.length,
    items: all.reduce((count, { entry }) => count + 1 + (entry.repeats?.length ?? 0), 0),
    problems,
    warnings: [...new Set(warnings)].filter((warning) => !told.has(warning)),
  };
}
