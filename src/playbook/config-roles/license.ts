import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { formatProblem, InputError, TaskError } from '../../base/errors.ts';
import { dig } from '../../base/paths.ts';
import { type Fields, filterValues, isEmpty, isMap } from '../../base/values.ts';
import type { Module } from '../../core/index.ts';
import { type Args, checkOptions, p, toText } from '../../params/index.ts';
import { LICENSE } from '../../sync/roles/index.ts';
import { type Action, type ActionContext, defineAction } from '../actions/action.ts';
import { uri } from '../actions/uri.ts';
import { FLAG, INTEGER, MAP, PLAIN, TEXT } from '../kinds.ts';
import { firstOf, placesOf, readOpened } from '../search.ts';
import { optional, runnerOf, type Through } from './settings.ts';

const KEYS = {
  manifest_file: p.string({ ...PLAIN, aliases: ['manifest'] }),
  manifest_content: TEXT,
  manifest_url: TEXT,
  manifest_username: TEXT,
  manifest_password: TEXT,
  pool_id: TEXT,
  subscription_id: TEXT,
  use_lookup: FLAG,
  filters: MAP,
  list_num: INTEGER,
  force: FLAG,
  eula_accepted: FLAG,
  state: p.choice(['present', 'absent'], PLAIN),
};
type Wanted = Args<typeof KEYS>;

/** What the role looks for among an account's subscriptions unless it is given `filters`. */
const USUAL_FILTERS = { product_name: 'Red Hat Ansible Automation Platform', support_level: 'Self-Support' };

async function wantedBy({ run, variables }: ActionContext): Promise<Wanted | undefined> {
  const given = await optional(LICENSE, variables, (value) => value);
  if (given === undefined) return undefined;
  if (!isMap(given))
    throw new InputError([{ path: [LICENSE], message: 'must be a map, such as {manifest_file: a.zip}.' }]);
  run.runner.secrets.add([given.manifest_password, given.manifest_content]);
  const filled = filterValues(given, (value) => !isEmpty(value));
  const { args, problems } = checkOptions(
    KEYS,
    run.options.offline ? filled : ((await run.runner.resolve(filled)) as Fields),
  );
  const placed = problems.map((problem) => ({ ...problem, path: [LICENSE, ...(problem.path ?? [])] }));
  const mistakes = placed.filter(({ message }) => !message.startsWith('unknown option.'));
  if (mistakes.length) throw new InputError(mistakes);
  for (const problem of placed) run.loader.warn(formatProblem(problem));
  return args as Wanted;
}

/** Puts the manifest into this file, and gives false if there is none. */
async function saveManifest(wanted: Wanted, file: string, context: ActionContext): Promise<boolean> {
  const { manifest_file: name, manifest_url: url, manifest_content: content } = wanted;
  const { run, step } = context;
  if (name)
    writeFileSync(file, readOpened(firstOf(placesOf(name, 'files', step.scope, run.env), name), run.options.vault));
  else if (url) {
    const login = { url_username: wanted.manifest_username, url_password: wanted.manifest_password };
    // A download changes nothing, so a check run makes it too.
    const { failed, msg } = await uri.run({ url, dest: file, ...login }, { ...context, check: false });
    if (failed) throw new TaskError(`${LICENSE}.manifest_url: ${msg}`);
  } else if (content) writeFileSync(file, Buffer.from(content, 'base64'));
  return Boolean(name || url || content);
}

type RunModule = (name: string, args: Fields) => Promise<Fields>;

/** The subscription to attach: the one that is named, or else the one that a lookup in the account finds. */
async function subscriptionOf(wanted: Wanted, run: RunModule, { variables }: ActionContext): Promise<Fields> {
  const { pool_id, subscription_id, use_lookup, filters = USUAL_FILTERS, list_num = 0 } = wanted;
  const named = filterValues({ pool_id, subscription_id }, Boolean);
  if (!use_lookup) return named;
  const [username, password] = await Promise.all(
    ['username', 'password'].map((key) => optional(`redhat_subscription_${key}`, variables, toText)),
  );
  if (!username || !password)
    throw new InputError(`${LICENSE}.use_lookup needs redhat_subscription_username and redhat_subscription_password.`);
  // The server keeps the login of a lookup, and needs it to attach even a subscription that is named.
  const found = dig(await run('subscriptions', { username, password, filters }), 'subscriptions', list_num);
  if (!isEmpty(named)) return named;
  const key = ['subscription_id', 'pool_id'].find((one) => dig(found, one));
  return key ? { [key]: dig(found, key) } : {};
}

async function install(context: ActionContext, through: Through): Promise<Fields> {
  const { run, check, env, observer, signal } = context;
  const wanted = await wantedBy(context);
  if (!wanted || run.options.offline) return { skipped: true };
  const runner = await runnerOf(context, through);
  const runModule: RunModule = (name, args) =>
    runner.run(run.options.modules[name] as Module, args, { check, env, observer, signal });
  const { force, state } = wanted;
  if (state === 'absent') return runModule('license', { state });
  const folder = mkdtempSync(join(tmpdir(), 'towerkit-license-'));
  try {
    const manifest = join(folder, 'manifest.zip');
    const source = (await saveManifest(wanted, manifest, context))
      ? { manifest }
      : await subscriptionOf(wanted, runModule, context);
    if (!isEmpty(source)) return await runModule('license', { ...source, force });
    if (!wanted.use_lookup)
      throw new InputError(
        `${LICENSE} needs manifest_file, manifest_url, manifest_content, a subscription or use_lookup.`,
      );
    if (check) return { skipped: true, msg: 'A check run does not look subscriptions up.' };
    throw new TaskError(`The account has no subscription that fits the filters and list_num of ${LICENSE}.`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Installs or removes the subscription that `controller_license` describes. */
export function license(through: Through): Action {
  return defineAction({ params: {}, configures: true, run: (_, context) => install(context, through) });
}
