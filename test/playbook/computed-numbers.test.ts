import { usePlaybooks } from './harness.ts';

const { pass } = usePlaybooks();

test('a number that a template computed equals its text too, as it did before ansible-core 2.19', async () => {
  const { said } = await pass(`
    - hosts: localhost
      vars: {letters: [a, b, c], lazy: "{{ letters | length }}", plain: 3, named: "{{ plain }}"}
      tasks:
        - set_fact: {fact: "{{ letters | length }}", written: 3, replaced: "{{ 1 + 2 }}"}
        - set_fact: {replaced: 3}
        - debug: {msg: "{{ [fact == '3', '3' == fact, fact == 3, fact in ['2', '3'], fact in [3], fact != '4'] }}"}
        - debug: {msg: "{{ [lazy == '3', lazy == 3, lazy not in ['4'], lazy > 2, lazy + 1 == 4] }}"}
        - debug: {msg: "{{ [fact != '3', fact == '03', plain == '3', named == '3', written == '3', replaced == '3'] }}"}
        - debug: {msg: "{% set fact = 3 %}{{ [fact == '3', letters | length == '3'] }}"}
  `);
  expect(said).toEqual([Array(6).fill(true), Array(5).fill(true), Array(6).fill(false), [false, false]]);
});
