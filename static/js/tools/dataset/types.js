/**
 * @typedef {object} Reading How the files are read. Its keys are the core's.
 * @property {string[]} fields in the order in which they are joined; none: the core chooses
 * @property {string | null} shape
 * @property {boolean} as_text
 * @property {boolean} has_header
 * @property {string | null} encoding
 *
 * @typedef {{name: string, files: File[], reading: Reading}} Dataset
 *
 * @typedef {object} Request The arguments that name one count.
 * @property {string} key
 * @property {string[]} names
 * @property {File[]} files
 * @property {Reading} reading
 * @property {Record<string, boolean | string | null>} feeding the fields of the core's Feeding
 *
 * @typedef {{least: number, most: number, rows: number}} Bar
 *
 * @typedef {object} Summary
 * @property {number} tokens
 * @property {number} median
 * @property {number} max
 * @property {number | null} limit
 * @property {number} over_limit
 * @property {number} truncated_tokens
 *
 * @typedef {object} Found What the files turned out to hold.
 * @property {string[]} fields
 * @property {string[]} chosen
 * @property {string[]} shapes
 *
 * @typedef {object} Figures What `dataset.count` gives.
 * @property {Request} request
 * @property {string[]} ids
 * @property {number} rows
 * @property {string[]} counted
 * @property {string} loss
 * @property {string[]} notes
 * @property {string[]} skippedFiles
 * @property {boolean} hasChats
 * @property {string[]} splits of the files with rows; "" if they are not split
 * @property {{place: string, cause: string}[]} badRows the first ones
 * @property {number[]} counts of each row, by the first tokenizer; -1 for a bad row
 * @property {Bar[]} bars by the first tokenizer
 * @property {Summary[]} summaries for each tokenizer
 * @property {string[][]} table
 *
 * @typedef {Found & Figures} Counted
 *
 * @typedef {object} Problem
 * @property {string} title
 * @property {string} meaning
 * @property {number} count
 * @property {[place: string, number: number][]} rows the first ones
 *
 * @typedef {object} AtLimit What `dataset.at_limit` gives.
 * @property {Counted} of
 * @property {number} limit 0 for each model's own
 * @property {Summary[]} summaries
 * @property {Problem[]} problems
 * @property {number} clean the rows with no problem
 * @property {string[][]} table
 * @property {string[][]} splits a table with its header
 */

export {};
