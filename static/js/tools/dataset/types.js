/**
 * @typedef {object} Source The arguments that name what is counted.
 * @property {File[]} files
 * @property {string[]} fields none: the core chooses
 * @property {boolean} asText
 *
 * @typedef {Source & {name: string}} Dataset
 * @typedef {{least: number, most: number, rows: number}} Bar
 * @typedef {{tokens: number, median: number, max: number, limit: number | null}} Summary
 * @typedef {[length: number, rows: number][]} Lengths
 *
 * @typedef {object} Counted What `dataset.count` gives. Lists run over the tokenizers.
 * @property {Source} source
 * @property {string[]} ids
 * @property {string[]} names
 * @property {number} rows
 * @property {string[]} counted
 * @property {string[]} notes
 * @property {string[]} skippedFiles
 * @property {{place: string, cause: string}[]} badRows the first ones
 * @property {number[]} counts of each row, by the first tokenizer; -1 for a bad row
 * @property {Bar[]} bars by the first tokenizer
 * @property {Summary[]} summaries
 * @property {Lengths[]} lengths
 * @property {string[][]} table
 *
 * @typedef {{table: string[][], lost: number[]}} Details
 */

export {};
