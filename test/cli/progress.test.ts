import { PassThrough } from 'node:stream';
import { jest } from '@jest/globals';
import { Progress } from '../../src/cli/progress.ts';
import { useCli } from '../support/cli.ts';
import { startScriptedProxy } from '../support/scripted-proxy.ts';

const CLEAR = '\r\u001b[K';

/** What a terminal shows after it has been sent this text. */
function screenOf(text: string): string {
  const lines = text.split('\n').map((line) => line.split(CLEAR).at(-1) ?? '');
  return lines.join('\n').replaceAll('\u001b[?7l', '').replaceAll('\u001b[?7h', '');
}

describe('the progress line', () => {
  beforeEach(() => jest.useFakeTimers());
  afterEach(() => jest.useRealTimers());

  function terminal({ isTTY = true, piped = false, env = {} } = {}) {
    let sent = '';
    const stream = (isTTY: boolean) => {
      const write = (chunk: string) => {
        sent += chunk;
        return true;
      };
      return Object.assign(new PassThrough(), { isTTY, write });
    };
    const io = { stdout: stream(isTTY && !piped), stderr: stream(isTTY), env };
    return { ...io, progress: new Progress(io as never), screen: () => screenOf(sent), sent: () => sent };
  }

  test('appears after a second, counts time and requests, and leaves nothing behind', () => {
    const { progress, screen, sent } = terminal();
    jest.advanceTimersByTime(900);
    expect(sent()).toBe('');
    progress.countRequest();
    progress.countRequest();
    jest.advanceTimersByTime(1100);
    expect(screen()).toMatch(/^. Working \(2 s, 2 requests\)$/);
    progress.end();
    jest.advanceTimersByTime(1000);
    expect(screen()).toBe('');
  });

  test('shows a named step at once, on one line', () => {
    const { progress, screen } = terminal();
    progress.say('Waiting for\njob 7');
    expect(screen()).toMatch(/^. Waiting for job 7 \(0 s\)$/);
  });

  test('gives way to output on either stream, and does not wipe out an unfinished line', () => {
    const { stdout, stderr, screen } = terminal();
    for (const [stream, text] of [
      [stdout, 'one\n'],
      [stderr, 'two\n'],
      [stdout, 'thr'],
      [stdout, 'ee\n'],
    ] as const) {
      jest.advanceTimersByTime(1000);
      stream.write(text);
    }
    jest.advanceTimersByTime(1000);
    expect(screen()).toMatch(/^one\ntwo\nthree\n. Working \(5 s\)$/);
  });

  test('lets the reader of a pipe print first', () => {
    const { progress, stdout, screen } = terminal({ piped: true });
    stdout.write('one\n');
    progress.say('Planning');
    expect(screen()).toBe('one\n');
    jest.advanceTimersByTime(200);
    expect(screen()).toContain('Planning');
  });

  test('is away while the user types', async () => {
    const { progress, screen } = terminal();
    progress.say('Planning');
    await progress.pausedFor(async () => {
      jest.advanceTimersByTime(5000);
      expect(screen()).toBe('');
    });
    jest.advanceTimersByTime(100);
    expect(screen()).toContain('Planning');
  });

  test.each([{ isTTY: false }, { env: { TERM: 'dumb' } }, { env: { CI: 'true' } }])('is not shown with %j', (where) => {
    const { progress, sent } = terminal(where);
    progress.say('Planning');
    jest.advanceTimersByTime(5000);
    progress.end();
    expect(sent()).toBe('');
  });
});

describe('commands', () => {
  const cli = useCli();

  test.each([
    'dump',
    'diff --from a.cfg --to a.cfg',
    'get teams --json',
    'uses inventory 1',
    'who-can admin organization Default',
    'unused',
    'dynamic-inventory --list --inventory 1',
    'organization --name Default',
    'run site.yml',
    'plan vars.yml',
    'apply vars.yml --yes',
    'pull vars.yml --check',
    'validate vars.yml',
  ])('%s shows progress, and ends with the same text as without a terminal', async (line) => {
    // The server answers only once progress has been shown, so no clock decides the test.
    let release = () => {};
    const shown = new Promise<undefined>((resolve) => {
      release = () => resolve(undefined);
    });
    const proxy = await startScriptedProxy(cli().sandbox.url, () => shown);
    cli().write('a.cfg', `host = ${proxy.url}\nusername = admin\npassword = password\n`);
    cli().write('site.yml', '- organization: {name: Default}');
    cli().write('vars.yml', 'controller_organizations: [{name: Default}]');
    const env = { CONTROLLER_HOST: proxy.url, NO_COLOR: '1' };
    const onOutput = (text: string) => text.includes(' s)') && release();
    try {
      const terminal = await cli().run(line, { env, tty: true, onOutput });
      expect(terminal.stderr).toMatch(/\(\d+ s\)/);
      const plain = await cli().run(line, { env });
      expect(plain.stderr).not.toContain('\u001b');
      expect([terminal.code, terminal.stdout, screenOf(terminal.stderr)]).toEqual([0, plain.stdout, plain.stderr]);
    } finally {
      await proxy.close();
    }
  });
});
