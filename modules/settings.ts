import {
  append,
  defineModule,
  type Fields,
  filterValues,
  InputError,
  type Item,
  mapValues,
  type Problem,
  p,
} from '../src/kit.ts';
import { update_secrets } from './shared/options.ts';
import { fault } from './shared/refusals.ts';
import { settingForm } from './shared/setting-forms.ts';
import { decodeSettings, isSecretSetting } from './shared/setting-types.ts';

/** Settings in which the server keeps its own records. */
const SERVER_MADE = /^(INSTALL_UUID|LICENSE)$|_LAST_(GATHER|ENTRIES|TS)$/;

const missingValue = ({ name, value }: Fields): Problem[] =>
  fault(typeof name === 'string' && name && value === undefined, 'value', `is needed to set ${String(name)}.`);

export const settings = defineModule({
  summary: "Change the server's settings. Those that are not named stay as they are.",
  rules: {
    verify: (args, { problems }) => append(problems, missingValue(args)),
    exclusive: [['name', 'settings']],
    needs: [{ oneOf: ['name', 'settings'] }],
  },
  returns: {
    old_values: 'The settings that changed, as they were.',
    new_values: 'The settings that changed, as they are now.',
    value: 'With name: its value.',
    values: 'With settings: their values.',
  },
  list: { name: 'settings', rank: 10, stage: 'first', perEnvironment: true, clears: ['value'] },
  kinds: [
    {
      endpoint: 'settings',
      type: 'settings',
      singleton: 'settings/all',
      changedAt: 'settings/changed',
      forms: settingForm,
      serverFields: (stored) => Object.keys(stored).filter((name) => SERVER_MADE.test(name)),
    },
  ],
  params: {
    name: p.string({ help: 'One setting, such as MAX_FORKS.' }),
    value: p.raw({ help: "Value of that setting. Text is converted to the setting's type, such as a number." }),
    settings: p.map({ secret: true, help: 'Several settings, with their values.' }),
    update_secrets,
  },
  async run(module, { name, value, settings = {} }) {
    const missing = missingValue({ name, value });
    if (missing.length) throw new InputError(missing);
    const given = name ? { [name]: value } : settings;
    module.conceal(filterValues(given, (_, key) => isSecretSetting(key)));
    const stored = (await module.get_endpoint<Fields>('settings/all')).body;
    const wanted = await decodeSettings(module, 'settings', stored, given, (key) =>
      name ? ['name'] : ['settings', key],
    );
    // The settings have no name of their own, so this one is only for the diff.
    const existing = { ...stored, name: name || 'all' } as Fields as Item;
    const { item: saved } = await module.update_if_needed('settings', existing, wanted, { handle_response: false });
    const now = (_: unknown, key: string): unknown => {
      const current = Object.hasOwn(wanted, key) ? saved[key] : stored[key];
      return current && isSecretSetting(key) ? '$encrypted$' : current;
    };
    return module.finish({
      old_values: mapValues(wanted, (_, key) => stored[key]),
      new_values: mapValues(wanted, now),
      ...(name ? { value: now(value, name) } : { values: mapValues(given, now) }),
    });
  },
  examples: [
    { title: 'Change one setting', args: { name: 'SCHEDULE_MAX_JOBS', value: 12 } },
    {
      title: 'Change several',
      args: { settings: { MAX_FORKS: 250, CUSTOM_LOGIN_INFO: 'Changes here are made from git.' } },
    },
  ],
});
