import { readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { formatProblem, InputError, type Problem } from '../../base/errors.ts';
import { type Fields, isMap } from '../../base/values.ts';
import { locate, parseData } from '../../base/yaml.ts';
import { type Loader, problemsIn } from '../load/loader.ts';
import { isFile, isFolder, readOpenedText } from '../search.ts';
import { variableMaps } from '../variables.ts';
import { shellWords } from '../words.ts';
import { Inventory } from './inventory.ts';

const MAX_RANGE = 100_000;
const NOT_INVENTORY = /^\.|^(group_vars|host_vars|vars_plugins)$|(~|\.(orig|bak|swp|cfg|retry|md|txt|rst|pyc))$/;

/** `web[01:03]:22` as its host names. */
function hostNames(written: string): string[] {
  const [, head, from = '', to = '', stride = '1', tail = ''] =
    /^(.*?)\[(\w*):(\w+)(?::(\d+))?\](.*)$/.exec(written) ?? [];
  if (head === undefined) return [written.replace(/^([^:]+):\d+$/, '$1')];
  const numeric = /^\d+$/.test(to);
  const [first = 0, last = 0] = [from, to].map((end) => (numeric ? Number(end) : end.charCodeAt(0)));
  const rest = hostNames(tail);
  const length = Math.floor((last - first) / Number(stride)) + 1;
  if (!(length > 0 && length * rest.length <= MAX_RANGE))
    throw new InputError(`the range in "${written}" must give 1 to ${MAX_RANGE} hosts.`);
  const spell = (code: number): string =>
    numeric ? String(code).padStart(from.length, '0') : String.fromCharCode(code);
  return Array.from({ length }, (_, index) =>
    rest.map((end) => head + spell(first + index * Number(stride)) + end),
  ).flat();
}

/** An INI value is a Python literal if it reads as one, and text otherwise. */
function literal(text: string): unknown {
  if (/^None\s*(#.*)?$/.test(text)) return null;
  if (!/^(True|False|-?(0|[1-9]\d*)(\.\d+)?|\[.*\]|\{(?![{%]).*\}|'[^']*'|"[^"]*")(\s+#.*)?$/.test(text)) return text;
  try {
    return parseData(text);
  } catch {
    return text;
  }
}

function pairOf(word: string): [string, unknown] {
  const [, key, value = ''] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
  if (key === undefined) throw new InputError('a variable must be written as key=value.');
  return [key.trim(), literal(value.trim())];
}

function readIni(inventory: Inventory, text: string, file: string, warn: (message: string) => void): void {
  let [group, kind] = ['ungrouped', 'hosts'];
  const readLine = (line: string): void => {
    const header = /^\[([^:\]\s]+)(?::(hosts|vars|children))?\]\s*(#.*)?$/.exec(line);
    if (header) [, group = '', kind = 'hosts'] = header;
    const { vars, children } = inventory.group(group);
    if (header || /^([#;]|$)/.test(line)) return;
    if (/^\[[^\]]*\]?$/.test(line))
      throw new InputError('a section must be [group], [group:vars] or [group:children].');
    if (kind === 'vars') {
      const [key, value] = pairOf(line);
      if (typeof value === 'string' && /\s[#;]/.test(value) && line.endsWith(value))
        warn(`${file}: what looks like a comment is part of the value of ${key}, as in Ansible. Quote the value.`);
      vars.push({ [key]: value });
    } else {
      const [name = '', ...pairs] = shellWords(line, true);
      if (kind === 'children') inventory.group(name);
      if (kind === 'children') children.add(name);
      else for (const host of hostNames(name)) inventory.addHost(host, group, Object.fromEntries(pairs.map(pairOf)));
    }
  };
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    try {
      readLine(line.trim());
    } catch (error) {
      throw new InputError(problemsIn(error, { file, line: index + 1 }));
    }
  }
}

/** As in Ansible, a key that does not belong in a group is handed to `skip`, and the rest is read. */
function readGroups(inventory: Inventory, groups: Fields, file: string, skip: (problem: Problem) => void): void {
  for (const [name, body] of Object.entries(groups)) {
    const { hosts, vars, children, ...rest } = isMap(body) ? body : { hosts: body && [], vars: null, children: null };
    const named = (members: unknown): Fields => {
      if (typeof members === 'string') return { [members]: null };
      if (isMap(members ?? {})) return (members ?? {}) as Fields;
      throw new InputError(
        `the group "${name}" must be a map of hosts, vars and children, each a map.`,
        locate(groups, name) ?? { file },
      );
    };
    for (const key of Object.keys(rest))
      skip({
        location: locate(body, key) ?? { file },
        message: `"${key}" is left out of the group "${name}", which can have only hosts, vars and children.`,
      });
    const group = inventory.group(name);
    group.vars.push(named(vars));
    for (const [pattern, values] of Object.entries(named(hosts)))
      for (const host of hostNames(pattern)) inventory.addHost(host, name, variableMaps(values)[0] ?? {});
    for (const child of Object.keys(named(children))) group.children.add(child);
    readGroups(inventory, named(children), file, skip);
  }
}

/** An inventory that Ansible could read, so that going on without it would do something else than Ansible does. */
class UnsupportedInventory extends InputError {}

function readFile(loader: Loader, inventory: Inventory, file: string): void {
  const text = readOpenedText(file, loader.options.vault);
  const isYaml = /\.(ya?ml|json)$/.test(file) || /^(---|[\w-]+:\s*$)/m.test(text);
  const groups = isYaml ? (loader.read(file) ?? {}) : undefined;
  if (text.startsWith('#!') || (isMap(groups) && typeof groups.plugin === 'string'))
    throw new UnsupportedInventory('inventory scripts and plugins are not supported. Give an INI or YAML inventory.', {
      file,
    });
  const skip = (problem: Problem): void => {
    loader.warn(formatProblem(problem));
    inventory.unparsed.push(file);
  };
  if (!isYaml) readIni(inventory, text, file, (message) => loader.warn(message));
  else if (isMap(groups)) readGroups(inventory, groups, file, skip);
  else throw new InputError('must be a map of groups.', { file });
}

function readSource(loader: Loader, inventory: Inventory, path: string): void {
  if (isFolder(path)) {
    for (const name of readdirSync(path).sort())
      if (!NOT_INVENTORY.test(name)) readSource(loader, inventory, join(path, name));
    return;
  }
  try {
    // A trial comes first, so that a file with a mistake in it adds nothing.
    readFile(loader, new Inventory(loader), path);
  } catch (error) {
    if (!(error instanceof InputError) || error instanceof UnsupportedInventory) throw error;
    loader.warn(`An inventory cannot be parsed, and is left out: ${error.message}`);
    inventory.unparsed.push(path);
    return;
  }
  readFile(loader, inventory, path);
}

/** The inventory that `-i` names, or else ansible.cfg. */
export function readInventory(loader: Loader): Inventory {
  const { inventory: given, runner } = loader.options;
  const inventory = new Inventory(loader);
  const configured = loader.config.inventory.filter((path) => isFile(path) || isFolder(path));
  for (const source of given?.length ? given : configured) {
    const path = resolve(runner.options.cwd, source);
    if (source.includes(',') && !isFile(path)) {
      for (const name of source.match(/[^\s,]+/g) ?? []) inventory.addHost(hostNames(name)[0] ?? name, 'ungrouped', {});
      continue;
    }
    inventory.origins.push({ source: path, folder: isFolder(path) ? path : dirname(path) });
    readSource(loader, inventory, path);
  }
  return inventory;
}
