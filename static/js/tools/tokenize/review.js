import { bind, button } from "../../ui/controls.js";
import { el, fill, find } from "../../ui/dom.js";
import { Feedback } from "../../ui/feedback.js";
import { plural } from "../../ui/format.js";
import { plainTextView } from "../../ui/plain-text.js";
import { noticesFor } from "./notices.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Field } from "../../ui/field.js"
 * @import { Answer } from "./index.js"
 */

// Decoding shares the worker with typing, so it waits for a pause and takes only the text's start.
// The rest follows after a longer pause or, where that would hold up a keystroke, on request.
const PAUSE_MILLISECONDS = 200;
const LONG_PAUSE_MILLISECONDS = 1000;
const SAMPLE_CHARACTERS = 5000;
const MOST_UNASKED_CHARACTERS = 200_000;

/**
 * The decoded text, and notices on what changes a count unseen.
 * @param {Context} context
 * @param {Field<Answer | null>} answer
 */
export function mountReview({ engine, field }, answer) {
  const skip = field("skipSpecialTokens", false);
  bind(find("#skip-special-tokens", HTMLInputElement), skip);
  const feedback = new Feedback(engine, find("#decoded-feedback"));
  const showDecoded = plainTextView(find("#decoded"));

  let timer = 0;
  /** @param {boolean} whole */
  const update = async (whole) => {
    clearTimeout(timer);
    const shown = answer.value;
    if (!shown) return;
    const { tokens, offsets } = shown.layout;
    const text = whole ? tokens.text : startOf(tokens.text, offsets.toUnit(SAMPLE_CHARACTERS));
    const args = { text, ...shown.options, skipSpecialTokens: skip.value };
    const ask = () => engine.tool("tokenize.review", [shown.tokenizer], args, { latest: "review" });
    const review = await feedback.run("Decoding", ask, () => update(whole));
    if (!review || shown !== answer.value) return;

    showDecoded(review.decoded);
    const notices = noticesFor(tokens, review).map((notice) =>
      el("li", { class: "notice" }, notice),
    );
    fill(find("#notices"), notices);
    if (text.length === tokens.text.length) return;
    if (tokens.characters <= MOST_UNASKED_CHARACTERS) {
      timer = setTimeout(() => update(true), LONG_PAUSE_MILLISECONDS);
    } else {
      const sample = plural(offsets.toPoint(text.length), "character");
      feedback.note(
        el("span", {}, `Only the first ${sample} were decoded and checked for a round trip.`),
        button("Decode all", () => update(true)),
      );
    }
  };

  answer.watch((shown) => {
    clearTimeout(timer);
    if (shown) timer = setTimeout(() => update(false), PAUSE_MILLISECONDS);
    else {
      showDecoded("");
      fill(find("#notices"));
      feedback.clear();
    }
  });
  skip.onChange(() => update(false));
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
