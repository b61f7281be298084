import { usePlaybooks } from './harness.ts';

const { write, run, pass } = usePlaybooks();
const INI = `
  lone
  [web]
  web[01:03] size=1 motto="a b" # three
  [live:children]
  web
  [live:vars]
  size=9
  secure = False # for now
`;
const YAML = `
  all:
    hosts: {lone: }
    children:
      live:
        vars: {size: 9, secure: false}
        children:
          web: {hosts: {"web[01:03]": {size: 1, motto: a b}}}
`;
const play = (hosts: string, message = '{{ inventory_hostname }}') =>
  `- {hosts: "${hosts}", tasks: [{debug: {msg: "${message}"}}]}`;

test.each([
  ['hosts', INI],
  ['hosts', INI.replaceAll('\n', '\r\n')],
  ['hosts.yml', YAML],
])('%s gives groups and variables', async (name, text) => {
  write({ [name]: text });
  const { said } = await pass(
    play('web02', '{{ [size, motto, secure, group_names, groups.ungrouped, hostvars.web01.size] }}'),
    `-i ${name}`,
  );
  expect(said).toEqual([[1, 'a b', false, ['live', 'web'], ['lone'], 1]]);
});

test.each([
  ['all:!web', ['lone']],
  ['live:&*2', ['web02']],
  ['web[0],localhost', ['web01', 'localhost']],
  ['~web0[13]', ['web01', 'web03']],
  ['nobody', []],
])('the pattern %s gives %j', async (pattern, hosts) => {
  write({ hosts: INI });
  expect((await pass(play(pattern), '-i hosts')).said).toEqual(hosts);
});

test('hosts go through each task together, and one that fails drops out', async () => {
  const { code, said } = await run(
    `
    - hosts: all
      tasks:
        - {debug: {msg: "once {{ inventory_hostname }}"}, run_once: true, register: once}
        - {fail: {}, when: inventory_hostname == 'a'}
        - debug: {msg: "{{ inventory_hostname }} {{ once.msg }}"}
  `,
    '-i a,b,c --limit !c',
  );
  expect([code, said]).toEqual([2, ['once a', 'b once a']]);
});

test('a command for another host is refused unless it is marked as local', async () => {
  const text = '- {hosts: all, tasks: [{organization: {name: A}}, {command: id}]}';
  const { code, stderr } = await run(text, '-i web,');
  expect([code, stderr]).toEqual([1, expect.stringContaining('command is aimed at web')]);
  await pass(text, '-i web, -c local');
  await pass(text.replace('id}', 'id, delegate_to: localhost}'), '-i web,');
});

test.each([
  ['#!/bin/sh', /scripts and plugins/],
  ['[a]\nb c', /hosts:2: .*key=value/],
  ['[a:var]', /hosts:1: a section/],
])('%j is refused', async (text, message) => {
  write({ hosts: text });
  expect((await run(play('all'), '-i hosts')).stderr).toMatch(message);
});

test.each([
  ['hosts', 'localhost size=2\n[a]\nb c'],
  ['hosts.yml', 'all: [localhost'],
  ['elsewhere', ''],
])('an inventory that cannot be parsed is a warning, and its group_vars still count (%s)', async (name, text) => {
  write({ [`inventory/${name}`]: text, 'inventory/group_vars/all.yml': 'size: 1' });
  const flags = `-i inventory/${name.replace('elsewhere', 'missing')}`;
  const { said, stderr } = await pass(play('localhost', '{{ size }}'), flags);
  expect([said, stderr]).toEqual([[1], expect.stringContaining('An inventory cannot be parsed')]);
  expect(await run(play('all'), flags)).toMatchObject({ code: 1, stderr: expect.stringContaining('no host matches') });
});

test('a stray key in a group is left out, and the rest of the inventory counts', async () => {
  write({ 'hosts.yml': 'all:\n  connection: local\n  hosts: {one: }\n  children:\n    web: {host: {two: }}' });
  const { said, stderr } = await pass(play('all', '{{ inventory_hostname }}'), '-i hosts.yml');
  expect([said, stderr]).toEqual([['one'], expect.stringContaining('hosts.yml:2: "connection" is left out')]);
  const empty = await run(play('web'), '-i hosts.yml');
  expect(empty).toMatchObject({ code: 1, stderr: expect.stringContaining('no host matches') });
});

test("ansible_host is the host's name unless it is given, but not in hostvars", async () => {
  write({ hosts: 'one\ntwo ansible_host=192.0.2.2' });
  const message = '{{ [ansible_host, hostvars[inventory_hostname].ansible_host is defined] }}';
  expect((await pass(play('all', message), '-i hosts')).said).toEqual([
    ['one', false],
    ['192.0.2.2', true],
  ]);
});
