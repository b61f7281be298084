import { dirname, resolve } from 'node:path';
import yaml from 'js-yaml';
import { formatProblem, InputError } from './errors.ts';
import { decodeText, readText } from './files.ts';
import { Reference } from './references.ts';
import { namesSecret } from './secret-names.ts';
import { didYouMean } from './suggest.ts';
import { type Fields, isMap } from './values.ts';
import { isVaultText, type Vault, Vaulted } from './vault.ts';
import { rememberVault } from './vault-values.ts';
import { trackLines } from './yaml-lines.ts';
import { ANSIBLE_SCHEMA, schemaFor, tagged, Unsafe } from './yaml-schema.ts';

export { locate } from './yaml-lines.ts';
export { Unsafe } from './yaml-schema.ts';

const MAX_DEPTH = 100;
const MAX_VALUES = 3_000_000;
/** A map or list takes about as much memory as this many simple values. */
const COLLECTION_SIZE = 5;

const NEEDS_QUOTES = 'a value that begins with !, * or & needs quotes.';

/** js-yaml reads an unquoted `{{ x }}` as a map whose key is a map, and makes this text of that key. */
const MAP_AS_KEY = '[object Object]';

export interface ReadOptions {
  vault: Vault;
  /** Names of the user's own resolvers, each of which is a tag beside `!env`, `!file` and `!lookup`. */
  resolvers?: readonly string[] | undefined;
  warn?: ((message: string) => void) | undefined;
  /** Gives the text of a variable file, in place of what is on the disk. */
  read?: ((file: string) => string) | undefined;
}

/** Counts values as if aliases were written out, which is how everything downstream will walk them. */
function expandedSize(value: unknown, sizes: Map<unknown, number>): number {
  if (value instanceof Unsafe) return expandedSize(value.value, sizes);
  if (value instanceof Reference) return expandedSize(value.args, sizes);
  if (!isMap(value) && !Array.isArray(value)) return typeof value === 'string' ? 1 + value.length / 32 : 1;
  let size = sizes.get(value);
  if (size === undefined) {
    sizes.set(value, Infinity); // Met again before it is counted: it contains itself.
    size = Object.values(value).reduce((sum: number, member) => sum + expandedSize(member, sizes), COLLECTION_SIZE);
    sizes.set(value, size);
  }
  return size;
}

/** A fault with its likely cause. An unquoted password may read as a tag or alias, whose name must not be repeated. */
function explain(fault: string, text: string, line: number): string {
  const written = text.split('\n')[line - 1] ?? '';
  const keys = [...written.matchAll(/([\w.-]{1,64})["']?:\s+[!*&]/g)];
  if (keys.some(([, key = '']) => namesSecret(key))) return NEEDS_QUOTES;
  if (/^ *\t/.test(written)) return `${fault} Indent with spaces, not tabs.`;
  return /:\s+(\{\{|[@`%]|[^\s"'[{].*: )/.test(written) ? `${fault} The value may need quotes.` : fault;
}

function load(text: string, file: string | undefined, options: yaml.LoadOptions): unknown[] {
  const at = (line?: number): { file: string; line?: number } | undefined => (file ? { file, line } : undefined);
  let documents: unknown[];
  let size = 0;
  const mayBeUnquoted = text.includes('{{') && !text.includes(MAP_AS_KEY);
  // Counted while reading, or the memory would run out first.
  const listener = (event: yaml.EventType, state: yaml.State): void => {
    if (event === 'close') size += state.kind === 'scalar' ? 1 : COLLECTION_SIZE;
    if (size > MAX_VALUES) throw new InputError(`holds more than the limit of ${MAX_VALUES} values.`, at());
    if (mayBeUnquoted && event === 'close' && isMap(state.result) && Object.hasOwn(state.result, MAP_AS_KEY))
      throw new InputError('a value that begins with "{{" must be in quotes.', at(state.line + 1));
    options.listener?.call(state, event, state);
  };
  try {
    // `json` lets a repeated key win, as it does in Ansible.
    const all = {
      json: true,
      maxDepth: MAX_DEPTH,
      maxTotalMergeKeys: MAX_VALUES,
      ...options,
      schema: schemaFor(text, options.schema ?? ANSIBLE_SCHEMA),
      listener,
    };
    documents = yaml.loadAll(text, null, all);
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    // Only the reason: the library's excerpt of the text could show a secret.
    const line = error.mark.line + 1;
    const fault = explain(`${error.reason}.`, text, line);
    throw new InputError(`not valid YAML or JSON${file ? '' : ` (line ${line})`}: ${fault}`, at(line));
  }
  if (expandedSize(documents, new Map()) > MAX_VALUES) {
    throw new InputError(`its aliases contain themselves or expand past the limit of ${MAX_VALUES} values.`, at());
  }
  return documents;
}

function single(documents: unknown[], file?: string): unknown {
  const filled = documents.filter((document) => document !== null && document !== undefined);
  if (filled.length > 1)
    throw new InputError('holds several YAML documents; one is expected.', file ? { file } : undefined);
  return filled[0] ?? null;
}

const refuseTags = tagged(
  '!',
  (_, tag) => {
    // Any other tag may be a password that was not quoted.
    const known = /^!(env|file|lookup|vault)$/.test(tag);
    throw new InputError(known ? `the YAML tag ${tag} cannot be used here.` : NEEDS_QUOTES);
  },
  true,
);
const DATA_SCHEMA = ANSIBLE_SCHEMA.extend([...refuseTags, ...tagged('!unsafe', (data) => data)]);

/** The documents in YAML or JSON text that is only data: from a flag, a variable or the server. It can hold no reference. */
export function parseAllData(text: string): unknown[] {
  return load(text, undefined, { schema: DATA_SCHEMA });
}

export function parseData(text: string): unknown {
  return single(parseAllData(text));
}

/** The map that a text spells, or undefined if it cannot be read as one. */
export function parseMap(text: string): Fields | undefined {
  try {
    const value = parseData(text);
    return isMap(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function referenceOf(resolver: string, data: unknown, file: string): Reference {
  const named =
    resolver === 'lookup' && isMap(data) ? [data.endpoint, data.filter ?? {}, data.path ?? 'id'] : undefined;
  const args = named ?? (Array.isArray(data) ? data : [data]);
  // A relative path is taken from the file that names it, wherever the command is run.
  return new Reference(resolver, args, resolver === 'file' ? resolve(dirname(file)) : undefined);
}

/** YAML that the user wrote, with `Unsafe`, `Vaulted` and `Reference` values, and lines for `locate`. */
export function parseYaml(text: string, file: string, { vault, resolvers = [], warn }: ReadOptions): unknown {
  const known = ['env', 'file', 'lookup', ...resolvers];
  const track = trackLines(file, (key, location) =>
    warn?.(formatProblem({ location, message: `"${key}" is given twice; the last one counts.` })),
  );
  let line = 1;
  const construct = (data: unknown, tag: string): unknown => {
    if (/^!vault(-encrypted)?$/.test(tag)) return new Vaulted(String(data), vault, { file, line });
    if (known.includes(tag.slice(1))) return referenceOf(tag.slice(1), data, file);
    const tags = ['vault', 'unsafe', ...known].map((name) => `!${name}`);
    const near = didYouMean(tag, tags);
    const fault = `unknown YAML tag ${tag}.`;
    throw new InputError(near ? fault + near : explain(fault, text, line), { file, line });
  };
  const listener = (event: yaml.EventType, state: yaml.State): void => {
    if (event === 'open') line = state.line + 1;
    track(event, state);
  };
  return single(load(text, file, { schema: ANSIBLE_SCHEMA.extend(tagged('!', construct, true)), listener }), file);
}

/** Reads a YAML or JSON file, which may be a vault. */
export function readYaml(file: string, options: ReadOptions): unknown {
  return parseYamlOrVault(readText(file), file, options);
}

/** Any value of a vault may be a secret, so a mistake never names what was read as a tag or an alias. */
function parseDecrypted(text: string, file: string, options: ReadOptions): unknown {
  try {
    return parseYaml(text, file, options);
  } catch (error) {
    const [problem] = error instanceof InputError ? error.problems : [];
    throw problem && /\b(tag|alias)\b/.test(problem.message) ? new InputError(NEEDS_QUOTES, problem.location) : error;
  }
}

export function parseYamlOrVault(text: string, file: string, options: ReadOptions): unknown {
  if (!isVaultText(text)) return parseYaml(text, file, options);
  const value = parseDecrypted(decodeText(options.vault.decrypt(text, { file }), file), file, options);
  rememberVault(value, options.vault.secrets, parseMap);
  return value;
}

const WRITING_SCHEMA = ANSIBLE_SCHEMA.extend([
  new yaml.Type('!unsafe', { kind: 'scalar', instanceOf: Unsafe, represent: (value) => (value as Unsafe).value }),
  new yaml.Type('!', {
    kind: 'scalar',
    multi: true,
    instanceOf: Reference,
    representName: (value) => `!${(value as Reference).resolver}`,
    represent: (value) => {
      const { args } = value as Reference;
      return args.length === 1 && typeof args[0] === 'string' ? args[0] : args;
    },
  }),
]);

/** YAML that `parseYaml`, and Ansible, read back as the same value. */
export function toYaml(value: unknown, options: yaml.DumpOptions = {}): string {
  return yaml.dump(value, { schema: WRITING_SCHEMA, lineWidth: -1, noRefs: true, ...options });
}
