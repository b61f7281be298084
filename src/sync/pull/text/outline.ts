// Where each value of a YAML text begins and ends. js-yaml does not tell, so this one job goes to the `yaml` package.
import { Composer, CST, Lexer, Parser } from 'yaml';
import { InputError } from '../../../base/errors.ts';
import { parseData } from '../../../base/yaml.ts';

/** A value. `start` lies after its tag and anchor, and `end` before any comment or line break that follows it. */
export interface Node {
  type: CST.Token['type'] | 'empty';
  start: number;
  end: number;
  /** Undefined for a scalar or an alias. */
  members?: Member[];
  isMap?: boolean;
  tag?: CST.SourceToken | undefined;
  anchor?: CST.SourceToken | undefined;
}

/** A key with its value, or a member of a list. */
export interface Member {
  key?: string | undefined;
  /** Where its key or dash begins. In brackets, a list's member begins with its value. */
  start: number;
  /** Where its colon or dash ends. */
  lead: number;
  node: Node;
}

/** A comment, an anchor or an alias. */
export interface Mark {
  offset: number;
  source: string;
}

export interface Outline {
  root: Node;
  marks: Mark[];
}

const endOf = ({ offset, source }: Mark): number => offset + source.length;
const isProperty = ({ type }: CST.SourceToken): boolean => type === 'tag' || type === 'anchor';

/** A key as js-yaml reads it, which makes `true` of `on` and `16` of `0x10`. */
function keyOf(token: CST.Token | null | undefined): string {
  const text = CST.resolveAsScalar(token, false, () => {})?.value ?? '';
  const mayBeNoText = token?.type === 'scalar' && /^([-+.\d][\w.:+-]*|yes|no|on|off|true|false|null|~)$/i.test(text);
  return mayBeNoText ? String(parseData(text)) : text;
}

function memberOf({ start, key, sep = [], value }: CST.CollectionItem, isMap: boolean): Member[] {
  const indicator = [...start, ...sep].find(({ type }) => type === 'map-value-ind' || type === 'seq-item-ind');
  // In brackets, the parser takes a list's member for a key until it meets the comma.
  const token = indicator || isMap ? value : (value ?? key ?? undefined);
  const first = start.find((one) => isProperty(one) || /^(seq-item|explicit-key)-ind$/.test(one.type)) ?? key ?? token;
  if (!first) return [];
  const keyEnd = isMap && CST.isScalar(key) ? endOf(key) : first.offset;
  const lead = indicator ? endOf(indicator) : keyEnd;
  const properties = [...start, ...sep].filter((one) => isProperty(one) && one.offset >= lead);
  return [{ key: isMap ? keyOf(key) : undefined, start: first.offset, lead, node: nodeOf(token, properties, lead) }];
}

function nodeOf(token: CST.Token | undefined, properties: CST.SourceToken[], lead: number): Node {
  const [tag, anchor] = ['tag', 'anchor'].map((type) => properties.find((one) => one.type === type));
  if (!token) {
    const at = Math.max(lead, ...properties.map(endOf));
    return { type: 'empty', start: at, end: at, tag, anchor };
  }
  const node = { type: token.type, start: token.offset, tag, anchor };
  if (token.type === 'block-scalar') {
    const header = token.props as CST.SourceToken[];
    // The empty lines after it are part of its value only if its header says so, with a plus.
    const text = token.source.replace(header[0]?.source.includes('+') ? /\r?\n$/ : /(^|\r?\n)\s*$/, '');
    return { ...node, end: text ? endOf(header.at(-1) as Mark) + text.length : endOf(header[0] as Mark) };
  }
  if (!CST.isCollection(token)) return { ...node, end: endOf(token as Mark) };
  const isFlow = token.type === 'flow-collection';
  const isMap = isFlow ? token.start.source === '{' : token.type === 'block-map';
  const members = token.items.flatMap((item) => memberOf(item, isMap));
  const [start, end] = isFlow
    ? [token.offset, endOf(token.end[0] as Mark)]
    : [members[0]?.start, members.at(-1)?.node.end];
  return { ...node, start: start ?? lead, end: end ?? lead, members, isMap };
}

export function marksIn(text: string): Mark[] {
  const marks: Mark[] = [];
  let [offset, inScalar] = [0, false];
  for (const source of new Lexer().lex(text)) {
    if (!inScalar && /^[#&*]/.test(source)) marks.push({ offset, source });
    // The lexer announces documents and scalars with control characters that are not in the text.
    if (inScalar || ![CST.DOCUMENT, CST.FLOW_END, CST.SCALAR].includes(source)) offset += source.length;
    inScalar = !inScalar && source === CST.SCALAR;
  }
  return marks;
}

/** Throws for text that Ansible reads although it is not quite YAML, since its ranges could be wrong. */
export function outlineOf(text: string): Outline {
  const tokens = [...new Parser().parse(text)];
  const documents = [...new Composer({ uniqueKeys: false, schema: 'failsafe' }).compose(tokens)];
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error) {
    const line = text.slice(0, error.pos[0]).split('\n').length;
    throw new InputError(`line ${line} is not strict YAML (${error.code.toLowerCase().replaceAll('_', ' ')})`);
  }
  const document = tokens.find((token) => token.type === 'document' && token.value) as CST.Document | undefined;
  return { root: nodeOf(document?.value, document?.start.filter(isProperty) ?? [], 0), marks: marksIn(text) };
}

/** Of a key that is given twice, the last counts. */
export function memberAt({ members, isMap }: Node, step: string | number): Member | undefined {
  return isMap ? members?.findLast(({ key }) => key === String(step)) : members?.[Number(step)];
}
