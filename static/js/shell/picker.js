import { el, fill, find } from "../ui/dom.js";
import { Feedback } from "../ui/feedback.js";
import { formatNumber, formatSize } from "../ui/format.js";

/**
 * @import { Engine } from "../engine/engine.js"
 * @import { Field } from "../ui/field.js"
 */

/**
 * The choice of tokenizer, its size, and how its loading goes.
 * @param {Engine} engine
 * @param {Field<string>} tokenizer
 */
export function mountPicker(engine, tokenizer) {
  const picker = find("#tokenizer", HTMLSelectElement);
  // A choice made before this script arrived counts.
  if (!picker.selectedOptions[0].defaultSelected) tokenizer.set(picker.value);
  picker.addEventListener("change", () => tokenizer.set(picker.value));
  engine.addEventListener("list", () => {
    const options = engine.list().map(({ id, name }) => el("option", { value: id }, name));
    fill(picker, options).value = tokenizer.value;
  });
  tokenizer.watch((id) => {
    picker.value = id;
    const { vocabSize, baseVocabSize, addedTokens } = entryOf(engine, id).info;
    find("#vocabulary-size").textContent = formatNumber(vocabSize);
    find("#vocabulary-parts").textContent =
      `${formatNumber(baseVocabSize)} base, ${formatNumber(addedTokens)} added`;
  });

  const failure = new Feedback(engine, find("#engine-feedback"));
  const update = () => showStatus(engine, failure);
  engine.addEventListener("status", update);
  update();
}

/**
 * @param {Engine} engine
 * @param {string} id
 */
export function entryOf(engine, id) {
  const entry = engine.list().find((candidate) => candidate.id === id);
  if (!entry) throw new Error(`This site has no tokenizer “${id}”.`);
  return entry;
}

/**
 * @param {Engine} engine
 * @param {Feedback} failure
 */
function showStatus(engine, failure) {
  const { phase, id, loaded = 0, total = 0, message } = engine.status;
  const name = engine.list().find((entry) => entry.id === id)?.name ?? "the tokenizer";
  const label = {
    booting: "Starting Python",
    loading: `Loading ${name}`,
    ready: "Ready",
    restarting: "Restarting Python",
    failed: "Not running",
  }[phase];
  find("#status").dataset.phase = phase;
  const words = find("#status-label");
  if (words.textContent !== label) words.textContent = label;

  const bar = find("#status progress", HTMLProgressElement);
  const downloading = loaded < total;
  if (downloading) bar.value = loaded / total;
  else bar.removeAttribute("value");
  find("#status-bytes").textContent = downloading
    ? `${formatSize(loaded)} of ${formatSize(total)}`
    : "";

  if (phase === "failed") failure.error(message, () => engine.retry());
  else failure.clear();
}
