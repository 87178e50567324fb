// What tokplay_core.explain.trace answers. Places count code points in the excerpt.

/** @typedef {{start: number, end: number}} Span */
/** @typedef {{id: number, piece: string, text?: string}} Entry `text` where the piece is unreadable */
/** @typedef {Span & {id: number, text: string, kind: string}} TokenPiece */
/** @typedef {{text: string, origins: number[]}} TextPiece */
/** @typedef {TokenPiece & {word: number, cutBy: number}} Token */
/** @typedef {[at: number, before: string, after: string]} Edit */

/**
 * @typedef {object} Stage
 * @property {"added" | "normalizer" | "pre-tokenizer" | "model" | "preset" | "post-processor"} role
 * @property {string} name
 * @property {(TokenPiece | TextPiece)[]} pieces
 * @property {Edit[]} edits
 * @property {string[]} [adds]
 * @property {boolean} [trims]
 */

/** @typedef {Entry & {left: number, right: number, rank: number}} Merge */
/** @typedef {{method: "merges", whole: boolean, symbols: Entry[], merges: Merge[]}} Merges */
/** @typedef {Entry & {rest: string, shorter: string[]}} Match */
/** @typedef {{method: "matches", matches: Match[], limit: number | null, stuck: string | null}} Matches */
/** @typedef {Span & {id: number | null, piece: string, score: number}} Arc */
/** @typedef {{method: "lattice", path: Arc[], rivals: Arc[]}} Lattice */
/** @typedef {{method: "lookup", found: boolean} | {method: "added"}} Plain */
/** @typedef {Span & {text: string} & (Merges | Matches | Lattice | Plain)} Word */

/**
 * `start` and `end` place the excerpt in a text of `length` characters.
 * @typedef {Span & {text: string, length: number, exact: boolean, stages: Stage[], words: Word[], tokens: Token[]}} Trace
 */

export {};
