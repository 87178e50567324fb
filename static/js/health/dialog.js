/** The findings of `tokplay check`, for the chosen tokenizer. */

import { button } from "../ui/controls.js";
import { el, fill } from "../ui/dom.js";
import { Feedback } from "../ui/feedback.js";
import { formatNumber, plural } from "../ui/format.js";
import { drawExample } from "./example.js";

/**
 * @import { Shared } from "../shell/tools.js"
 * @import { Example } from "./example.js"
 *
 * @typedef {object} Finding
 * @property {string} code
 * @property {(typeof SEVERITIES)[number]} severity
 * @property {string} summary
 * @property {string} consequence
 * @property {string} fix
 * @property {Example[]} examples
 */

const SEVERITIES = /** @type {const} */ (["error", "warning", "note"]);
const FIRST_EXAMPLES = 5;
const EXAMPLES_AT_ONCE = 1000;

/** @type {Map<string, Finding[]>} */
const checked = new Map();

/** @param {Shared} shared */
export function showHealth(shared) {
  const { engine, tokenizer } = shared;
  const { id, name, info } = engine.entry(tokenizer.value);
  const feedback = new Feedback(engine);
  const tally = el("p", { role: "status" });
  const list = el("ul", { class: "stack" });
  /** @type {HTMLDialogElement} */
  const dialog = el(
    "dialog",
    { id: "health", "aria-labelledby": "health-title", closedby: "any" },
    el(
      "div",
      { class: "stack" },
      el(
        "div",
        { class: "row" },
        el("h2", { id: "health-title" }, `Health of ${name}`),
        button("Close", () => dialog.close()),
      ),
      feedback.element,
      tally,
      list,
      el(
        "p",
        { class: "muted" },
        el("code", {}, "tokplay check"),
        " runs these checks in CI. It also tries a corpus of yours, and compares a folder's " +
          "tokenizer.json with transformers.",
      ),
    ),
  );

  /** @param {Example} example */
  const opener = ({ text, messages }) => {
    const link = linkTo({ text, messages }, shared.manifest.tools);
    return (
      link &&
      button(`Open in ${link.title}`, () => {
        dialog.close();
        shared.open({ ...link.values, tokenizer: id });
      })
    );
  };
  const check = async () => {
    /** @type {Finding[] | null} */
    const findings =
      checked.get(id) ??
      (await feedback.run(
        "Checking",
        (task) =>
          engine.tool("health.findings", [id], {}, { ...task, jinja: info.hasChatTemplate }),
        check,
      ));
    if (!findings) return;
    checked.set(id, findings);
    tally.textContent = countFindings(findings);
    fill(list, ...findings.map((finding) => drawFinding(finding, opener)));
  };

  // Back and links can change the tokenizer under a modal dialog.
  const close = () => dialog.close();
  addEventListener("popstate", close);
  dialog.addEventListener("close", () => {
    removeEventListener("popstate", close);
    feedback.reset();
    dialog.remove();
  });
  document.body.appendChild(dialog).showModal();
  check();
}

/** @param {Finding[]} findings */
function countFindings(findings) {
  if (!findings.length) return "No defects found.";
  const counts = SEVERITIES.map((it) =>
    plural(findings.filter(({ severity }) => severity === it).length, it),
  );
  return `${counts.join(", ")}. An error breaks training or inference; a warning can waste a run.`;
}

/**
 * The tab that shows an example best, of those that this site has.
 * @param {Omit<Example, "result">} example
 * @param {string[]} tools
 * @returns {{title: string, values: Record<string, string>} | undefined}
 */
function linkTo({ text, messages }, tools) {
  if (messages && tools.includes("chat")) {
    const chat = { "chat.messages": JSON.stringify(messages), "chat.addGenerationPrompt": "0" };
    return { title: "Chat", values: { tool: "chat", ...chat } };
  }
  const title = ["Explain", "Tokenize"].find((it) => tools.includes(it.toLowerCase()));
  return text && title ? { title, values: { tool: title.toLowerCase(), text } } : undefined;
}

/**
 * @param {Finding} finding
 * @param {(example: Example) => HTMLElement | undefined} opener
 */
function drawFinding({ code, severity, summary, consequence, fix, examples }, opener) {
  return el(
    "li",
    { class: "stack finding", "data-severity": severity, "data-code": code },
    el(
      "p",
      {},
      el("span", { class: "severity" }, severity),
      " ",
      el("code", { class: "muted" }, code),
    ),
    el("p", {}, el("strong", {}, summary), " ", consequence),
    examples.length > 0 && drawExamples(examples, opener),
    el("p", {}, el("strong", {}, "Fix: "), fix),
  );
}

/**
 * The first few, and a button that adds the others.
 * @param {Example[]} examples
 * @param {(example: Example) => HTMLElement | undefined} opener
 */
function drawExamples(examples, opener) {
  const list = el("ul", { class: "cases", tabindex: -1 });
  /** @param {number} count */
  const show = (count) => {
    const next = examples.slice(list.childElementCount, list.childElementCount + count);
    list.append(...next.map((example) => el("li", {}, drawExample(example), opener(example))));
    const left = examples.length - list.childElementCount;
    more.textContent = `Show ${formatNumber(Math.min(left, EXAMPLES_AT_ONCE))} more`;
    more.hidden = !left;
  };
  const more = button("", () => {
    show(EXAMPLES_AT_ONCE);
    if (more.hidden) list.focus({ preventScroll: true });
  });
  show(FIRST_EXAMPLES);
  return el("div", {}, list, more);
}
