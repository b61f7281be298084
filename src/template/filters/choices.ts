import { Reference } from '../../base/references.ts';
import { fail } from '../errors.ts';
import { numericOf } from '../python/numbers.ts';
import { aliased, type Builtins, define, lenient } from '../python/signature.ts';
import { pythonText } from '../python/text.ts';
import { isTruthy, isUndefined, typeName, Undefined } from '../python/values.ts';

function withDefault(value: unknown, fallback: unknown = '', alsoIfFalse: unknown = false): unknown {
  if (value instanceof Reference) return value;
  return isUndefined(value) || (isTruthy(alsoIfFalse) && !isTruthy(value)) ? fallback : value;
}

function mandatory(value: unknown, message: unknown = null): unknown {
  if (!(value instanceof Undefined)) return value;
  return fail(message === null ? value.reason() : pythonText(message));
}

/** Filters that decide between values. */
export const CHOICE_FILTERS: Builtins = {
  ...aliased('default d', lenient(define('value default_value? boolean?', withDefault))),
  bool: define('value', (value) =>
    typeof value === 'string' ? /^(yes|on|true|1)$/i.test(value) : Number(numericOf(value)) === 1,
  ),
  mandatory: lenient(define('value msg?', mandatory)),
  ternary: define('value true_val false_val none_val?', (value, yes, no, none = null) => {
    if (value === null && none !== null) return none;
    return isTruthy(value) ? yes : no;
  }),
  type_debug: lenient(define('value', typeName)),
};
