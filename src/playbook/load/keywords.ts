import { type Params, p } from '../../params/index.ts';
import { ANY, FLAG, INTEGER, NUMBER, PLAIN, TEXT, TEXTS } from '../kinds.ts';

/** Passed down to tasks, where the innermost counts. */
export const SETTINGS = {
  any_errors_fatal: FLAG,
  become: FLAG,
  become_user: TEXT,
  check_mode: FLAG,
  connection: TEXT,
  delegate_facts: FLAG,
  delegate_to: TEXT,
  diff: FLAG,
  ignore_errors: FLAG,
  no_log: FLAG,
  notify: ANY,
  run_once: FLAG,
  timeout: INTEGER,
};

/** These say how to reach a remote host, or how many at once. Tasks run here, one at a time. */
const WITHOUT_EFFECT = {
  become_exe: ANY,
  become_flags: ANY,
  become_method: ANY,
  ignore_unreachable: ANY,
  port: ANY,
  remote_user: ANY,
  throttle: ANY,
};

const COMMON = {
  ...SETTINGS,
  ...WITHOUT_EFFECT,
  collections: TEXTS,
  debugger: p.choice(['never'], PLAIN),
  environment: ANY,
  module_defaults: ANY,
  name: ANY,
  tags: ANY,
  vars: ANY,
};

export const LOOP_CONTROL = {
  break_when: ANY,
  extended: FLAG,
  extended_allitems: FLAG,
  index_var: TEXT,
  label: ANY,
  loop_var: TEXT,
  pause: NUMBER,
};

/** A task's own. */
export const ATTEMPTS = { async: INTEGER, delay: NUMBER, poll: INTEGER, retries: INTEGER };

export const ROLE: Params = { ...COMMON, role: TEXT, when: ANY };
export const APPLY: Params = { ...COMMON, when: ANY };
export const BLOCK: Params = { ...APPLY, block: ANY, rescue: ANY, always: ANY };

export const TASK: Params = {
  ...APPLY,
  ...ATTEMPTS,
  action: ANY,
  args: ANY,
  changed_when: ANY,
  failed_when: ANY,
  local_action: ANY,
  loop: ANY,
  loop_control: p.object(LOOP_CONTROL, PLAIN),
  outputs: ANY,
  register: TEXT,
  until: ANY,
};

export const HANDLER: Params = { ...TASK, listen: ANY };

/** All that an `include_*` task may have. */
export const OF_INCLUDES = new Set(
  'action args collections debugger ignore_errors listen loop loop_control name no_log register run_once tags timeout vars when'.split(
    ' ',
  ),
);

export const PLAY_SETTINGS = { force_handlers: FLAG, gather_facts: FLAG, max_fail_percentage: NUMBER, serial: TEXTS };

const { delegate_facts, delegate_to, notify, ...OF_PLAYS } = COMMON;

export const PLAY: Params = {
  ...OF_PLAYS,
  ...PLAY_SETTINGS,
  gather_subset: ANY,
  gather_timeout: ANY,
  handlers: ANY,
  hosts: ANY,
  order: p.choice(['inventory'], PLAIN),
  post_tasks: ANY,
  pre_tasks: ANY,
  roles: ANY,
  strategy: p.choice(['linear', 'free', 'host_pinned', 'ansible.builtin.linear', 'ansible.builtin.free'], PLAIN),
  tasks: ANY,
  user: ANY,
  vars_files: ANY,
  vars_prompt: ANY,
};

export const PROMPT = {
  name: p.string({ ...PLAIN, required: true }),
  prompt: TEXT,
  default: ANY,
  private: FLAG,
  confirm: FLAG,
  unsafe: FLAG,
};

/** These hold expressions without braces. */
export const CONDITIONS = ['when', 'changed_when', 'failed_when', 'until'];
