// window.tokplay: the page's public interface for scripts. Here the types of the arguments are
// checked; their values are the core's business.

import { snakeCase } from "./engine/arguments.js";
import { unpackEncoded } from "./engine/encoded.js";

/** @import { Engine } from "./engine/engine.js" */
/** @typedef {{expected: string, accepts: (value: any) => boolean}} Type */

/** @type {(expected: string, accepts: Type["accepts"]) => Type} */
const type = (expected, accepts) => ({ expected, accepts });
/** @type {(...choices: unknown[]) => Type} */
const oneOf = (...choices) =>
  type(`one of ${choices.map(show).join(", ")}`, (value) => choices.includes(value));
/** @type {(expected: string, item: Type) => Type} */
const listOf = (expected, item) =>
  type(expected, (value) => Array.isArray(value) && value.every(item.accepts));
/** @type {(first: Type, second: Type) => Type} */
const either = (first, second) =>
  type(`${first.expected}, or ${second.expected}`, (v) => first.accepts(v) || second.accepts(v));

const STRING = type("a string", (value) => typeof value === "string");
const BOOLEAN = type("true or false", (value) => typeof value === "boolean");
const INTEGER = type("a whole number", Number.isSafeInteger);
const NOTHING = type("null", (value) => value === null || value === undefined);
const OBJECT = type("an object", (value) => ({}).toString.call(value) === "[object Object]");
const OBJECTS = listOf("an array of objects", OBJECT);
const STRINGS = listOf("an array of strings", STRING);
const TEXT_OR_WORDS = either(STRING, listOf("an array of words", STRING));
const IDS = listOf("an array of whole numbers", INTEGER);
const SIDE = oneOf("left", "right");
const MODE = oneOf("allow", "split", "refuse");
const MODES = either(
  MODE,
  type(
    "a map from token to one of these",
    (value) => OBJECT.accepts(value) && Object.values(value).every(MODE.accepts),
  ),
);
const ENCODING = { addSpecialTokens: BOOLEAN, specialTokens: MODES };
const DECODING = { skipSpecialTokens: BOOLEAN, errors: oneOf("replace", "ignore", "strict") };

/**
 * For each method, the parameters that follow the tokenizer's id, and the options.
 * @type {Record<string, [Record<string, Type>, Record<string, Type>?]>}
 */
const METHODS = {
  info: [{}],
  tokenToId: [{ token: STRING }],
  idToToken: [{ tokenId: INTEGER }],
  encode: [
    { text: TEXT_OR_WORDS },
    { ...ENCODING, textPair: TEXT_OR_WORDS, isSplitIntoWords: BOOLEAN, details: BOOLEAN },
  ],
  count: [{ text: STRING }, ENCODING],
  decode: [{ ids: IDS }, DECODING],
  decodeBatch: [{ rows: listOf("an array of arrays of whole numbers", IDS) }, DECODING],
  batch: [
    { texts: STRINGS },
    {
      padding: oneOf(true, false, "longest", "max_length"),
      truncation: oneOf(true, false, "longest_first", "only_first", "only_second"),
      maxLength: INTEGER,
      paddingSide: SIDE,
      truncationSide: SIDE,
      addSpecialTokens: BOOLEAN,
      textPairs: STRINGS,
      stride: INTEGER,
      returnOverflowingTokens: BOOLEAN,
      details: BOOLEAN,
    },
  ],
  truncate: [
    { text: STRING, maxTokens: INTEGER },
    { side: SIDE, specialTokens: MODES },
  ],
  chunks: [
    { text: STRING, maxTokens: either(INTEGER, NOTHING) },
    { overlap: INTEGER, markdown: BOOLEAN, specialTokens: MODES },
  ],
  chat: [
    { messages: OBJECTS },
    {
      tools: OBJECTS,
      documents: OBJECTS,
      chatTemplate: STRING,
      addGenerationPrompt: BOOLEAN,
      continueFinalMessage: either(BOOLEAN, STRING),
      returnAssistantTokensMask: BOOLEAN,
      sanitizeControlTokens: BOOLEAN,
      variables: OBJECT,
    },
  ],
  fromParts: [{ parts: OBJECTS }],
  restoreImages: [{ text: STRING, parts: OBJECTS }],
};

/** @param {Pick<Engine, "ready" | "list" | "call" | "tool">} engine */
export function installApi(engine) {
  const methods = Object.keys(METHODS).map((method) => [
    method,
    async (/** @type {any} */ id, /** @type {unknown[]} */ ...values) => {
      checked(method, "the first argument, a tokenizer's id,", STRING, id);
      const args = named(method, values);
      if (method !== "encode") return engine.call(id, method, args);
      return unpackEncoded(await engine.tool("encode.packed", [id], args), args.details);
    },
  ]);
  const api = {
    get ready() {
      return engine.ready;
    },
    list: async () =>
      engine.list().map(({ id, name, info }) => structuredClone({ id, name, ...info })),
    ...Object.fromEntries(methods),
  };
  Object.assign(globalThis, { tokplay: api });
}

/**
 * @param {string} method
 * @param {unknown[]} values
 */
function named(method, values) {
  const [parameters, options = {}] = METHODS[method];
  const args = Object.entries(parameters).map(([name, wanted], n) => [
    name,
    checked(method, name, wanted, values[n]),
  ]);
  const given = checked(method, "the options", OBJECT, values[args.length] ?? {});
  for (const [name, value] of Object.entries(given)) {
    if (!Object.hasOwn(options, name)) {
      const known = Object.keys(options).join(", ") || "none";
      const hint = "variables" in options ? " A template's own variables go under variables." : "";
      throw new TypeError(
        `tokplay.${method} has no option "${name}". Its options: ${known}.${hint}`,
      );
    }
    if (value !== undefined && value !== null) {
      args.push([name, checked(method, name, options[name], value)]);
    }
  }
  const names = [...Object.keys(parameters), ...Object.keys(options)].map(snakeCase);
  const taken = Object.keys(given.variables ?? {}).find((name) => names.includes(name));
  if (taken) {
    throw new TypeError(`tokplay.${method}: "${taken}" is an option. Take it out of variables.`);
  }
  return Object.fromEntries(args);
}

/**
 * @param {string} method
 * @param {string} name
 * @param {Type} wanted
 * @param {unknown} given
 */
function checked(method, name, wanted, given) {
  const value = plain(given, 2);
  if (wanted.accepts(value)) return value;
  throw new TypeError(`tokplay.${method}: ${name} must be ${wanted.expected}, not ${show(value)}.`);
}

/**
 * Typed arrays, BigInts and Maps, as model runtimes give them, in the forms that JSON has.
 * @param {any} value
 * @param {number} depth
 * @returns {any}
 */
function plain(value, depth) {
  if (typeof value === "bigint") return Number(value);
  if (value instanceof Map) return Object.fromEntries(value);
  if (depth === 0 || !(Array.isArray(value) || ArrayBuffer.isView(value))) return value;
  return Array.from(/** @type {any[]} */ (value), (item) => plain(item, depth - 1));
}

/** @param {unknown} value */
function show(value) {
  let text;
  try {
    text = typeof value === "number" ? String(value) : (JSON.stringify(value) ?? typeof value);
  } catch {
    text = typeof value;
  }
  return text.length > 60 ? `${text.slice(0, 60)}…` : text;
}
