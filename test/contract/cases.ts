import { modules } from '../../modules/index.ts';
import { mapLeaves } from '../../src/base/values.ts';
import { dependenciesOf } from '../../src/core/dependencies.ts';
import { catalogOf, checkTask, type Module } from '../../src/core/index.ts';

export interface Case {
  name: string;
  title: string;
  module: Module;
  args;
  /** The examples that make the objects which this one mentions. */
  needs: Case[];
}

/** The names of the objects that examples make, less those that are only unique inside another of them. */
function declaredNames(cases: Case[]): Set<unknown> {
  const named = cases.filter(({ module }) => /^(user|host)?name$/.test(module.resource?.identity[0] ?? ''));
  const imported = cases.flatMap(({ args }) => Object.values<{ name: string }[]>(args.assets ?? {}).flat());
  return new Set([
    ...named.map(({ module, args }) => args[module.resource.identity[0]]),
    ...imported.map(({ name }) => name),
  ]);
}

/** The examples of one service's modules, each after those that it needs, with `prefix` before the name of each object that an example makes. */
export function casesOf(prefix: string, service: string): Case[] {
  const cases: Case[] = Object.entries<Module>(modules).flatMap(([name, module]) =>
    (module.examples ?? []).map(({ title, args }) => ({ name, title, module, args, needs: [] })),
  );
  const names = declaredNames(cases);
  const rename = (leaf) => {
    // The server names a constructed inventory's source after it.
    const [, before = '', name] = (typeof leaf === 'string' && /^(.*: )?(.*)$/s.exec(leaf)) || [];
    return names.has(name) ? before + prefix + name : leaf;
  };
  for (const one of cases) one.args = mapLeaves(one.args, rename);
  const graph = dependenciesOf(
    catalogOf(modules),
    cases.map(({ module, args }) => ({ module, args: checkTask(module, args).args })),
  );
  for (const [index, one] of cases.entries()) {
    one.needs = graph[index].filter(({ on, loose }) => !loose && on !== index).map(({ on }) => cases[on]);
  }
  const ordered = new Set<Case>();
  const visit = (one: Case) => {
    if (ordered.has(one)) return;
    one.needs.forEach(visit);
    ordered.add(one);
  };
  // Objects first, since what runs or joins may use one that it does not mention.
  const own = cases.filter(({ name }) => (/^(gateway|eda)_/.exec(name)?.[1] ?? 'controller') === service);
  for (const one of [...own.filter(({ module }) => module.resource), ...own]) visit(one);
  return [...ordered];
}
