// The shapes that the page, the engine and the worker share.

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/** @typedef {WebAssembly.Module | Bytes} Wasm */
/** @typedef {{path: string, bytes: number, sha256: string}} SiteFile */

/**
 * @typedef {object} Info
 * @property {string} model
 * @property {number} vocabSize
 * @property {number} baseVocabSize
 * @property {number} addedTokens
 * @property {{token: string, id: number}[]} specialTokens left out of the manifest
 * @property {Record<string, {token: string, id: number}>} roles
 * @property {{library: string, version?: string, revision?: string, source?: string,
 *   licence?: string}} reference
 * @property {string | null} preset
 * @property {boolean} hasChatTemplate
 * @property {boolean} hasChatEstimate
 * @property {{processor?: string, refusal?: string} | null} [pictures] its rule for pictures
 * @property {number | null} modelMaxLength
 * @property {string[]} notes
 */

/** @typedef {{text: string, ids: number[], offsets: number[][], decoded: string}} ProofCase */
/** @typedef {{cases: number, obstacle: string | null}} PictureProof */

/**
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} name
 * @property {SiteFile} file
 * @property {Omit<Info, "specialTokens">} info
 * @property {{cases: number, replay: ProofCase[], pictures?: PictureProof | null} | null} proof
 * @property {{name: string, path: string}[]} licences
 * @property {string | null} [maker]
 * @property {string[]} [models]
 * @property {string[]} [notices]
 * @property {{name: string, url: string | null} | null} [licence]
 * @property {boolean} [own] added by the visitor
 * @property {boolean} [saved] whether a visitor's tokenizer is kept for later visits
 */

/**
 * @typedef {object} Manifest
 * @property {string} title
 * @property {string} default
 * @property {string} version
 * @property {string} licences the path of the notices for the code
 * @property {string[]} tools
 * @property {string | false} hub
 * @property {{title: string, text: string}[]} examples
 * @property {string} assets
 * @property {string[]} extraCss
 * @property {boolean} singleFile
 * @property {Record<"loader" | "module" | "wasm" | "lock" | "stdlib" | "core" | "jinja", SiteFile>} runtime
 * @property {Entry[]} tokenizers
 * @property {Record<string, SiteFile>} data
 */

/**
 * @typedef {object} Status
 * @property {"booting" | "loading" | "ready" | "restarting" | "failed"} phase
 * @property {string} [id] the tokenizer that is loading or failed to
 * @property {number} [loaded] bytes
 * @property {number} [total]
 * @property {string} [message]
 */

/**
 * Offsets count code points.
 * @typedef {{characters: number, ids: Int32Array, starts: Int32Array, ends: Int32Array}} TokenColumns
 */
/** @typedef {TokenColumns & {text: string}} Result */
/** @typedef {"allow" | "split" | "refuse"} SpecialMode */
/** @typedef {{addSpecialTokens?: boolean, specialTokens?: SpecialMode | Record<string, SpecialMode>}} EncodeOptions */
/** @typedef {{piece: string, bytes: number[], kind: "normal" | "special" | "added" | "unknown" | "byte"}} Description */

/**
 * What ties a piece of work to whoever waits for it.
 * @typedef {object} Task
 * @property {AbortSignal} [signal] stops the work, whose promise then rejects with the reason
 * @property {(fraction?: number, detail?: string) => void} [onProgress] from 0 to 1, where known
 */

/**
 * @typedef {object} Request
 * @property {string} operation "boot", or a method of tokplay_core.page.bridge.Bridge
 * @property {string} json its keyword arguments
 * @property {[string, Bytes][]} files
 * @property {[string, File[]][]} [streams] files that Python reads piece by piece
 * @property {string} [text]
 * @property {Wasm} [wasm]
 */

/**
 * One of these is set.
 * @typedef {object} Reply
 * @property {true} [started] the worker is alive and has the request; the answer follows
 * @property {string} [json] holds "value", "unfinished", "error" or "crash"
 * @property {Bytes} [bytes]
 * @property {TokenColumns} [columns]
 * @property {string} [crash]
 */

export {};
