import { InputError } from '../base/errors.ts';
import { locate } from '../base/yaml.ts';
import { TemplateError } from '../template/index.ts';
import { knownNow } from './load/check.ts';
import { problemsIn } from './load/loader.ts';
import { mayBeIgnored } from './load/task.ts';
import { listOf, tasksOf } from './model.ts';
import type { PlayRun } from './run/play.ts';
import { requireLocal } from './run/settings.ts';
import { isSelected } from './tags.ts';

/** Finds the mistakes that show only with the whole play and its hosts at hand. */
export async function preflight(play: PlayRun): Promise<void> {
  const { loader, options } = play.run;
  const { sections, handlers, location } = play.scope.play;
  const check = async (at: typeof location, work: () => Promise<unknown>): Promise<void> => {
    try {
      await work();
    } catch (error) {
      // A template may need what only the run will know.
      if (!(error instanceof TemplateError)) loader.report(problemsIn(error, at));
    }
  };
  let hosts: Awaited<ReturnType<PlayRun['hosts']>> = [];
  await check(location, async () => {
    const matched = await play.hosts();
    const [unparsed] = play.run.inventory.unparsed;
    // Skipping the play, as Ansible does, would report success for work that a mistake kept from being done.
    if (unparsed && !matched.length)
      throw new InputError(`no host matches this play, and the inventory ${unparsed} cannot be parsed.`);
    for (const host of matched) play.variables.of(play.scope, host);
    hosts = matched;
  });
  const tasks = [...sections.flatMap(tasksOf), ...handlers];
  const handlersKnown =
    !tasks.some(({ call }) => call?.action.includes) &&
    handlers.every(({ entry }) => typeof knownNow(entry.name ?? '') === 'string');
  for (const step of tasks.filter(({ scope }) => isSelected(scope, options) && !mayBeIgnored(scope))) {
    const { scope, entry, call } = step;
    for (const topic of handlersKnown ? listOf(knownNow(scope.settings.notify)) : [])
      if (typeof topic === 'string')
        await check(locate(entry, 'notify') ?? step.location, () => play.handlers.find(topic));
    if (!call?.action.local || scope.conditions.length || scope.inHandler) continue;
    for (const host of hosts)
      await check(step.location, () => requireLocal(step, host, play.variables.of(scope, host), play));
  }
}
