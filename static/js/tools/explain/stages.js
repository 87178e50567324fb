/** The list of stages: what comes out of each, and what it changed, dropped or cut. */

import { el } from "../../ui/dom.js";
import { formatCodePoint, formatNumber, formatPiece, plural } from "../../ui/format.js";
import { chip } from "../../ui/tokens/chip.js";

/** @import { Edit, Span, Stage, TextPiece, Token, TokenPiece, Trace } from "./types.js" */

const ROLES = {
  added: "Added tokens",
  normalizer: "Normalizer",
  "pre-tokenizer": "Pre-tokenizer",
  model: "Model",
  preset: "Preset",
  "post-processor": "Post-processor",
};
const CONTEXT_CHARACTERS = 4;
const MOST_EDITS = 6;
/** @type {Record<string, string>} */
const NAMES = { " ": "space", "\n": "line end", "\t": "tab" };
const UNSEEN = /^[\p{C}\p{Z}\p{M}]$/u;

/**
 * @param {Trace} trace
 * @param {number} index the chosen token's
 * @param {boolean} near show only its word and a little around it
 */
export function stageList(trace, index, near) {
  const word = trace.words[trace.tokens[index]?.word];
  const shown =
    near && word
      ? { start: word.start - CONTEXT_CHARACTERS, end: word.end + CONTEXT_CHARACTERS }
      : { start: 0, end: Number.POSITIVE_INFINITY };
  const drawn = trace.tokens.filter((token) => overlaps(token, shown));
  return trace.stages.map((stage, number) => {
    const cuts = cutsIn(drawn, number);
    if (!stage.name && stage.role !== "added") {
      const none = el("p", { class: "muted none" }, "None");
      return el("li", { "data-role": stage.role }, el("h3", {}, ROLES[stage.role]), none);
    }
    // The template's tokens take no turn, so that each token keeps its tint from stage to stage.
    let turn = 0;
    const pieces = stage.pieces.flatMap((piece) => {
      const fromTemplate = "id" in piece && piece.end === 0;
      return drawPiece(piece, fromTemplate ? turn + 3 : turn++, shown, word) ?? [];
    });
    const label = `${ROLES[stage.role]} ${stage.name}`;
    return el(
      "li",
      { "data-role": stage.role },
      el("h3", {}, ROLES[stage.role], " ", el("span", { class: "muted" }, stage.name)),
      el(
        "div",
        { class: "output", role: "group", "aria-label": label, tabindex: !near && 0 },
        pieces,
      ),
      el("p", { class: "muted" }, describeStage(stage, cuts, shown)),
    );
  });
}

/**
 * @param {Span} one
 * @param {Span} other
 */
function overlaps(one, other) {
  return one.start < other.end && one.end > other.start;
}

/**
 * A cut lies between two tokens. Offsets cannot place it, since a character's bytes share them.
 * @param {Token[]} tokens
 * @param {number} stage
 */
function cutsIn(tokens, stage) {
  const made = [...tokens.keys()].filter((at) => at > 0 && tokens[at].cutBy === stage);
  const inside = made.filter((at) => tokens[at].start < tokens[at - 1].end);
  return { count: made.length, inside: inside.length };
}

/**
 * Which stages made the cuts on either side of a token.
 * @param {Trace} trace
 * @param {number} index
 */
export function describeCuts({ tokens, stages, start, end, length }, index) {
  /** @param {number} number */
  const name = (number) => {
    const { role, name } = stages[number];
    return el(
      "strong",
      {},
      role === "added" ? "the match of an added token" : `the ${role} ${name}`,
    );
  };
  const { text, kind, id, cutBy } = tokens[index];
  const next = tokens[index + 1];
  return [
    chip(text, index, kind),
    ` has the id ${id}. `,
    ...(index ? ["The cut before it was made by ", name(cutBy), ". "] : []),
    ...(!index && start === 0 ? ["It comes first. "] : []),
    ...(next ? ["The cut after it was made by ", name(next.cutBy), "."] : []),
    ...(!next && end === length ? ["It comes last."] : []),
  ];
}

/**
 * @param {TokenPiece | TextPiece} piece
 * @param {number} index
 * @param {Span} shown
 * @param {Span} [word]
 */
function drawPiece(piece, index, shown, word) {
  if ("id" in piece) {
    const fromTemplate = piece.end === 0;
    if (!fromTemplate && !overlaps(piece, shown)) return null;
    const element = chip(piece.text, index, piece.kind);
    element.title = `Id ${piece.id}`;
    element.dataset.id = String(piece.id);
    const inWord = word && overlaps(piece, word);
    element.classList.toggle("aside", !inWord && !fromTemplate && Number.isFinite(shown.end));
    return element;
  }
  const characters = [...piece.text];
  /** @param {number} start @param {number} end */
  const between = (start, end) =>
    formatPiece(
      characters.filter((_, at) => piece.origins[at] >= start && piece.origins[at] < end).join(""),
    );
  const { start, end } = word ?? { start: 0, end: 0 };
  const [before, inside, after] = [
    between(shown.start, start),
    between(start, end),
    between(end, shown.end),
  ];
  if (!before && !inside && !after) return null;
  return el(
    "span",
    { class: "stretch" },
    piece.origins[0] < shown.start && "…",
    before,
    inside && el("mark", {}, inside),
    after,
    Number(piece.origins.at(-1)) >= shown.end && "…",
  );
}

/**
 * @param {Stage} stage
 * @param {ReturnType<typeof cutsIn>} cuts
 * @param {Span} shown
 */
function describeStage({ role, edits, adds = [], trims }, cuts, shown) {
  const here = edits.filter(([at]) => at >= shown.start && at < shown.end);
  const dropped = here.filter(([, , after]) => !after);
  const inserted = here.filter(isInsertion).map(([at, before, after]) => {
    return /** @type {Edit} */ ([at, after.replace(before, ""), ""]);
  });
  const changed = here.filter((edit) => edit[2] && !isInsertion(edit));
  const inside = cuts.inside ? `, ${formatNumber(cuts.inside)} inside a character` : "";
  const told = [
    cuts.count > 0 && `Makes ${plural(cuts.count, "cut")}${inside}. `,
    dropped.length > 0 && el("span", { class: "drops" }, `Drops ${tally(dropped)}. `),
    inserted.length > 0 && `Inserts ${tally(inserted)}. `,
    changed.length > 0 && `Changes ${tally(changed)}. `,
    adds.length > 0 && `Adds ${adds.map(formatPiece).join(" and ")} to the whole text. `,
    trims && "Trims spaces from the offsets.",
    role === "preset" && "Spells each image's path in bytes, and pads it to a fixed length.",
  ].filter(Boolean);
  if (told.length) return told;
  return role === "added" || role === "model" ? "Makes no cut here." : "Changes nothing here.";
}

/** @param {Edit} edit */
function isInsertion([, before, after]) {
  return after.length > before.length && after.endsWith(before);
}

/**
 * The commonest edits, each named once.
 * @param {Edit[]} edits
 */
function tally(edits) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const [, before, after] of edits) {
    const label = after ? `${spell(before)} → ${spell(after)}` : spell(before);
    counts.set(label, (counts.get(label) ?? 0) + 1);
  }
  const listed = [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, MOST_EDITS)
    .map(([label, count]) => (count > 1 ? `${label} (${count} times)` : label));
  if (counts.size > MOST_EDITS) listed.push(`and ${plural(counts.size - MOST_EDITS, "other")}`);
  return listed.join(", ");
}

/**
 * A short text with its unseen characters named, kept apart from right-to-left neighbours.
 * @param {string} text
 */
function spell(text) {
  const characters = [...text];
  if (characters.length === 1 && UNSEEN.test(text)) return NAMES[text] ?? formatCodePoint(text);
  const shown = characters.slice(0, 16).join("") + (characters.length > 16 ? "…" : "");
  return `“\u2068${formatPiece(shown)}\u2069”`;
}
