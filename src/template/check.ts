import type { Location, Problem } from '../base/errors.ts';
import { Reference } from '../base/references.ts';
import { isMap } from '../base/values.ts';
import { locate } from '../base/yaml.ts';
import { problemWith } from './builtins.ts';
import { needsExpanding } from './condition.ts';
import { TemplateError } from './errors.ts';
import { placed } from './run.ts';
import { isInert } from './source.ts';
import type { Program } from './syntax/nodes.ts';
import { isTemplate, parseBareExpression, parseTemplate } from './syntax/parse.ts';

type Place = { path: readonly (string | number)[]; location: Location | undefined };

export interface Findings {
  /** Syntax errors, and filters and tests that are unknown or refused. */
  problems: Problem[];
  /** The lookups that are called by a literal name, as written. */
  lookups: ({ name: string } & Place)[];
}

function inspect(text: string, parse: (text: string) => Program, place: Place, findings: Findings): void {
  const report = (error: TemplateError): void => {
    findings.problems.push({ message: (placed(error, text, undefined) as TemplateError).reason, ...place });
  };
  try {
    const { uses, embedded } = parse(text);
    for (const { kind, name, line } of new Map(uses.map((use) => [`${use.kind} ${use.name}`, use])).values()) {
      const problem = kind === 'lookup' ? void findings.lookups.push({ name, ...place }) : problemWith(kind, name);
      if (problem) report(new TemplateError(problem, undefined, line));
    }
    for (const inner of embedded) inspect(inner, parseTemplate, place, findings);
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    report(error);
  }
}

/** Checks a text, or every text in a list or map (giving each finding its `path` and `location`), without running it. */
export function checkTemplate(root: unknown): Findings {
  const findings: Findings = { problems: [], lookups: [] };
  const visit = (value: unknown, place: Place): void => {
    if (typeof value === 'string' && isTemplate(value)) inspect(value, parseTemplate, place, findings);
    else if (value instanceof Reference) visit(value.args, place);
    else if (Array.isArray(value) || isMap(value)) {
      for (const [key, member] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
        if (typeof member === 'object' || !isInert(member, true))
          visit(member, { path: [...place.path, key], location: locate(value, key) ?? place.location });
      }
    }
  };
  visit(root, { path: [], location: undefined });
  return findings;
}

/** The same for whatever `condition` or `evaluate` takes. */
export function checkExpression(when: unknown): Findings {
  const findings: Findings = { problems: [], lookups: [] };
  for (const [index, text] of [when].flat().entries()) {
    if (typeof text !== 'string' || !text.trim()) continue;
    const place = { path: Array.isArray(when) ? [index] : [], location: locate(when, index) };
    inspect(text, needsExpanding(text) ? parseTemplate : parseBareExpression, place, findings);
  }
  return findings;
}
