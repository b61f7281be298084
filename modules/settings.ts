import { defineModule, type Fields, filterValues, InputError, mapValues, p, taskOf } from '../src/kit.ts';
import { update_secrets } from './shared/options.ts';
import { decodeSettings, isSecretSetting } from './shared/setting-types.ts';

export const settings = defineModule({
  summary: "Change the server's settings. Those that are not named stay as they are.",
  rules: { exclusive: [['name', 'settings']], needs: [{ oneOf: ['name', 'settings'] }] },
  returns: {
    old_values: 'The settings that changed, as they were.',
    new_values: 'The settings that changed, as they are now.',
    value: 'With name: its value.',
    values: 'With settings: their values.',
  },
  params: {
    name: p.string({ help: 'One setting, such as MAX_FORKS.' }),
    value: p.raw({ help: "Its value. Text is read as the setting's own type." }),
    settings: p.map({ secret: true, help: 'Several settings, with their values.' }),
    update_secrets,
  },
  async run(module, { name, value, settings = {} }) {
    if (name && value === undefined) throw new InputError([{ path: ['value'], message: `is needed to set ${name}.` }]);
    const given = name ? { [name]: value } : settings;
    module.conceal(filterValues(given, (_, key) => isSecretSetting(key)));
    const stored = (await module.get_endpoint<Fields>('settings/all')).body;
    const wanted = await decodeSettings(module, stored, given, (key) => (name ? ['name'] : ['settings', key]));
    const { body, fields } = taskOf(module).compare('settings', stored, wanted);
    const change = { action: 'update', type: 'settings', name: name || 'all', fields } as const;
    const saved = fields.length ? (await module.patch_endpoint<Fields>('settings/all', body, { change })).body : {};
    const now = (_: unknown, key: string): unknown => {
      const current = Object.hasOwn(body, key) ? saved[key] : stored[key];
      return current && isSecretSetting(key) ? '$encrypted$' : current;
    };
    return module.finish({
      old_values: mapValues(body, (_, key) => stored[key]),
      new_values: mapValues(body, now),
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
