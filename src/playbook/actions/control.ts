import { TaskError } from '../../base/errors.ts';
import { p } from '../../params/index.ts';
import { NUMBER, ON, PLAIN, REQUIRED, TEXT } from '../kinds.ts';
import { sleep } from '../run/time.ts';
import { defineAction } from './action.ts';

const META = [
  'flush_handlers',
  'end_play',
  'end_batch',
  'end_host',
  'clear_facts',
  'clear_host_errors',
  'noop',
  'reset_connection',
] as const;

export const meta = defineAction({
  params: { free_form: p.choice(META, REQUIRED) },
  freeForm: { option: 'free_form' },
  steers: true,
  run({ free_form: what }, { play, host, step, follow }) {
    if (what === 'flush_handlers' && step.scope.inHandler) throw new TaskError('A handler cannot flush handlers.');
    if (what === 'flush_handlers') follow(what, (hosts) => play.handlers.flush(hosts));
    if (what === 'end_play') play.ended = true;
    if (what === 'end_play' || what === 'end_batch') for (const other of play.batch) play.finished.add(other);
    if (what === 'end_host') play.finished.add(host);
    if (what === 'clear_facts') host.forget();
    if (what === 'clear_host_errors') for (const other of play.batch) other.error = undefined;
    return { msg: what };
  },
});

/** The local time as Python prints it. */
export function clock(time: Date): string {
  const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
  return local.toISOString().replace('T', ' ').replace('Z', '000');
}

export const pause = defineAction({
  params: { seconds: NUMBER, minutes: NUMBER, prompt: TEXT, echo: ON },
  rules: { exclusive: [['seconds', 'minutes']] },
  disturbs: true,
  async run({ minutes, seconds = minutes && minutes * 60, prompt, echo }, { run, signal }) {
    const start = new Date();
    let answer: string | undefined = '';
    if (seconds === undefined) answer = await run.ask(prompt || 'Press enter to continue, Ctrl+C to interrupt', !echo);
    else {
      run.report({ type: 'note', message: [`Pausing for ${seconds} seconds`, prompt ?? []].flat().join('\n') });
      await sleep(seconds, signal);
    }
    const took = (Date.now() - start.getTime()) / 1000;
    const [amount, unit] = seconds === undefined || minutes ? [took / 60, 'minutes'] : [took, 'seconds'];
    const times = { start: clock(start), stop: clock(new Date()), delta: Math.floor(took) };
    const stdout = `Paused for ${amount.toFixed(2).replace(/0$/, '')} ${unit}`;
    return { rc: 0, stdout, stderr: '', ...times, echo, user_input: answer ?? '' };
  },
});

export const async_status = defineAction({
  params: { jid: p.string(REQUIRED), mode: p.choice(['status', 'cleanup'], PLAIN) },
  run: ({ jid, mode }, { run }) => (mode === 'cleanup' ? run.background.erase(jid) : run.background.status(jid)),
});
