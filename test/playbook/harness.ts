import { type CliOptions, useCli } from '../support/cli.ts';

/** Lets YAML be indented with the test around it. */
function dedent(text: string): string {
  const margin = /^\n( *)/.exec(text)?.[1] ?? '';
  return text.replace(/^\n/, '').replace(new RegExp(`^${margin}`, 'gm'), '');
}

/** Call at the top of a test file. Each test gets its own folder and sandbox. */
export function usePlaybooks() {
  const cli = useCli();
  const write = (files: Record<string, string>) => {
    for (const [name, text] of Object.entries(files)) cli().write(name, dedent(text));
  };
  /** Runs the text as site.yml. `said` is what its debug tasks printed. */
  const run = async (text: string, flags = '', options: CliOptions = {}) => {
    write({ 'site.yml': text });
    const result = await cli().run(`run site.yml ${flags}`, options);
    const said = [...result.stdout.matchAll(/=> \{\n {4}"msg": (.*?)\n\}/gs)].map(([, json]) => JSON.parse(json));
    return Object.assign(result, { said, all: result.stdout + result.stderr });
  };
  /** The same, for a playbook that must succeed. */
  const pass = async (...args: Parameters<typeof run>) => {
    const result = await run(...args);
    expect(result.code ? result.all : '').toBe('');
    return result;
  };
  return { cli, write, run, pass };
}
