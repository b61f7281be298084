export interface Arguments {
  positional: Expression[];
  named: [string, Expression][];
  /** `*list` and `**map` */
  spread?: Expression;
  spreadNamed?: Expression;
}

/** A filter or test with its arguments. */
export interface Application {
  name: string;
  args: Arguments;
}

export type Expression =
  | { kind: 'literal'; value: unknown }
  /** A string with braces, written inside a lookup's argument. */
  | { kind: 'embedded'; text: string }
  | { kind: 'name'; name: string }
  | { kind: 'list' | 'tuple'; items: Expression[] }
  | { kind: 'dict'; pairs: [Expression, Expression][] }
  | { kind: 'member'; subject: Expression; key: Expression }
  | { kind: 'slice'; subject: Expression; bounds: Expression[] }
  | { kind: 'call'; callee: Expression; args: Arguments }
  | ({ kind: 'method'; subject: Expression } & Application)
  | ({ kind: 'filter' | 'test'; subject: Expression } & Application)
  | { kind: 'unary'; operator: string; operand: Expression }
  | { kind: 'binary'; operator: string; left: Expression; right: Expression }
  | { kind: 'compare'; first: Expression; rest: [string, Expression][] }
  | { kind: 'choice'; test: Expression; yes: Expression; no: Expression | undefined };

/** What `set`, `for` and `with` assign to: a name, an attribute of a namespace, or several to unpack into. */
export type Target = { name: string; attribute?: string } | Target[];

export interface Macro {
  parameters: [string, Expression | undefined][];
  body: Statement[];
}

export interface Loop {
  target: Target;
  items: Expression;
  filter: Expression | undefined;
  recursive: boolean;
  body: Statement[];
  otherwise: Statement[];
}

export type StatementBody =
  | { kind: 'text'; text: string }
  | { kind: 'output'; value: Expression }
  | { kind: 'if'; branches: [Expression, Statement[]][] }
  | ({ kind: 'for' } & Loop)
  | { kind: 'set'; target: Target; value: Expression }
  /** `filter`, which prints its filtered body, and the block form of `set`, which stores it. */
  | { kind: 'capture'; target: Target | undefined; filters: Application[]; body: Statement[] }
  | { kind: 'with'; assignments: [Target, Expression][]; body: Statement[] }
  | ({ kind: 'macro'; name: string } & Macro)
  | ({ kind: 'call'; callee: Expression; args: Arguments } & Macro);

export type Statement = StatementBody & { line: number };

/** A name that can be checked without running anything. */
export interface Use {
  kind: 'filter' | 'test' | 'lookup';
  name: string;
  line: number;
}

export interface Program {
  body: Statement[];
  uses: Use[];
  /** The templates that are written inside the arguments of its lookups. */
  embedded: string[];
  /** The methods that it calls. */
  methods: Set<string>;
  /** Jinja drops a final line break and Ansible puts it back, if the result is text. */
  finalBreaks: number;
  newline: string;
}
