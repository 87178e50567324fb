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
  /** The lanes of each figure. @type {Map<number, Live[]>} */
  const boxes = new Map();
  /**
   * Any page may frame this one, so a visitor's own tokenizers are out of reach.
   * @param {string} id
   */
  const published = (id) => {
    const ids = manifest.tokenizers.map((entry) => entry.id);
    if (ids.includes(id)) return id;
    throw new Error(`There is no tokenizer "${id}" here. Choose from: ${ids.join(", ")}.`);
  };
  /** @type {Record<string, (...args: any[]) => unknown>} */
  const methods = {
    load: (id) => engine.load(published(id)),
    describe: (id, ids) => engine.describe(published(id), ids),
    call: (id, method, args) => engine.call(published(id), method, args),
    tool: (name, ids, args) => engine.tool(name, ids.map(published), args),
    retry: () => engine.retry(),
    encode(key, /** @type {string[]} */ ids, text, options) {
      const lanes = boxes.get(key) ?? [];
      boxes.set(key, lanes);
      while (lanes.length < ids.length) lanes.push(engine.live());
      return Promise.all(ids.map((id, at) => lanes[at].encode(published(id), text, options)));
    },
    close(key) {
      for (const lane of boxes.get(key) ?? []) lane.close();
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
