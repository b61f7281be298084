import type { Action } from './action.ts';
import { command, shell } from './command.ts';
import { async_status, meta, pause } from './control.ts';
import { copy, template } from './copy.ts';
import { set_fact, set_stats, setup } from './facts.ts';
import { file, tempfile } from './file.ts';
import { find } from './find.ts';
import { include_vars } from './include-vars.ts';
import { import_role, import_tasks, include_role, include_tasks } from './includes.ts';
import { lineinfile } from './lineinfile.ts';
import { assert, debug, fail } from './messages.ts';
import { stat } from './stat.ts';
import { uri } from './uri.ts';
import { wait_for } from './wait-for.ts';

/** The modules of ansible-core that a playbook may use. */
export const ACTIONS: Readonly<Record<string, Action>> = {
  assert,
  async_status,
  command,
  copy,
  debug,
  fail,
  file,
  find,
  gather_facts: setup,
  import_role,
  import_tasks,
  include_role,
  include_tasks,
  include_vars,
  lineinfile,
  meta,
  pause,
  set_fact,
  set_stats,
  setup,
  shell,
  stat,
  tempfile,
  template,
  uri,
  wait_for,
};
