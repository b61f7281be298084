import fc from 'fast-check';
import { parseData } from '../../src/base/yaml.ts';
import { renderValue } from '../../src/estate/dump/write.ts';
import { EditableText, edited } from '../../src/sync/pull/text/index.ts';
import { commentsIn, restyled, STYLES } from './styles.ts';

const SCALARS = [
  ...['web', 'two words', 'a: b', 'a #b', "it's", 'say "hi"', '', ' padded ', 'yes', '012', 'a, b', '[x]', 'Größe'],
  ...['two\nlines', 'ends\n', 'ends twice\n\n', '  indented\nfirst', '# no comment\nx', 'tab\tbed', 'x '.repeat(60)],
  ...[0, 17, -1.5, true, false, null],
];
const key = fc.constantFrom('a', 'b', 'c', 'name', 'two words', 'on', '8');
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(...SCALARS),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.dictionary(key, tie('value'), { maxKeys: 4, noNullPrototype: true }),
  ),
}));
const wish = fc.record({ die: fc.nat(99), value, key });

/** Edits at random places of a value, none of them inside another. */
function editsOf(given, wishes, path = []) {
  const isList = Array.isArray(given);
  const edits = [];
  const steps = isList ? [...given.keys()] : Object.keys(given);
  for (const step of [...steps, isList ? given.length : undefined]) {
    const { die, value, key } = wishes.shift() ?? { die: 0 };
    const [member, at] = [given[step], [...path, step]];
    if (isList && die % 10 === 9) edits.push({ action: 'insert', path: at, value });
    if (member === undefined) {
      if (!isList && die % 3 === 1 && !(key in given)) edits.push({ action: 'set', path: [...path, key], value });
    } else if (die % 10 === 1) edits.push({ action: 'set', path: at, value });
    else if (die % 10 === 2 && path.length) edits.push({ action: 'remove', path: at });
    else if (die % 10 === 3 && isList)
      edits.push({ action: 'move', path: [...path, die % (given.length + 1)], from: step });
    else if (typeof member === 'object' && member) edits.push(...editsOf(member, wishes, at));
  }
  return edits;
}

test.each([...Object.keys(STYLES), 'JSON', 'JSON on one line'])('any edits can be made in a text %s', (name) => {
  const documents = fc.record(
    { first: fc.array(value, { minLength: 1, maxLength: 4 }), last: value },
    { noNullPrototype: true },
  );
  const property = fc.property(
    documents,
    fc.array(wish, { maxLength: 40, size: 'max' }),
    fc.nat(),
    (given, wishes, seed) => {
      const text = STYLES[name]
        ? restyled(renderValue(given), STYLES[name], seed).replace('\ufeff', '')
        : JSON.stringify(given, null, name === 'JSON' ? 4 : 0);
      const [before, edits] = [parseData(text), editsOf(parseData(text), [...wishes])];
      // Moving a text that owns the empty lines below it is refused, as a test in text.test.ts shows.
      fc.pre(!text.includes('|+') || edits.every(({ action }) => action !== 'move'));
      try {
        const after = new EditableText(text, renderValue).with(edits);
        expect([parseData(after), commentsIn(after)]).toEqual([edited(before, edits), commentsIn(text)]);
      } catch (error) {
        throw new Error(`${text}\n${JSON.stringify(edits)}\n${error}`);
      }
    },
  );
  fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 300) });
});
