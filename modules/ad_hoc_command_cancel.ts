import { defineModule, type Item, TaskError } from '../src/kit.ts';
import { about, briskWait, CANCEL_RETURNS, cancel, fail_if_not_running, jobId } from './shared/jobs.ts';

export const ad_hoc_command_cancel = defineModule({
  summary: 'Cancel an ad hoc command, and wait until it has stopped.',
  params: { command_id: jobId('Id of the command.'), fail_if_not_running, ...briskWait(0) },
  returns: CANCEL_RETURNS,
  async run(module, args) {
    const { command_id: id, timeout } = args;
    const read = async (): Promise<Item> => about(module, await module.get_job('ad_hoc_commands', id));
    const awaitEnd = async (): Promise<void> => {
      const ended = await module.wait_until(
        `ad hoc command ${id}`,
        async () => (await read()).finished ?? undefined,
        args,
      );
      if (!ended)
        throw new TaskError(`The wait timed out: the ad hoc command ${id} has not stopped after ${timeout} s.`);
    };
    await cancel(module, await read(), args.fail_if_not_running, awaitEnd);
    return module.finish();
  },
  examples: [{ title: 'Stop a command', args: { command_id: 42 } }],
});
