/**
 * @import { Engine } from "../engine/engine.js"
 * @import { EncodeOptions, Manifest } from "../engine/types.js"
 * @import { Field } from "../ui/field.js"
 * @import { Question, Result } from "../ui/result.js"
 * @import { State } from "./state.js"
 * @import { TextInput } from "./text-input.js"
 *
 * @typedef {object} Shared What all tools have in common.
 * @property {Engine} engine
 * @property {Manifest} manifest
 * @property {Field<string>} tokenizer the chosen tokenizer's id
 * @property {Field<string>} tool the open tab; set it to open another
 * @property {Field<string>} text
 * @property {Field<boolean>} addSpecialTokens
 * @property {Field<string>} specialTokens allow, split or refuse; "" for the tokenizer's default
 * @property {() => EncodeOptions} encodeOptions those two, as the engine takes them
 * @property {Field<boolean>} whitespace
 * @property {Field<string>} view
 * @property {Field<number>} selected the index of the token chosen in Tokenize, or -1
 * @property {TextInput} input the box behind `text`
 * @property {(values: Record<string, string>) => void} open shows work in another tab, as a step
 *   that Back undoes. It takes a link's keys: `{tool: "chat", "chat.messages": json}`.
 *
 * @typedef {object} Own What each tool gets for itself.
 * @property {State["field"]} field a field that links and reloads keep, as `<tool>.<key>`
 * @property {(tool: string, key: string) => Field<string>} fieldOf another tool's text field, which
 *   starts empty. A link says that it leaves this text out.
 * @property {<Opened extends {name: string} = File>() => Field<Opened | null>} fileField for an
 *   opened file: Undo and Back restore it, a reload says that it is gone, and a link asks for it
 *   by name. A link does the same for an own tokenizer whose id is in a `field`.
 * @property {<Value>(question: Question<Value>) => Result<Value>} result an answer that is kept up
 *   as its inputs change
 * @property {(fields: Field<any>[], update: () => unknown) => void} watch calls `update` soon, once
 *   after any number of changes, and after the engine recovers; a hidden tool waits to be shown
 *
 * @typedef {Shared & Own} Context
 *
 * @typedef {object} Tool
 * @property {(panel: HTMLElement, context: Context) => void} mount called when first opened
 */

/** @type {Record<string, () => Promise<Tool>>} */
export const TOOLS = {
  tokenize: () => import("../tools/tokenize/index.js"),
  compare: () => import("../tools/compare/index.js"),
  explain: () => import("../tools/explain/index.js"),
  vocabulary: () => import("../tools/vocabulary/index.js"),
  decode: () => import("../tools/decode/index.js"),
  batch: () => import("../tools/batch/index.js"),
  chat: () => import("../tools/chat/index.js"),
  vision: () => import("../tools/vision/index.js"),
  languages: () => import("../tools/languages/index.js"),
  dataset: () => import("../tools/dataset/index.js"),
  train: () => import("../tools/train/index.js"),
};
