export { Cache } from './cache.ts';
export { readScript } from './inventory-script.ts';
export { Overlay } from './overlay.ts';
export { queryOf } from './queries.ts';
export { type Grant, Reader, type Server } from './reader.ts';
export { byNameOrId, findRef, label, onlyOne, resolveRef, type Scope } from './resolve.ts';
export { checkSingleFilter, type Filter, onlyMatch, search, searchMany } from './search.ts';
export { View } from './view.ts';
