import http from 'node:http';
import https from 'node:https';
import { Dispatcher } from 'undici';

/** nock intercepts node:http and not undici, so this dispatcher sends through node:http. */
export class NockDispatcher extends Dispatcher {
  override dispatch({ origin, path, method, headers, body }, handler) {
    const url = new URL(`${origin}${path}`);
    const request = (url.protocol === 'https:' ? https : http).request(url, { method, headers });
    const controller = { abort: (reason) => request.destroy(reason) };
    const fail = (error) => handler.onResponseError(controller, error);
    request.on('error', fail).on('response', (response) => {
      handler.onResponseStart(controller, response.statusCode, response.headers);
      response.on('data', (chunk) => handler.onResponseData(controller, chunk));
      response.on('end', () => handler.onResponseEnd(controller, {})).on('error', fail);
    });
    handler.onRequestStart(controller, {});
    request.end(body);
    return true;
  }
}
