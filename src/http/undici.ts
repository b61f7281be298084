// The parts of undici that towerkit uses. Its index also loads fetch, WebSocket, caches and mocks, which takes a fifth
// of a short command's time. These paths are safe to rely on, because the bundle holds the version that was tested.
/// <reference path="./undici-paths.d.ts" />
import api from 'undici/lib/api/index.js';
import Dispatcher from 'undici/lib/dispatcher/dispatcher.js';

export { default as Agent } from 'undici/lib/dispatcher/agent.js';
export { default as Pool } from 'undici/lib/dispatcher/pool.js';
export { default as ProxyAgent } from 'undici/lib/dispatcher/proxy-agent.js';

// As the index does, this gives every dispatcher its `request` and `connect` methods.
Object.assign(Dispatcher.prototype, api);
