import { find } from "../ui/dom.js";
import { Feedback } from "../ui/feedback.js";
import { formatSize } from "../ui/format.js";

/** @import { Engine } from "../engine/engine.js" */

/**
 * How the loading of Python and of the tokenizer goes.
 * @param {Engine} engine
 */
export function mountStatus(engine) {
  const failure = new Feedback(engine, find("#engine-feedback"));
  const update = () => showStatus(engine, failure);
  engine.addEventListener("status", update);
  update();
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
