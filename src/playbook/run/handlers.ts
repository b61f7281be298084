import { InputError } from '../../base/errors.ts';
import { append } from '../../base/lists.ts';
import { didYouMean } from '../../base/suggest.ts';
import { listOf, type Scope, type TaskStep } from '../model.ts';
import type { Host } from './host.ts';
import type { PlayVariables } from './play-variables.ts';
import { titleOf } from './settings.ts';

/** What handlers need from their play. */
interface HandlerPlay {
  readonly scope: Scope;
  readonly variables: PlayVariables;
  runSteps(steps: readonly TaskStep[], hosts: readonly Host[]): Promise<Host[]>;
}

/** Which handlers of a play are due, for which hosts. */
export class Handlers {
  readonly #due = new Map<TaskStep, Set<Host>>();

  constructor(private readonly play: HandlerPlay) {}

  /** Finds the last handler that is named `topic`, and every handler that listens to it. */
  async find(topic: string, host?: Host): Promise<TaskStep[]> {
    const { scope, variables } = this.play;
    const named = new Map<string, TaskStep>();
    const listening: TaskStep[] = [];
    const topics: string[] = [];
    for (const handler of scope.play.handlers) {
      const { name, listen } = handler.entry;
      const role = handler.scope.roles.at(-1)?.name;
      const title = await titleOf(name ?? '', variables.of(handler.scope, host));
      named.set(title, handler);
      if (role) named.set(`${role} : ${title}`, handler);
      append(topics, listOf(listen).map(String));
      if (listOf(listen).includes(topic)) listening.push(handler);
    }
    const found = [named.get(topic) ?? [], listening].flat();
    if (!found.length)
      throw new InputError(`there is no handler "${topic}".${didYouMean(topic, [...named.keys(), ...topics])}`);
    return found;
  }

  async notify(topic: string, hosts: readonly Host[]): Promise<void> {
    for (const handler of await this.find(topic, hosts[0]))
      this.#due.set(handler, new Set([...(this.#due.get(handler) ?? []), ...hosts]));
  }

  /** Runs what is due, in the order in which the handlers are defined. Gives the hosts that failed. */
  async flush(hosts: readonly Host[]): Promise<Host[]> {
    const failed: Host[] = [];
    for (const handler of this.play.scope.play.handlers) {
      const due = hosts.filter((host) => !failed.includes(host) && this.#due.get(handler)?.delete(host));
      append(failed, await this.play.runSteps([handler], due));
    }
    return failed;
  }
}
