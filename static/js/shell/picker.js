import { fill, find } from "../ui/dom.js";
import { formatNumber } from "../ui/format.js";
import { drawList } from "./picker/list.js";
import { mountStatus } from "./status.js";

/**
 * @import { Engine } from "../engine/engine.js"
 * @import { Manifest } from "../engine/types.js"
 * @import { Field } from "../ui/field.js"
 */

const MARGIN_PIXELS = 4;

/**
 * The button that names the tokenizer, and the searchable list that it opens.
 * @param {Engine} engine
 * @param {Field<string>} tokenizer
 * @param {{manifest: Manifest, own: {fetchFromHub: (address: string) => void}}} site
 */
export function mountPicker(engine, tokenizer, { manifest, own }) {
  const opener = find("#tokenizer");
  const dialog = find("#picker", HTMLDialogElement);
  const query = find("#picker-search", HTMLInputElement);
  const list = find("#picker-list");

  /** @type {<Argument>(action: (argument: Argument) => void) => (argument: Argument) => void} */
  const closing = (action) => (argument) => {
    dialog.close();
    action(argument);
  };
  const hub = manifest.hub ? { url: manifest.hub, fetch: closing(own.fetchFromHub) } : undefined;
  const choose = closing((/** @type {string} */ id) => tokenizer.set(id));
  const draw = () => {
    fill(list, drawList(engine, query.value, { current: tokenizer.value, choose, hub }));
  };

  opener.addEventListener("click", () => {
    const { left, bottom } = opener.getBoundingClientRect();
    dialog.style.setProperty("--left", `${left}px`);
    dialog.style.setProperty("--top", `${Math.max(0, bottom) + MARGIN_PIXELS}px`);
    query.value = "";
    draw();
    dialog.showModal();
    const current = find("[aria-current=true]", HTMLElement, list);
    current.scrollIntoView({ block: "nearest" });
    // A phone's keyboard would cover the list.
    if (matchMedia("(pointer: coarse)").matches) current.focus();
  });
  query.addEventListener("input", draw);
  dialog.addEventListener("keydown", (event) => steer(event, query, list));
  // These land on the backdrop, as does the second half of a double click on the button.
  dialog.addEventListener("mousedown", (event) => {
    if (event.target === dialog) event.preventDefault();
  });
  dialog.addEventListener("click", (event) => {
    if (event.target === dialog && event.detail < 2) dialog.close();
  });
  find("#picker-own").addEventListener(
    "click",
    closing(() => find("#own-open").click()),
  );

  engine.addEventListener("list", () => {
    showChoice(engine, tokenizer.value);
    if (!dialog.open) return;
    draw();
    query.focus();
  });
  tokenizer.watch((id) => showChoice(engine, id));
  mountStatus(engine);
}

/**
 * @param {Engine} engine
 * @param {string} id
 */
function showChoice(engine, id) {
  const entry = engine.entry(id);
  const { vocabSize, baseVocabSize, addedTokens } = entry.info;
  find("#tokenizer-name").textContent = entry.name;
  find("#vocabulary-size").textContent = formatNumber(vocabSize);
  find("#tokenizer-notice").textContent = entry.notices?.join(" · ") ?? "";
  find("#tokenizer").title =
    `${entry.name}: ${formatNumber(baseVocabSize)} base entries and ${formatNumber(addedTokens)} added`;
}

/**
 * Up and Down move between the search box and the options, and Enter takes the one that is named.
 * @param {KeyboardEvent} event
 * @param {HTMLInputElement} query
 * @param {HTMLElement} list
 */
function steer(event, query, list) {
  const stops = [
    query,
    .../** @type {NodeListOf<HTMLElement>} */ (list.querySelectorAll(".option")),
  ];
  const at = stops.indexOf(/** @type {HTMLElement} */ (event.target));
  if (at < 0 || event.isComposing) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    stops.at((at + step) % stops.length)?.focus();
  } else if (event.key === "Enter" && at === 0) {
    event.preventDefault();
    stops.find((stop) => stop.matches(".first"))?.click();
  } else if (/^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey) query.focus();
}
