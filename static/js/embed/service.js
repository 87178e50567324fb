/** The engine's end of the channel from remote-engine.js. It runs on the site's own origin. */

import { Engine } from "../engine/engine.js";
import { messageOf } from "../engine/errors.js";

/**
 * @import { Live } from "../engine/live.js"
 * @import { Manifest } from "../engine/types.js"
 */

/**
 * @param {MessagePort} port
 * @param {Manifest} manifest
 * @param {string | URL} base
 */
export function serve(port, manifest, base) {
  const engine = new Engine(manifest, base);
  /** One for each figure. @type {Map<number, Live>} */
  const boxes = new Map();
  /** @type {Record<string, (...args: any[]) => unknown>} */
  const methods = {
    load: (id) => engine.load(id),
    describe: (id, ids) => engine.describe(id, ids),
    retry: () => engine.retry(),
    encode(key, id, text, options) {
      const live = boxes.get(key) ?? engine.live();
      boxes.set(key, live);
      return live.encode(id, text, options);
    },
    close(key) {
      boxes.get(key)?.close();
      boxes.delete(key);
    },
  };

  port.onmessage = async ({ data: { call, method, args } }) => {
    try {
      port.postMessage({ call, value: await methods[method](...args) });
    } catch (error) {
      port.postMessage({ call, error: messageOf(error), retryable: Object(error).retryable });
    }
  };
  const report = () => port.postMessage({ status: engine.status });
  engine.addEventListener("status", report);
  report();
}
