import { clipped, fenced, oneLine } from './blocks.ts';

export type Mark = 'added' | 'removed' | 'changed';

/** A workflow after a plan, together with the nodes and edges that the plan removes. */
export interface WorkflowGraph {
  title: string;
  nodes: { identifier: string; runs: string | undefined; approval: boolean; mark: Mark | undefined }[];
  /** The ends are positions in `nodes`. `kind` is `success`, `failure` or `always`, and `was` is what it changes from. */
  edges: { from: number; to: number; kind: string; was?: string | undefined; mark: Mark | undefined }[];
}

/** Mermaid draws no graph that has more edges, or more characters, than these. */
const [MAX_EDGES, MAX_TEXT] = [500, 50_000];

const STYLES: Record<Mark, string> = {
  added: 'stroke:#2da44e,stroke-width:3px',
  removed: 'stroke:#cf222e,stroke-width:3px,stroke-dasharray:5 5',
  changed: 'stroke:#bf8700,stroke-width:3px',
};

/** Every sign is written as its number. So is the space in `direction LR`, which Mermaid obeys even inside quotes. */
function label(text: string): string {
  const signs = /(?<=direction) |^ |(?!(?<=[\p{L}\p{N}])[-_][\p{L}\p{N}])[^\p{L}\p{N} ]/giu;
  return clipped(oneLine(text), 100).replace(signs, (sign) => `#${sign.codePointAt(0)};`);
}

/** The graph as Mermaid. A mark is a word as well as a colour, so that it shows in an email too. */
export function mermaidOf({ nodes, edges }: WorkflowGraph): string {
  const marked = (mark: Mark | undefined): string[] => (mark ? [`(${mark})`] : []);
  const lines = [
    'flowchart LR',
    ...nodes.map(({ identifier, runs, approval, mark }, index) => {
      const text = [label(identifier), ...(runs === undefined ? [] : [label(runs)]), ...marked(mark)].join('<br>');
      return `  n${index}${approval ? `{{"${text}"}}` : `["${text}"]`}${mark ? `:::${mark}` : ''}`;
    }),
    ...edges.map(({ from, to, kind, was, mark }) => {
      const arrow = mark === 'removed' ? '-.->' : mark ? '==>' : '-->';
      return `  n${from} ${arrow}|"${[kind, ...(was ? [`(changed from ${was})`] : marked(mark))].join(' ')}"| n${to}`;
    }),
    ...Object.entries(STYLES).flatMap(([mark, style]) => {
      const links = edges.flatMap((edge, index) => (edge.mark === mark ? [index] : []));
      return [
        ...(nodes.some((node) => node.mark === mark) ? [`  classDef ${mark} ${style}`] : []),
        ...(links.length ? [`  linkStyle ${links.join(',')} ${style}`] : []),
      ];
    }),
  ];
  const drawable = edges.length <= MAX_EDGES && lines.join('\n').length <= MAX_TEXT;
  return drawable
    ? fenced('mermaid', lines)
    : `With ${nodes.length} nodes and ${edges.length} edges, it is too large to draw.`;
}
