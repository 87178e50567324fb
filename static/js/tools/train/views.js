/** One step of a run: its pairs, its text and its vocabulary. */

import { bar } from "../../ui/bar.js";
import { el } from "../../ui/dom.js";
import { formatNumber, formatPiece, plural } from "../../ui/format.js";
import { chip } from "../../ui/tokens/chip.js";

/** @import { Run } from "./types.js" */

const LISTED_ENTRIES = 150;
const MERGED_AWAY = -1;

/**
 * @param {Run} run
 * @param {number} id
 */
const label = (run, id) => run.labels[id].replaceAll(" ", "␣");

/**
 * A token keeps its tint through all steps.
 * @param {Run} run
 * @param {number} id
 */
const token = (run, id) => chip(label(run, id), id);

/**
 * @param {Run} run
 * @param {number[]} pair
 */
const marked = (run, [left, right]) =>
  el("mark", { class: "pair" }, token(run, left), token(run, right));

/**
 * @param {Run} run
 * @param {number} now
 */
export function sentence(run, now) {
  const step = run.steps[now];
  if (!step) {
    const reason = run.ranOut ? "no pair is left that occurs twice" : "the vocabulary is full";
    return `Training ends after ${plural(now, "merge")}: ${reason}.`;
  }
  const [left, right, count] = step.pairs[0];
  /** @param {number} id */
  const quote = (id) => `“\u2068${formatPiece(label(run, id))}\u2069”`;
  return (
    `Merge ${formatNumber(now + 1)} of ${formatNumber(run.steps.length)} will join ` +
    `${quote(left)} and ${quote(right)}, which stand side by side ${plural(count, "time")}.`
  );
}

/**
 * @param {Run} run
 * @param {number} now
 */
export function pairRows(run, now) {
  const pairs = run.steps[now]?.pairs ?? [];
  return pairs.map(([left, right, count], rank) =>
    el(
      "li",
      { class: rank === 0 && "chosen" },
      el("span", { dir: "auto" }, token(run, left), token(run, right)),
      el("span", {}, bar(count / pairs[0][2])),
      el("span", { class: "count" }, formatNumber(count)),
    ),
  );
}

/**
 * The sample with the recorded merges put in, and the next one marked.
 * @param {Run} run
 * @param {number} now
 */
export function sampleLines(run, now) {
  const ids = run.sample.flat();
  /** @param {number} place */
  const following = (place) => {
    let next = place + 1;
    while (ids[next] === MERGED_AWAY) next++;
    return next;
  };
  for (let made = 0; made < now; made++) {
    for (const place of run.steps[made].places) {
      ids[following(place)] = MERGED_AWAY;
      ids[place] = run.firstMerged + made;
    }
  }

  const { places = [], pairs = [] } = run.steps[now] ?? {};
  const chosen = new Set(places);
  let [place, end] = [0, 0];
  return run.sample.map((line) => {
    const parts = [];
    for (end += line.length; place < end; place = following(place)) {
      parts.push(chosen.has(place) ? marked(run, pairs[0]) : token(run, ids[place]));
      if (chosen.has(place)) place = following(place);
    }
    return el("p", { dir: "auto" }, parts);
  });
}

/**
 * A word with the next pair, for a step at which the sample has none.
 * @param {Run} run
 * @param {number} now
 */
export function exampleWord(run, now) {
  const step = run.steps[now];
  if (!step?.example) return [];
  const [before, after] = step.example.map((ids) => ids.map((id) => token(run, id)));
  const word = el("span", { dir: "auto" }, before, marked(run, step.pairs[0]), after);
  return [el("span", { class: "muted" }, "Further on: "), word];
}

/**
 * The newest first.
 * @param {Run} run
 * @param {number} now
 */
export function vocabularyChips(run, now) {
  const end = run.firstMerged + now;
  const length = Math.min(end - run.firstListed, LISTED_ENTRIES);
  const chips = Array.from({ length }, (_, age) => token(run, end - 1 - age));
  if (now > 0) chips[0].classList.add("newest");
  const others = run.startSize + now - length;
  const rest = length
    ? `and ${formatNumber(others)} more`
    : `${formatNumber(others)} to start with`;
  return [...chips, others > 0 && el("span", { class: "muted" }, ` ${rest}`)];
}
