export { type Checked, checkOptions, decodeOptions, isKnown, LATER, spellingsOf } from './decode.ts';
export { p } from './kinds.ts';
export { type Mention, mentionsOf } from './mentions.ts';
export type { Args, FactsOf, Input, Kind, Param, ParamOptions, Params, Place, Ref, Rules } from './param.ts';
export { toBoolean, toInteger, toNumber, toText } from './scalars.ts';
export { defaultOf, isDefault, storedParams } from './stored.ts';
export { textOf, toList, toMap } from './structures.ts';
