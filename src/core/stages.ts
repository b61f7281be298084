import type { Fields } from '../base/values.ts';
import type { Catalog } from '../catalog/index.ts';
import { type Step, stepsOf } from '../diff/index.ts';
import type { Param } from '../params/index.ts';
import type { Declaration } from './declaration.ts';
import { decodedOf } from './decoded.ts';
import { canWait, dependenciesOf, listsOf } from './dependencies.ts';

/** What the order of an entry depends on. */
export interface Staged {
  module: Declaration;
  /** Its options as written. */
  args: Fields;
  /** `first` is for settings. `last` is for launches, which go one by one and only if nothing has failed. */
  stage?: 'first' | 'last' | undefined;
}

/** Entries that run together, each as soon as it can. A step's `node` is an index into `members`. */
export interface Stage<T> {
  members: T[];
  steps: Step[];
}

function endpointsIn({ endpoint, element, members = {} }: Param): string[] {
  return [...(endpoint ? [endpoint] : []), ...[element ?? [], Object.values(members)].flat().flatMap(endpointsIn)];
}

/** Modules whose objects may refer to those of another come before it. */
function dependentsFirst(catalog: Catalog, modules: readonly Declaration[]): Declaration[] {
  const graph = modules.map((module) =>
    Object.entries(module.params).flatMap(([name, param]) =>
      endpointsIn(param)
        .flatMap((endpoint) => [...modules.keys()].filter((on) => listsOf(catalog, modules[on]).includes(endpoint)))
        .map((on) => ({ on, option: canWait(module, name) ? name : undefined })),
    ),
  );
  const steps = stepsOf(graph).filter(({ pass }) => pass !== 'second');
  return steps.map(({ node }) => modules[node] as Declaration).reverse();
}

/** The settings run first, then all that is to be present, and then each module's deletions. Launches are left out. */
export function stagesOf<T extends { entry: Staged }>(catalog: Catalog, all: readonly T[]): Stage<T>[] {
  const declared = all.flatMap((member) => {
    const { module, stage } = member.entry;
    return stage === 'last' ? [] : [{ member, module, stage, args: decodedOf(member.entry).args }];
  });
  const stageOf = (group: typeof declared, byReference = true): Stage<T> => ({
    members: group.map(({ member }) => member),
    steps: stepsOf(dependenciesOf(catalog, group).map((needs) => needs.filter(({ loose }) => loose || byReference))),
  });
  const present = declared.filter(({ args }) => args.state !== 'absent');
  const absent = declared.filter(({ args }) => args.state === 'absent');
  // A setting that looks up a declared object has to wait for it, and so cannot run first.
  const graph = present.some(({ stage }) => stage) ? dependenciesOf(catalog, present) : [];
  const early = new Set(present.filter(({ stage }, index) => stage && graph[index]?.every(({ loose }) => loose)));
  const deletions = dependentsFirst(catalog, [...new Set(absent.map(({ module }) => module))]).map((kind) =>
    absent.filter(({ module }) => module === kind),
  );
  return [
    stageOf([...early]),
    stageOf(present.filter((one) => !early.has(one))),
    ...deletions.map((group) => stageOf(group, false)),
  ];
}
