// What tokplay_core.page.chat answers.

/** @import { Tokens } from "../../ui/tokens/layout.js" */

/** @typedef {{name: string, kind: "switch" | "text" | "text or number" | "json", values: string[]}} Variable */

/**
 * @typedef {object} TemplateFacts
 * @property {string[]} names of the tokenizer's templates, if it has several
 * @property {string} source the tokenizer's own template
 * @property {Variable[]} variables of the template in use
 */

/**
 * @typedef {object} Mask Either `trained` or `refusal` is set.
 * @property {number[]} [trained] 1 or 0 for each token
 * @property {number[]} [labels] each token's id, or -100
 * @property {boolean} [derived]
 * @property {{state: "trained" | "masked" | "missing", token: string, messages: string}[]} [ends]
 * @property {string} [refusal]
 */

/**
 * @typedef {object} Prompt
 * @property {Tokens} tokens
 * @property {number[]} content 1 for each token that holds a message's own words
 * @property {(number | null)[]} owners the message of each token
 * @property {number[]} picturePositions of the tokens that stand for pictures
 * @property {Mask} mask
 * @property {boolean} isRequest whether the assistant is still to answer
 */

/**
 * A message's counts. The last row has no role: it is what stands outside the messages.
 * @typedef {{role: string | null, tokens: number, content: number, trained?: number}} Row
 */

/**
 * @typedef {object} Answer
 * @property {Prompt} [prompt] absent from an estimate
 * @property {Row[]} rows
 * @property {number[]} pictures the tokens of each
 * @property {string[]} notes
 */

export {};
