export { type LoadInput, loadSettings } from './load.ts';
export { connectionIn, connectionOf, withoutSettings } from './one-file.ts';
export { connectionParams, KEYS, type Settings } from './settings.ts';
