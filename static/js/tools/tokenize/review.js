import { bind, button } from "../../ui/controls.js";
import { el, fill, find } from "../../ui/dom.js";
import { Field } from "../../ui/field.js";
import { plural } from "../../ui/format.js";
import { plainTextView } from "../../ui/plain-text.js";
import { noticesFor } from "./notices.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Result } from "../../ui/result.js"
 * @import { Answer } from "./answer.js"
 * @import { Review } from "./notices.js"
 *
 * @typedef {{review: Review, of: Answer, text: string}} Reviewed `text` is all or the start
 */

// Decoding shares the worker with typing, so it waits for a pause: a longer one for a long text.
// Of a text that would hold up the next keystroke, it takes only the start until asked for all.
const PAUSE_MILLISECONDS = 200;
const LONG_PAUSE_MILLISECONDS = 1000;
const SAMPLE_CHARACTERS = 5000;
const MOST_UNASKED_CHARACTERS = 200_000;

/**
 * The decoded text, and notices on what changes a count unseen.
 * @param {Context} context
 * @param {Result<Answer>} answer
 */
export function mountReview({ engine, field, result, text, tokenizer }, answer) {
  const skip = field("skipSpecialTokens", false);
  bind(find("#skip-special-tokens", HTMLInputElement), skip);
  const wholeWanted = new Field(/** @type {Answer | null} */ (null));

  /** @type {Result<Reviewed>} */
  const reviewed = result({
    label: "Decoding",
    inputs: [answer, skip, wholeWanted],
    feedback: find("#decoded-feedback"),
    get pause() {
      if (answer.value?.review) return 0;
      const { length } = text.value;
      const isSlow = length > SAMPLE_CHARACTERS && length <= MOST_UNASKED_CHARACTERS;
      return isSlow ? LONG_PAUSE_MILLISECONDS : PAUSE_MILLISECONDS;
    },
    ask: async (task) => {
      const of = /** @type {Answer} */ (answer.value);
      const { input, characters, layout } = of;
      if (of.review && !skip.value) return { review: of.review, of, text: input.text };
      // Half of a list of words cannot be read.
      const whole =
        characters <= MOST_UNASKED_CHARACTERS || wholeWanted.value === of || input.words;
      const part = whole
        ? input.text
        : startOf(input.text, layout.offsets.toUnit(SAMPLE_CHARACTERS));
      const args = { ...input, text: part, skipSpecialTokens: skip.value };
      return {
        review: await engine.tool("tokenize.review", [of.tokenizer], args, task),
        of,
        text: part,
      };
    },
  });

  const show = reviewView((of) => wholeWanted.set(of));
  reviewed.watch(show);
  tokenizer.onChange(() => show(null));
}

/**
 * @param {(answer: Answer) => void} askForAll
 * @returns {(reviewed: Reviewed | null) => void}
 */
function reviewView(askForAll) {
  const fold = find("#decoded-fold", HTMLDetailsElement);
  const showDecoded = plainTextView(find("#decoded"));
  let differed = fold.open;
  return (reviewed) => {
    showDecoded(reviewed?.review.decoded ?? "");
    find("#decoded-verdict").textContent = "";
    if (!reviewed) return void fill(find("#notices"));

    const { review, of, text } = reviewed;
    const notices = noticesFor(of.layout.tokens, review).map((notice) => [notice]);
    const isPart = text.length < of.input.text.length;
    const sample = plural(of.layout.offsets.toPoint(text.length), "character");
    const rest = isPart && [
      el("span", {}, `Only the first ${sample} were decoded and checked for a round trip.`),
      button("Decode all", () => askForAll(of)),
    ];
    const items = [...notices, rest].map((parts) => parts && el("li", { class: "notice" }, parts));
    fill(find("#notices"), items);

    const differs = review.decoded !== text;
    // Between two such changes, the fold stays as the visitor left it.
    if (differs !== differed) fold.open = differs;
    differed = differs;
    if (!differs && !isPart) find("#decoded-verdict").textContent = ": the same as your text";
  };
}

/**
 * Ends at a line's or a word's end if one is near, since half a word or tag may not round-trip.
 * @param {string} text
 * @param {number} length
 */
function startOf(text, length) {
  if (text.length <= length) return text;
  const ends = ["\n", " "].map((separator) => text.lastIndexOf(separator, length));
  return text.slice(0, ends.find((end) => end > length / 2) ?? length);
}
