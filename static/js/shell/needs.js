/**
 * What a link can only name: the visitor's own tokenizers and opened files. A setting names a
 * tokenizer by holding its id, alone or in a list with commas. A file is named by its field's key.
 * So is a text that the tab reads from another, which the sender cannot see.
 */

import { shows } from "./link-keys.js";

/**
 * @import { Engine } from "../engine/engine.js"
 * @import { Values } from "./link.js"
 * @import { Snapshot } from "./state.js"
 *
 * @typedef {{kind: "tokenizer" | "file" | "text", id: string, name?: string}} Need the id of a
 *   file or a text is its key
 */

/** The picker can hold only a tokenizer that is here. Another waits under this key. */
export const AWAITED = "awaited";
/** The names of a link's own tokenizers: JSON, by id. */
export const NAMES = "names";
export const FILE = "openedFile";
export const LEFT_OUT = "leftOut";

const OWN_ID = /^own-[0-9a-f]{16}$/;
const ID_LIST = /^[\w.,-]{1,4000}$/;
const LONGEST_NAME = 100;
const LIST = new Intl.ListFormat("en");

/** @param {string} id */
export const isOwnId = (id) => OWN_ID.test(id);

/** @param {string} key */
const kindAt = (key) =>
  key.includes(`.${FILE}`) ? "file" : key.endsWith(`.${LEFT_OUT}`) && "text";

/** @param {string} key */
export const holdsName = (key) => Boolean(kindAt(key));

/** @param {[key: string, value: string]} setting */
const ownIdsIn = ([key, value]) =>
  key !== "text" && ID_LIST.test(value) ? value.split(",").filter(isOwnId) : [];

/** @param {Values} values */
export const ownIdsOf = (values) => [...new Set(Object.entries(values).flatMap(ownIdsIn))];

/**
 * What the settings of a tab name.
 * @param {Values} values
 * @param {string} tool
 * @param {Engine} engine
 * @returns {Need[]}
 */
export function needsOf(values, tool, engine) {
  const shown = Object.entries(values).filter(([key]) => shows(tool, key));
  const here = engine.list().map(({ id, name }) => [id, name]);
  const names = { ...readNames(values[NAMES]), ...Object.fromEntries(here) };
  /** @type {(kind: Need["kind"], id: string, name: unknown) => Need} */
  const need = (kind, id, name) => ({
    kind,
    id,
    name: typeof name === "string" ? name.slice(0, LONGEST_NAME) : undefined,
  });
  return [
    ...ownIdsOf(Object.fromEntries(shown)).map((id) => need("tokenizer", id, names[id])),
    ...shown.flatMap(([key, name]) => {
      const kind = kindAt(key);
      return kind ? need(kind, key, name) : [];
    }),
  ];
}

/** @param {Need[]} needs */
export const describeNeeds = (needs) =>
  LIST.format(needs.map(({ kind, name }) => (name ? `the ${kind} “${name}”` : `an added ${kind}`)));

/**
 * @param {Snapshot} work
 * @param {Engine} engine
 * @returns {Snapshot}
 */
export function withTokenizerSetAside({ values, files }, engine) {
  const { tokenizer = "", ...others } = values;
  const isAbsent = isOwnId(tokenizer) && !engine.list().some(({ id }) => id === tokenizer);
  return { values: isAbsent ? { ...others, [AWAITED]: tokenizer } : values, files };
}

/**
 * @param {Snapshot} work
 * @param {string[]} ids of the needs that no setting is to name any more
 * @returns {Snapshot}
 */
export function without({ values, files }, ids) {
  const kept = Object.entries(values).flatMap(([key, value]) => {
    if (ids.includes(key)) return [];
    if (!ownIdsIn([key, value]).length) return [[key, value]];
    const others = value.split(",").filter((id) => !ids.includes(id));
    return [[key, others.join()]];
  });
  return { values: Object.fromEntries(kept), files };
}

/** @param {string} [json] */
function readNames(json = "{}") {
  try {
    return JSON.parse(json);
  } catch {
    return {}; // The link was edited or cut off, and its tokenizers go unnamed.
  }
}
