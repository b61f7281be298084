import { renderValue } from '../../src/estate/dump/write.ts';
import { EditableText } from '../../src/sync/pull/text/index.ts';

const set = (path, value) => ({ action: 'set', path, value });
const remove = (...path) => ({ action: 'remove', path });
const insert = (path, value) => ({ action: 'insert', path, value });
const edit = (text: string, ...edits) => new EditableText(text, renderValue).with(edits);

test.each([
  ['a plain text that needs quotes', 'a: x # c\n', set(['a'], 'yes'), "a: 'yes' # c\n"],
  ['an empty value', 'a: # c\nb: 1\n', set(['a'], 'x'), 'a: x # c\nb: 1\n'],
  ['a folded text', 'a: >-\n  one\n  two\nb: 1\n', set(['a'], 'three'), 'a: >-\n  three\nb: 1\n'],
  ['a text that gets lines', 'a: x  # c\n', set(['a'], 'one\ntwo'), 'a: |-  # c\n  one\n  two\n'],
  ['a key that is given twice', 'a: 1\nb: 2\na: 3\n', set(['a'], 4), 'a: 1\nb: 2\na: 4\n'],
  ['a key that YAML 1.1 reads as a switch', 'on: 1\n', set(['true'], 2), 'on: 2\n'],
  ['the first key of an item', 'l:\n- a: 1\n  b: 2\n', remove('l', 0, 'a'), 'l:\n- b: 2\n'],
  ['the last member of a list', 'l:\n  - a # c\nb: 1\n', remove('l', 0), 'l: []\n# c\nb: 1\n'],
  [
    'a list over several lines',
    'l: [\n  a, # c\n  b # d\n]\n',
    insert(['l', 2], 'e'),
    'l: [\n  a, # c\n  b, # d\n  e\n]\n',
  ],
  [
    'a file of four spaces',
    'a:\n    b: 1\n',
    set(['c'], { d: [{ e: 1, f: 2 }] }),
    'a:\n    b: 1\nc:\n    d:\n        - e: 1\n          f: 2\n',
  ],
  ['a text after other scripts', 'a: "😀ü" # ß\nb: 1\n', set(['b'], 2), 'a: "😀ü" # ß\nb: 2\n'],
])('editing %s', (_, text, change, expected) => expect(edit(text, change)).toBe(expected));

test('an edit that would change another value is refused', () => {
  const move = { action: 'move', path: ['l', 0], from: 0 };
  expect(() => edit('l:\n- |+\n  kept\n\n- b\n', move)).toThrow('an edit would change more than its own value');
});
