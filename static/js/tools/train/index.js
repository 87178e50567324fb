/** The Train tab: BPE learns its merges, one step at a time. */

import { saveImageButton } from "../../pictures/button.js";
import { counters } from "../../ui/counters.js";
import { el, fill } from "../../ui/dom.js";
import { formatNumber, plural } from "../../ui/format.js";
import { noticeList } from "../../ui/notices.js";
import { curve } from "./curve.js";
import { keepingButtons } from "./keeping.js";
import { player } from "./player.js";
import { mountSource } from "./source.js";
import { exampleWord, pairRows, sampleLines, sentence, vocabularyChips } from "./views.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Result } from "../../ui/result.js"
 * @import { Run } from "./types.js"
 */

/**
 * @param {HTMLElement} panel
 * @param {Context} context
 */
export function mount(panel, context) {
  const source = mountSource(panel, context);
  /** @type {Result<Run>} */
  const result = context.result({
    label: "Training",
    inputs: source.fields,
    ask: async (task) => {
      const job = source.job();
      const options = { ...task, jinja: job.jinja };
      return { ...(await context.engine.tool("train.run", job.ids, job.args, options)), job };
    },
    summary: ({ steps }) => plural(steps.length, "merge"),
  });
  result.feedback.element.classList.add("answer-feedback");

  const notices = noticeList();
  result.watch((run) => notices.show(run ? noticesOf(run) : []));
  const left = [source.element, notices.element, keepingButtons(context, result)];
  const right = [result.feedback.element, stepView(context, result)];
  const columns = [
    el("div", { class: "stack" }, left),
    el("div", { class: "stack answer" }, right),
  ];
  fill(panel, el("div", { class: "columns" }, columns));
}

/**
 * @param {Context} context
 * @param {Result<Run>} result
 */
function stepView(context, result) {
  const step = context.field("step", 0);
  const controls = player(step);
  const counts = counters(
    "Vocabulary",
    ["Training", "tokens per word"],
    ["Held out", "tokens per word"],
  );
  const caption = el("p", { class: "step" });
  const pairs = el("ol", { class: "pairs" });
  const chart = curve();
  const example = el("p", { class: "example-word" });
  const sample = el("div", { class: "card tokens-now" });
  const sampleTitle = el("span");
  const vocabulary = el("div", { class: "card entries" });
  const save = saveImageButton(context, () => {
    const { job, steps } = /** @type {Run} */ (result.value);
    const [now, last] = [controls.now(), steps.length];
    const place = `after ${formatNumber(now)} of ${plural(last, "merge")}`;
    return { element, name: `training-step-${now}`, caption: `${job.title} · ${place}` };
  });
  result.onChange(() => save.enable(result.value !== null));

  const element = el(
    "div",
    { class: "stack step-view" },
    el("div", { class: "row" }, counts.element, el("div", { class: "push" }, save.element)),
    controls.element,
    caption,
    el(
      "div",
      { class: "figures" },
      section("Commonest pairs", pairs),
      section("Tokens per word", chart.element),
    ),
    section(sampleTitle, sample, example),
    section("Vocabulary so far, newest first", vocabulary),
  );

  /** @type {Run | null} */
  let shown = null;
  const draw = () => {
    if (!shown) return;
    const now = controls.now();
    const perWord = [shown.training, shown.heldOut].map((values) => values[now]?.toFixed(2) ?? "–");
    counts.show([shown.startSize + now, ...perWord]);
    caption.ariaLive = controls.isQuiet() ? "off" : "polite";
    fill(caption, sentence(shown, now));
    fill(pairs, pairRows(shown, now));
    chart.mark(now);
    fill(example, exampleWord(shown, now));
    fill(sample, sampleLines(shown, now));
    fill(vocabulary, vocabularyChips(shown, now));
  };
  step.onChange(draw);
  result.watch((run) => {
    shown = run;
    element.hidden = !run;
    controls.setLength(run?.steps.length ?? 0);
    if (!run) return;
    chart.show(run);
    fill(sampleTitle, run.isExcerpt ? "The start of the text" : "The text");
    draw();
  });
  return element;
}

/**
 * @param {string | HTMLElement} title
 * @param {...HTMLElement} parts
 */
const section = (title, ...parts) =>
  el("section", { class: "stack" }, el("h2", { class: "heading" }, title), parts);

/** @param {Run} run */
function noticesOf({ scripts, addedCharacters, cutsAtMarks, heldOut, notes }) {
  return [
    ...notes,
    scripts && `New entries are kept to ${scripts}, so text in other scripts keeps its ids.`,
    addedCharacters &&
      `Before the first merge, the tokenizer got ${plural(addedCharacters, "character")} that it lacked.`,
    cutsAtMarks &&
      "This tokenizer cuts words at their marks, which limits the gain. Try “Keep marks with their letters”.",
    !heldOut.length && "The text has too few lines to hold some out, so there is only one curve.",
  ];
}
