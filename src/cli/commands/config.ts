import { HIDDEN } from '../../base/secrets.ts';
import { connectionParams, loadSettings } from '../../config/index.ts';
import { KEYS, NAMES } from '../../config/settings.ts';
import { defineCommand } from '../command.ts';
import { EXIT } from '../exit.ts';
import { serverFlags, settingFlags } from '../flags.ts';

export const command = defineCommand({
  flags: { json: serverFlags.json, ...settingFlags },
  examples: [['--config-file staging.cfg', 'Show the settings that apply with this config file']],
  async run({ io: { env, cwd, home }, connection, output }, { flags }): Promise<number> {
    const { settings, sources } = loadSettings({ args: connection, env, cwd, home, warn: output.warn });
    const rows = KEYS.filter((key) => settings[key] !== undefined).map((key) => {
      const value = connectionParams[NAMES[key].option].secret ? HIDDEN : settings[key];
      return [key, { value, source: sources[key] ?? '' }] as const;
    });
    if (flags.json) output.json(Object.fromEntries(rows));
    else output.table([['SETTING', 'VALUE', 'SOURCE'], ...rows.map(([key, row]) => [key, `${row.value}`, row.source])]);
    return EXIT.ok;
  },
});
