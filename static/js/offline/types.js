// What the builder, the service worker and the page tell each other.

/**
 * @typedef {object} ListedFile
 * @property {string} path
 * @property {string} name the path without its hash: the same in every version of the site
 * @property {number} bytes
 * @property {string} [sha256] only where the path is hashed
 * @property {boolean} essential the page cannot start without it
 */

/**
 * @typedef {object} Listing
 * @property {string} version of the hashed files; the page's manifest has it too
 * @property {string} build of everything
 * @property {ListedFile[]} files
 */

/** @typedef {{version: string, keep: string[] | "all"}} SaveRequest `keep` holds URLs */

/**
 * Sent after each file, and last with `done`.
 * @typedef {object} SaveProgress
 * @property {number} saved bytes
 * @property {number} total
 * @property {boolean} done
 * @property {string} [error]
 * @property {boolean} [outdated] the page is of a version that has been replaced
 */

export {};
