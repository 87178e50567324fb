/** Numbers and token strings as the page writes them. */

const NUMBER = new Intl.NumberFormat("en");
/** @type {Record<string, string>} */
const ESCAPES = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** @param {number} value */
export const formatNumber = (value) => NUMBER.format(value);

/**
 * "1 token", "2,048 tokens".
 * @param {number} count
 * @param {string} noun
 */
export const plural = (count, noun) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} bytes */
export const formatSize = (bytes) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

/**
 * Characters per token.
 * @param {number} characters
 * @param {number} tokens
 */
export const formatCompression = (characters, tokens) =>
  characters && tokens ? (characters / tokens).toFixed(3) : "0";

/** @param {number[]} bytes */
export const formatBytes = (bytes) => bytes.map((byte) => hex(byte, 2)).join(" ");

/** @param {string} character */
export const formatCodePoint = (character) => `U+${hex(character.codePointAt(0) ?? 0, 4)}`;

/**
 * A piece on one line, with its control characters escaped.
 * @param {string} piece
 */
export const formatPiece = (piece) =>
  piece.replace(/\p{Cc}/gu, (control) => ESCAPES[control] ?? `\\x${hex(control.charCodeAt(0), 2)}`);

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @param {number} value
 * @param {number} digits
 */
const hex = (value, digits) => value.toString(16).toUpperCase().padStart(digits, "0");
