import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type CliOptions, useCli } from '../support/cli.ts';
import { syncOn } from '../sync/harness.ts';

/** Takes the indentation of a template literal's first line off all its lines. */
export function yaml([text]: TemplateStringsArray): string {
  const [, margin] = /^\n( *)/.exec(text);
  return text.replaceAll(`\n${margin}`, '\n').slice(1).replace(/ +$/, '');
}

/** Call at the top of a test file. Each test gets a sandbox, and works in the organization Acme. */
export function usePull() {
  const cli = useCli();
  const api = (path: string, method?: string, body?: object) => syncOn(cli().sandbox).api(path, method, body);
  const idOf = async (endpoint: string, name: string) =>
    (await api(`${endpoint}/?${endpoint === 'users' ? 'username' : 'name'}=${encodeURIComponent(name)}`)).results[0].id;
  const succeed = async (words: string | string[], options?: CliOptions) => {
    const result = await cli().run(words, options);
    if (result.code) throw new Error(`${words}\n${result.stdout}\n${result.stderr}`);
    return result;
  };
  return {
    cli,
    api,
    idOf,
    succeed,
    read: (name = 'acme.yml') => readFileSync(join(cli().dir, 'config', name), 'utf8'),
    /** Writes files into the folder `config`, and applies them. */
    async given(files: string | Record<string, string>, flags = '', options?: CliOptions) {
      for (const [name, text] of Object.entries(typeof files === 'string' ? { 'acme.yml': files } : files))
        cli().write(`config/${name}`, text);
      await succeed(`apply config --yes ${flags}`, options);
    },
    async pull(flags = '', options?: CliOptions) {
      const result = await cli().run(`pull config --organization Acme ${flags}`, options);
      // A command that runs inside the test's process prints whole paths.
      const short = (text: string) => text.replaceAll(`${cli().dir}/`, '');
      return Object.assign(result, { stdout: short(result.stdout), stderr: short(result.stderr) });
    },
    /** Edits an object as the web UI would. */
    patch: async (endpoint: string, name: string, body: object) =>
      api(`${endpoint}/${await idOf(endpoint, name)}/`, 'PATCH', body),
    remove: async (endpoint: string, name: string) => api(`${endpoint}/${await idOf(endpoint, name)}/`, 'DELETE'),
    async expectNoDrift(flags = '', options?: CliOptions) {
      const { json } = await succeed(`plan config --exact --organization Acme --json ${flags}`, options);
      expect([json.changes, json.undeclared]).toEqual([[], []]);
    },
  };
}
