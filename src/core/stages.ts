import { checkOptions, type Param } from '../params/index.ts';
import { type Step, stepsOf } from '../plan/order.ts';
import { canWait, dependenciesOf, listsOf } from './dependencies.ts';
import type { Entry } from './entries.ts';
import type { Module } from './module.ts';

/** Entries that run together, each as soon as it can. A step's `node` is an index into `members`. */
export interface Stage<T> {
  members: T[];
  steps: Step[];
}

function endpointsIn({ endpoint, element, members = {} }: Param): string[] {
  return [...(endpoint ? [endpoint] : []), ...[element ?? [], Object.values(members)].flat().flatMap(endpointsIn)];
}

/** Modules whose objects may refer to those of another come before it. */
function dependentsFirst(modules: readonly Module[]): Module[] {
  const graph = modules.map((module) =>
    Object.entries(module.params).flatMap(([name, param]) =>
      endpointsIn(param)
        .flatMap((endpoint) => [...modules.keys()].filter((on) => listsOf(modules[on]).includes(endpoint)))
        .map((on) => ({ on, option: canWait(module, name) ? name : undefined })),
    ),
  );
  const steps = stepsOf(graph).filter(({ pass }) => pass !== 'second');
  return steps.map(({ node }) => modules[node] as Module).reverse();
}

/** Settings, then all that is to be present, then the deletions of one module after another. Launches are left out. */
export function stagesOf<T extends { entry: Entry }>(all: readonly T[]): Stage<T>[] {
  const declared = all.flatMap((member) => {
    const { module, args, stage } = member.entry;
    return stage === 'last' ? [] : [{ member, module, stage, args: checkOptions(module.params, args).args }];
  });
  const stageOf = (group: typeof declared, byReference = true): Stage<T> => ({
    members: group.map(({ member }) => member),
    steps: stepsOf(dependenciesOf(group).map((needs) => needs.filter(({ loose }) => loose || byReference))),
  });
  const present = declared.filter(({ args }) => args.state !== 'absent');
  const absent = declared.filter(({ args }) => args.state === 'absent');
  // Settings that look up something declared take their turn like the rest.
  const graph = present.some(({ stage }) => stage) ? dependenciesOf(present) : [];
  const early = present.filter(({ stage }, index) => stage && graph[index]?.every(({ loose }) => loose));
  const deletions = dependentsFirst([...new Set(absent.map(({ module }) => module))]).map((kind) =>
    absent.filter(({ module }) => module === kind),
  );
  return [
    stageOf(early),
    stageOf(present.filter((one) => !early.includes(one))),
    ...deletions.map((group) => stageOf(group, false)),
  ];
}
