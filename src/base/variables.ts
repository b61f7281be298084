import { readJson } from './json.ts';
import { leavesOf, mapLeaves } from './values.ts';
import { parseData } from './yaml.ts';

const BLOCK_SCALAR = /[|>][-+\d]*[ \t]*(#.*)?\r?\n/;
const END = '\uF8FFend of text';

/**
 * When a text ends inside a block scalar, js-yaml gives that value a last newline, and the server's library does not.
 * A mark at the end of the text shows which value that is.
 */
function parseYamlText(text: string): unknown {
  const value = parseData(text);
  const endsInNewline = (leaf: unknown): leaf is string => typeof leaf === 'string' && leaf.endsWith('\n');
  if (text.endsWith('\n') || !BLOCK_SCALAR.test(text) || !leavesOf(value).some(endsInNewline)) return value;
  // Outside a block scalar the mark is a comment.
  const mark = ` #${END}`;
  return mapLeaves(parseData(text + mark), (leaf) =>
    typeof leaf === 'string' ? leaf.replace(`${mark}\n`, '').replace(mark, '') : leaf,
  );
}

/** Variables as the server reads them: as JSON if the text is that, and otherwise as YAML, in which `5e-05` is text. */
export function readVariables(text: string): unknown {
  return readJson(text) ?? parseYamlText(text) ?? {};
}
