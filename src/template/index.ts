export { checkExpression, checkTemplate, type Findings } from './check.ts';
export { condition } from './condition.ts';
export { LimitError, TemplateError, UndefinedError } from './errors.ts';
export { evaluate, expand, type RenderOptions, renderText, variable } from './expand.ts';
export { Pattern } from './python/pattern.ts';
export { pythonText } from './python/text.ts';
export { isTruthy, OMIT } from './python/values.ts';
export { isTemplate } from './syntax/parse.ts';
export { type Host, type Lookup, Variables } from './variables.ts';
