import { formatCodePoint, formatNumber, formatPiece, plural } from "../../ui/format.js";

/**
 * @import { Tokens } from "../../ui/tokens/layout.js"
 *
 * @typedef {object} Review What tokplay_core.page.tokenize.review gives.
 * @property {string} decoded
 * @property {{at: number, typed: string, decoded: string} | null} change
 * @property {{id: number, token: string} | null} unknown
 * @property {string | null} doubled
 */

// Joiners and variation selectors inside an emoji are seen, as the emoji.
const INVISIBLE =
  /[^\P{Cc}\t\n\r]|[^\P{Z} ]|(?![\uFE0E\uFE0F\u{E0020}-\u{E007F}]|\u200D\p{So})\p{DI}|(?<![\p{Emoji}\u{E0020}-\u{E007E}])[\uFE0E\uFE0F\u{E0020}-\u{E007F}]/gu;
const MOST_KINDS = 4;
const MOST_COUNTED = 10_000;
/** @type {Record<string, string>} */
const NAMES = {
  "U+00A0": "no-break space",
  "U+00AD": "soft hyphen",
  "U+200B": "zero-width space",
  "U+200C": "zero-width non-joiner",
  "U+200D": "zero-width joiner",
  "U+200E": "left-to-right mark",
  "U+200F": "right-to-left mark",
  "U+202F": "narrow no-break space",
  "U+2060": "word joiner",
  "U+3000": "ideographic space",
  "U+FEFF": "byte order mark",
};

/**
 * @param {Tokens} tokens
 * @param {Review} review
 */
export function noticesFor(tokens, { change, unknown, doubled }) {
  return [
    doubled &&
      `The start token ${doubled} is there twice: the text has one, and the tokenizer adds one. ` +
        "Turn off “Add special tokens”, or take it out of the text.",
    unknown && unknownNotice(tokens.ids, unknown),
    change && changeNotice(change),
    invisibleNotice(tokens.text),
  ].filter(Boolean);
}

/**
 * @param {Tokens["ids"]} ids
 * @param {{id: number, token: string}} unknown
 */
function unknownNotice(ids, { id, token }) {
  let count = 0;
  for (let at = ids.indexOf(id); at >= 0; at = ids.indexOf(id, at + 1)) count += 1;
  if (!count) return "";
  return `${plural(count, "unknown token")} (${token}): the vocabulary cannot spell that text.`;
}

/** @param {NonNullable<Review["change"]>} change */
function changeNotice({ at, typed, decoded }) {
  /** @param {string} text */
  const quote = (text) => `“\u2068${formatPiece(text)}\u2069”`;
  let what = `${quote(typed)} comes back as ${quote(decoded)}`;
  if (!decoded) what = `${quote(typed)} is lost`;
  if (!typed) what = `${quote(decoded)} is added`;
  return `Decoding does not give the text back. At character ${formatNumber(at + 1)}, ${what}.`;
}

/** @param {string} text */
function invisibleNotice(text) {
  const kinds = new Set();
  let count = 0;
  for (const [character] of text.matchAll(INVISIBLE)) {
    kinds.add(character);
    if (++count === MOST_COUNTED) break;
  }
  if (!count) return "";
  const names = [...kinds]
    .slice(0, MOST_KINDS)
    .map(formatCodePoint)
    .map((code) => (code in NAMES ? `${NAMES[code]} (${code})` : code));
  const amount = `${count === MOST_COUNTED ? "At least " : ""}${plural(count, "invisible character")}`;
  return `${amount}: ${names.join(", ")}${kinds.size > MOST_KINDS ? " and others" : ""}.`;
}
