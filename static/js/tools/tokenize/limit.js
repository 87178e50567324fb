import { bind, button } from "../../ui/controls.js";
import { el, fill, find } from "../../ui/dom.js";
import { unfoldWhen } from "../../ui/folds.js";
import { formatNumber, plural } from "../../ui/format.js";
import { segmentsOf } from "./details.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Field } from "../../ui/field.js"
 * @import { Result } from "../../ui/result.js"
 * @import { TokenRange } from "../../ui/tokens/token-view.js"
 * @import { Answer } from "./answer.js"
 * @import { Segment } from "./details.js"
 */

const RIGHT_TO_LEFT = /^[^\p{L}\p{N}]*[\p{sc=Arab}\p{sc=Hebr}\p{sc=Syrc}\p{sc=Thaa}\p{sc=Nkoo}]/u;

/**
 * The tokens that a limit drops. As in transformers' truncation, the template's tokens stay, and
 * the longer text of a pair is cut first.
 * @param {Answer} answer
 * @param {number} limit 0 for none
 * @returns {Segment[]}
 */
function cutsAt(answer, limit) {
  const excess = answer.layout.tokens.ids.length - limit;
  if (limit <= 0 || excess <= 0) return [];
  const segments = segmentsOf(answer);
  const [first, second = 0] = segments.map(({ from, to }) => to - from);
  const room = Math.max(0, first + second - excess);
  const shorter = Math.min(first, second, Math.floor(room / 2));
  const kept = first <= second ? [shorter, room - shorter] : [room - shorter, shorter];
  return segments
    .map(({ from, to }, at) => ({ from: from + kept[at], to }))
    .filter(({ from, to }) => from < to);
}

/**
 * @param {Answer} answer
 * @param {number} limit
 * @returns {(range: TokenRange) => string} the classes of the tokens that are dropped
 */
export function limitMarker(answer, limit) {
  const { tokens, offsets } = answer.layout;
  const cuts = cutsAt(answer, limit);
  return ({ first, count }) => {
    const cut = cuts.find(({ from, to }) => first + count > from && first < to);
    if (!cut) return "";
    if (first > cut.from) return "over-limit";
    const start = offsets.toUnit(tokens.starts[first]);
    const leftwards = RIGHT_TO_LEFT.test(tokens.text.slice(start, start + 20));
    return `over-limit first-over-limit${leftwards ? " right-to-left" : ""}`;
  };
}

/**
 * @param {Context} context
 * @param {Result<Answer>} answer
 * @param {Field<number>} limit
 * @param {(index: number) => void} reveal
 */
export function mountLimit(context, answer, limit, reveal) {
  bind(find("#limit", HTMLInputElement), limit);
  unfoldWhen(find("#limit-fold", HTMLDetailsElement), [limit], () => limit.value > 0);
  offerModelLimit(context, limit);

  const verdict = find("#limit-verdict");
  /** @param {number} index */
  const show = (index) => {
    if (context.view.value === "hide") context.view.set("text");
    reveal(index);
    find("#panes").scrollIntoView({ block: "nearest" });
  };
  /** @param {Answer | null} shown */
  const update = (shown) => {
    if (shown && limit.value > 0) fill(verdict, judge(shown, limit.value, show));
    else if (verdict.firstChild) fill(verdict);
  };
  answer.watch(update);
  limit.onChange(() => update(answer.value));
}

/**
 * @param {Answer} answer
 * @param {number} limit
 * @param {(index: number) => void} show
 */
function judge(answer, limit, show) {
  const { ids, starts } = answer.layout.tokens;
  if (ids.length <= limit) return `Fits, with ${formatNumber(limit - ids.length)} to spare`;
  const [cut] = cutsAt(answer, limit);
  let over = `${plural(ids.length - limit, "token")} over`;
  if (cut && answer.input.textPair) over += ": the longer text is cut first";
  else if (cut) over += `: cut after ${plural(starts[cut.from], "character")}`;
  return [el("span", { class: "over" }, over), cut && button("Show", () => show(cut.from))];
}

/**
 * @param {Context} context
 * @param {Field<number>} limit
 */
function offerModelLimit({ engine, tokenizer }, limit) {
  const offer = find("#model-limit");
  const most = () => engine.entry(tokenizer.value).info.modelMaxLength ?? 0;
  const update = () => {
    offer.hidden = !most() || most() === limit.value;
    offer.textContent = `Use the model's maximum, ${formatNumber(most())}`;
  };
  offer.addEventListener("click", () => {
    find("#limit").focus();
    limit.set(most());
  });
  tokenizer.watch(update);
  limit.onChange(update);
}
