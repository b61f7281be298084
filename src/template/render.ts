import type { Fields } from '../base/values.ts';
import { fail, TemplateError } from './errors.ts';
import { apply, callFunction, evaluate, evaluateArguments, holds } from './evaluate.ts';
import { join, type Meter } from './limits.ts';
import { loopHelper } from './loop.ts';
import { define } from './python/signature.ts';
import { pythonText } from './python/text.ts';
import { Helper, iterate, put, Undefined } from './python/values.ts';
import type { Scope } from './scope.ts';
import type { Loop, Macro, Statement, Target } from './syntax/nodes.ts';

/** What a template printed. None prints nothing, so that `{{ list.append(x) }}` leaves no trace. */
export class Output {
  readonly #texts: string[] = [];
  /** The first thing printed, kept native until something follows it. */
  #only: unknown = null;

  constructor(private readonly meter: Meter) {}

  write(value: unknown): void {
    if (value === null) return;
    if (value instanceof Undefined) pythonText(value);
    if (this.#only === null && !this.#texts.length) this.#only = value;
    else this.meter.run(() => this.#settle().push(pythonText(value)));
  }

  #settle(): string[] {
    if (this.#only !== null) this.#texts.push(pythonText(this.#only));
    this.#only = null;
    return this.#texts;
  }

  text(): string {
    return this.meter.run(() => join(this.#settle()));
  }

  value(): unknown {
    return this.#texts.length ? this.text() : this.#only;
  }
}

function assign(target: Target, value: unknown, scope: Scope): void {
  if (Array.isArray(target)) {
    const items = scope.meter.run(() => iterate(value));
    if (items.length !== target.length) fail(`${items.length} values cannot be unpacked into ${target.length} names.`);
    for (const [index, part] of target.entries()) assign(part, items[index], scope);
  } else if (target.attribute === undefined) scope.locals.set(target.name, value);
  else {
    const holder = scope.local(target.name);
    if (!(holder instanceof Helper && holder.type === 'Namespace')) fail(`"${target.name}" is not a namespace().`);
    put(holder.attributes, target.attribute, value);
  }
}

/** What a block prints, as a value: native if it is one thing, like that of a whole template. */
async function capture(scope: Scope, print: (output: Output) => Promise<void>): Promise<unknown> {
  const output = new Output(scope.meter);
  await scope.call(() => print(output));
  return output.value() ?? '';
}

async function renderLoop(loop: Loop, source: unknown, scope: Scope, output: Output, depth: number): Promise<void> {
  const enter = (item: unknown): Scope => {
    const inner = scope.inner();
    scope.meter.spend(2);
    assign(loop.target, item, inner);
    return inner;
  };
  const items: unknown[] = [];
  for (const item of scope.meter.run(() => iterate(source))) {
    if (!loop.filter || (await holds(loop.filter, enter(item)))) items.push(item);
  }
  const again = define('items', (inner) =>
    capture(scope, (nested) => renderLoop(loop, inner, scope, nested, depth + 1)),
  );
  const helperAt = loopHelper(items, depth, loop.recursive ? again : undefined);
  for (const [index, item] of items.entries()) {
    const inner = enter(item);
    scope.meter.spend(4);
    inner.locals.set('loop', helperAt(index));
    await render(loop.body, inner, output);
  }
  if (!items.length) await render(loop.otherwise, scope.inner(), output);
}

function macroOf({ parameters, body }: Macro, name: string, scope: Scope): Helper {
  const signature = [...parameters.map(([parameter]) => `${parameter}?`), '*', '**'].join(' ');
  const call = define(signature, (...bound) =>
    capture(scope, async (output) => {
      const inner = scope.inner();
      const { caller, ...kwargs } = bound.at(-1) as Fields;
      inner.locals.set('varargs', bound.at(-2)).set('kwargs', kwargs);
      if (caller) inner.locals.set('caller', caller);
      for (const [index, [parameter, fallback]] of parameters.entries()) {
        const missing = new Undefined(() => `the macro "${name}" was not given "${parameter}".`);
        const given = bound[index];
        inner.locals.set(parameter, given !== undefined ? given : fallback ? await evaluate(fallback, inner) : missing);
      }
      await render(body, inner, output);
    }),
  );
  return new Helper('Macro', { name }, call);
}

async function renderStatement(statement: Statement, scope: Scope, output: Output): Promise<unknown> {
  switch (statement.kind) {
    case 'text':
      return output.write(statement.text);
    case 'output':
      return output.write(await evaluate(statement.value, scope));
    case 'if':
      for (const [test, body] of statement.branches) if (await holds(test, scope)) return render(body, scope, output);
      return undefined;
    case 'for':
      return renderLoop(statement, await evaluate(statement.items, scope), scope, output, 0);
    case 'set':
      return assign(statement.target, await evaluate(statement.value, scope), scope);
    case 'capture': {
      let value = await capture(scope, (inner) => render(statement.body, scope.inner(), inner));
      for (const filter of statement.filters) value = await apply('filter', value, filter, scope);
      return statement.target ? assign(statement.target, value, scope) : output.write(value);
    }
    case 'with': {
      const inner = scope.inner();
      for (const [target, value] of statement.assignments) assign(target, await evaluate(value, scope), inner);
      return render(statement.body, inner, output);
    }
    case 'macro':
      return scope.locals.set(statement.name, macroOf(statement, statement.name, scope));
    case 'call': {
      const [args, named] = await evaluateArguments(statement.args, scope);
      const caller = macroOf(statement, 'caller', scope);
      return output.write(await callFunction(statement.callee, args, { ...named, caller }, scope));
    }
  }
}

export async function render(statements: readonly Statement[], scope: Scope, output: Output): Promise<void> {
  for (const statement of statements) {
    try {
      scope.meter.spend(1);
      await renderStatement(statement, scope, output);
    } catch (error) {
      const unplaced = error instanceof TemplateError && !error.location && error.line === undefined;
      throw unplaced ? error.retold(error.reason, undefined, statement.line) : error;
    }
  }
}
