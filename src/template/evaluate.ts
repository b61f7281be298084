import { didYouMean } from '../base/suggest.ts';
import { UNKNOWN, UnknownError } from '../base/unknown.ts';
import { type Fields, isMap, own } from '../base/values.ts';
import { Vaulted } from '../base/vault.ts';
import { builtin, callNamed, shortName } from './builtins.ts';
import { forComparison } from './computed.ts';
import { fail } from './errors.ts';
import { FUNCTIONS } from './functions.ts';
import { Lazy } from './lazy.ts';
import { LOOKUPS } from './lookups.ts';
import { memberOf, slice } from './python/access.ts';
import { COMPARISONS } from './python/compare.ts';
import { findMethod } from './python/methods.ts';
import { applySign, operate } from './python/operators.ts';
import {
  asMap,
  Helper,
  isTruthy,
  iterate,
  keyOf,
  mapOf,
  NOTHING,
  tuple,
  Undefined,
  wrongType,
} from './python/values.ts';
import { runTemplate } from './run.ts';
import type { Scope } from './scope.ts';
import type { Application, Arguments, Expression } from './syntax/nodes.ts';
import { Variables } from './variables.ts';

type Node<Kind> = Extract<Expression, { kind: Kind }>;

function describe(node: Expression): string {
  if (node.kind === 'name') return node.name;
  if (node.kind !== 'member') return '(...)';
  return describe(node.subject) + (node.key.kind === 'literal' ? `.${node.key.value}` : '[...]');
}

export function undefinedVariable(name: string, variables: Variables): Undefined {
  if (variables.host.mayDefine?.(name)) throw new UnknownError();
  return new Undefined(() => `"${name}" is undefined.${didYouMean(name, variables.names())}`);
}

async function forced(value: unknown): Promise<unknown> {
  const result = value instanceof Lazy ? await value.force() : value;
  if (result === UNKNOWN) throw new UnknownError();
  return result;
}

function variablesIn(value: unknown): Variables | undefined {
  return value instanceof Lazy && value.raw instanceof Variables ? value.raw : undefined;
}

/** Like `evaluate`, but leaves a variable, or a part of one, as it is until more of it is needed. */
async function reach(node: Expression, scope: Scope): Promise<unknown> {
  scope.meter.spend(3);
  if (node.kind === 'name') {
    const value = scope.find(node.name);
    return value === undefined ? undefinedVariable(node.name, scope.context) : value;
  }
  if (node.kind !== 'member') return evaluate(node, scope);
  const holder = await reach(node.subject, scope);
  const key = node.key.kind === 'literal' ? node.key.value : await evaluate(node.key, scope);
  if (key instanceof Undefined) return key;
  const lazy = holder instanceof Lazy ? holder.member(key) : undefined;
  if (lazy) return lazy;
  const variables = variablesIn(holder);
  if (variables) return undefinedVariable(keyOf(key), variables);
  const subject = holder instanceof Lazy && isMap(holder.raw) ? holder.raw : await forced(holder);
  const member = subject instanceof Undefined ? subject : scope.meter.run(() => memberOf(subject, key));
  if (member !== undefined) return member;
  const hint = (): string => (isMap(subject) ? didYouMean(keyOf(key), Object.keys(subject)) : '');
  return new Undefined(
    () => `"${describe(node.subject)}" has no ${typeof key === 'string' ? `"${key}"` : `item ${keyOf(key)}`}.${hint()}`,
  );
}

async function evaluateAll(nodes: readonly Expression[], scope: Scope): Promise<unknown[]> {
  const values: unknown[] = [];
  for (const node of nodes) values.push(await evaluate(node, scope));
  return values;
}

export async function evaluateArguments(args: Arguments, scope: Scope): Promise<[unknown[], Fields]> {
  let positional = await evaluateAll(args.positional, scope);
  const named: [string, unknown][] = [];
  for (const [name, node] of args.named) named.push([name, await evaluate(node, scope)]);
  if (args.spread) {
    const more = await evaluate(args.spread, scope);
    positional = scope.meter.run(() => [...positional, ...iterate(more)]);
  }
  const others = args.spreadNamed && asMap(await evaluate(args.spreadNamed, scope));
  return [positional, { ...Object.fromEntries(named), ...others }];
}

export async function apply(
  kind: 'filter' | 'test',
  subject: unknown,
  { name, args }: Application,
  scope: Scope,
): Promise<unknown> {
  const call = builtin(kind, name);
  const [positional, named] = await evaluateArguments(args, scope);
  return scope.meter.run(() => call([subject, ...positional], named));
}

/** Functions are found only where they are called, so `namespace` or `query` can be a variable too, defined or not. */
export async function callFunction(callee: Expression, args: unknown[], named: Fields, scope: Scope): Promise<unknown> {
  if (callee.kind === 'name' && !(scope.local(callee.name) instanceof Helper)) {
    const { name } = callee;
    const lookup = own(LOOKUPS, name);
    if (lookup) return scope.own(lookup(args, named, scope.context));
    const names = Object.keys({ ...FUNCTIONS, ...LOOKUPS });
    const call = own(FUNCTIONS, name) ?? fail(`unknown function "${name}".${didYouMean(name, names)}`);
    return scope.meter.run(() => callNamed(`${name}()`, call, args, named));
  }
  return callHelper(await evaluate(callee, scope), args, named, scope);
}

function callHelper(target: unknown, args: unknown[], named: Fields, scope: Scope): unknown {
  const call = (target instanceof Helper && target.call) || wrongType(target, 'something to call');
  return scope.meter.run(() => call(args, named));
}

async function callMethod({ subject, name, args }: Node<'method'>, scope: Scope): Promise<unknown> {
  const holder = await reach(subject, scope);
  const variables = variablesIn(holder);
  if (variables && name === 'keys') return scope.meter.run(() => iterate(variables.names()));
  const self = await forced(holder);
  if (self instanceof Undefined) return self;
  const [positional, named] = await evaluateArguments(args, scope);
  const attribute = self instanceof Helper || isMap(self) ? memberOf(self, name) : undefined;
  if (attribute instanceof Helper) return callHelper(attribute, positional, named, scope);
  const method = findMethod(self, name);
  return scope.meter.run(() => callNamed(`${name}()`, method, [self, ...positional], named));
}

async function compareChain({ first, rest }: Node<'compare'>, scope: Scope): Promise<boolean> {
  const operand = (node: Expression, value: unknown, other: unknown): unknown =>
    node.kind === 'name' && scope.local(node.name) === undefined
      ? forComparison(node.name, value, other, scope.context)
      : value;
  let [leftNode, left] = [first, await evaluate(first, scope)];
  for (const [operator, node] of rest) {
    const holder = await reach(node, scope);
    // Asking whether a variable exists must not run the lookups in all the others.
    const variables = operator.endsWith('in') ? variablesIn(holder) : undefined;
    const right = variables ? [left].filter((name) => variables.has(keyOf(name))) : await forced(holder);
    const compared = (): boolean | undefined => {
      const compare = own(COMPARISONS, operator);
      if (/^[<>]/.test(operator)) return compare?.(left, right);
      return compare?.(operand(leftNode, left, right), operand(node, right, left));
    };
    if (!scope.meter.run(compared)) return false;
    [leftNode, left] = [node, right];
  }
  return true;
}

export async function holds(node: Expression, scope: Scope): Promise<boolean> {
  if (node.kind === 'binary' && (node.operator === 'and' || node.operator === 'or')) {
    scope.meter.spend(1);
    const left = await holds(node.left, scope);
    return left === (node.operator === 'or') ? left : holds(node.right, scope);
  }
  const value = await evaluate(node, scope);
  // ansible-core 2.16 turned such text into a boolean in `set_fact`, so a playbook may expect the other branch.
  if (node.kind === 'name' && typeof value === 'string' && /^(false|no)$/i.test(value))
    scope.context.host.warn?.(`"${node.name}" is the text "${value}", which counts as true. Add "| bool".`);
  return typeof value === 'boolean' ? value : scope.meter.run(() => isTruthy(value));
}

export async function evaluate(node: Expression, scope: Scope): Promise<unknown> {
  const { meter } = scope;
  meter.spend(1);
  switch (node.kind) {
    case 'literal':
      return node.value;
    case 'embedded':
      return runTemplate(node.text, scope.context);
    case 'name':
    case 'member':
      return forced(await reach(node, scope));
    case 'list':
      meter.spend(4);
      return evaluateAll(node.items, scope);
    case 'tuple':
      meter.spend(4);
      return tuple(await evaluateAll(node.items, scope));
    case 'dict': {
      const pairs: unknown[][] = [];
      for (const pair of node.pairs) pairs.push(await evaluateAll(pair, scope));
      return meter.run(() => mapOf(pairs));
    }
    case 'slice': {
      const [subject, start, stop, step] = await evaluateAll([node.subject, ...node.bounds], scope);
      return subject instanceof Undefined ? subject : meter.run(() => slice(subject, start, stop, step));
    }
    case 'call':
      return callFunction(node.callee, ...(await evaluateArguments(node.args, scope)), scope);
    case 'method':
      return callMethod(node, scope);
    case 'filter':
    case 'test': {
      const subject = await reach(node.subject, scope);
      const sealed = subject instanceof Lazy && subject.raw instanceof Vaulted && node.kind === 'test';
      if (sealed && ['vault_encrypted', 'defined'].includes(shortName(node.name))) return true;
      return apply(node.kind, await forced(subject), node, scope);
    }
    case 'unary':
      return node.operator === 'not'
        ? !(await holds(node.operand, scope))
        : applySign(node.operator, await evaluate(node.operand, scope));
    case 'binary': {
      const { operator } = node;
      const left = await evaluate(node.left, scope);
      const isLogic = operator === 'and' || operator === 'or';
      if (isLogic && meter.run(() => isTruthy(left)) === (operator === 'or')) return left;
      const right = await evaluate(node.right, scope);
      return isLogic ? right : meter.run(() => operate(operator, left, right));
    }
    case 'compare':
      return compareChain(node, scope);
    case 'choice': {
      const branch = (await holds(node.test, scope)) ? node.yes : node.no;
      return branch ? evaluate(branch, scope) : NOTHING;
    }
  }
}
