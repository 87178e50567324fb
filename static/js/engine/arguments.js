// A call's arguments on their way to Python.

/** @import { Limits } from "./boot.js" */
/** @import { Bytes } from "./types.js" */

/** @param {string} name */
export const snakeCase = (name) => name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);

/**
 * @param {unknown} value
 * @returns {value is File[]}
 */
const isFileList = (value) => Array.isArray(value) && value[0] instanceof File;

/**
 * Separates the values that go as JSON from files. Only the top level's names are changed.
 * @param {object} args
 */
export function sortArguments(args) {
  /** @type {Record<string, unknown>} */
  const keywords = {};
  /** @type {[string, Blob][]} */
  const blobs = [];
  /** @type {[string, File[]][]} */
  const streams = [];
  for (const [name, value] of Object.entries(args)) {
    const key = snakeCase(name);
    if (isFileList(value)) streams.push([key, value]);
    else if (value instanceof Blob) blobs.push([key, value]);
    else if (value instanceof Uint8Array) blobs.push([key, new Blob([value.slice()])]);
    else keywords[key] = value instanceof Int32Array ? Array.from(value) : value;
  }
  return { keywords, blobs, streams };
}

/**
 * The core has the same limit. Refusing here spares copying a huge text into the worker.
 * @param {unknown} text
 * @param {Limits} limits
 */
export function checkText(text, limits) {
  if (typeof text !== "string" || text.length <= limits.characters) return;
  let characters = 0;
  for (const _ of text) {
    if (++characters > limits.characters) {
      const limit = limits.characters.toLocaleString("en");
      throw new RangeError(
        `The text is over the limit of ${limit} characters. Split it into parts.`,
      );
    }
  }
}

/**
 * @param {string} name
 * @param {number} size
 * @param {Limits} limits
 */
export function checkSize(name, size, limits) {
  if (size <= limits.bytes) return;
  throw new RangeError(
    `${name} is over the limit of ${limits.bytes / 1e6} MB. ` +
      "Choose a smaller file: a tokenizer is a few MB, and a model's weights are not needed.",
  );
}

/**
 * @param {[string, Blob][]} blobs
 * @param {Limits} limits
 * @returns {Promise<[string, Bytes][]>}
 */
export function readBlobs(blobs, limits) {
  const label = (/** @type {Blob} */ blob) => (blob instanceof File ? blob.name : "The file");
  for (const [, blob] of blobs) checkSize(label(blob), blob.size, limits);
  checkSize("The choice of files", totalSize(blobs), limits);
  return Promise.all(
    blobs.map(async ([key, blob]) => {
      try {
        return [key, new Uint8Array(await blob.arrayBuffer())];
      } catch {
        throw new Error(`${label(blob)} could not be read. If it is a folder, pick its files.`);
      }
    }),
  );
}

/** @param {[string, Blob][]} blobs */
export const totalSize = (blobs) => blobs.reduce((sum, [, blob]) => sum + blob.size, 0);
