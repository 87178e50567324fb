import { announce } from "../ui/announce.js";
import { find } from "../ui/dom.js";
import { Feedback } from "../ui/feedback.js";
import { identifyFiles, onDrop, onPick } from "../ui/files.js";

/**
 * @import { Engine } from "../engine/engine.js"
 * @import { Task } from "../engine/types.js"
 * @import { Field } from "../ui/field.js"
 */

/** Kinds of file that are a tokenizer by themselves. */
const WHOLE = ["tokenizer.json", "tekken", "ranks", "sentencepiece", "vocab.txt"];
const HALVES = ["vocab.json", "merges"];
const NOT_SAVED =
  "The browser's storage is full or blocked, so this tokenizer lasts only until you reload.";

/**
 * The dialog that adds a visitor's tokenizer. Closing it cancels what it is doing.
 * @param {Engine} engine
 * @param {Field<string>} tokenizer
 * @param {Feedback} pageFeedback
 */
export function mountOwnTokenizer(engine, tokenizer, pageFeedback) {
  const dialog = find("#own", HTMLDialogElement);
  const feedback = new Feedback(engine, find("#own-feedback"));
  const pattern = find("#own-pattern", HTMLInputElement);
  /** Kept after a refusal, so that a pattern or a missing half can follow. */
  let pending = /** @type {File[]} */ ([]);

  /**
   * @param {string} label
   * @param {(task: Task) => Promise<string>} work
   */
  const add = async (label, work) => {
    if (!dialog.open) dialog.showModal();
    feedback.progress(label);
    const id = await feedback.run(label, work, () => add(label, work));
    if (id === null || !dialog.open) return;
    dialog.close();
    pattern.value = "";
    tokenizer.set(id);
    const { name, saved } = engine.entry(id);
    announce(`Now using ${name}.`);
    if (!saved) pageFeedback.note(NOT_SAVED);
  };

  /** @param {File[]} files */
  const addFiles = (files) => {
    const earlier = pending;
    add(`Reading ${files.map(({ name }) => name).join(", ")}`, async (task) => {
      const identities = await identifyFiles(engine, [...files, ...earlier], task);
      const kinds = identities.map(({ kind }) => kind);
      const [now, before] = [kinds.slice(0, files.length), kinds.slice(files.length)];
      const completes = HALVES.every((half) => now.includes(half) !== before.includes(half));
      pending =
        completes && !WHOLE.some((kind) => now.includes(kind)) ? [...earlier, ...files] : files;
      const several = now.every((kind) => kind === now[0] && WHOLE.includes(kind));
      const options = { ...task, pattern: pattern.value || undefined };
      let id = "";
      for (const group of several ? files.map((file) => [file]) : [pending]) {
        id = await engine.addOwn(group, options);
      }
      return id;
    });
  };

  /** @param {string} model its id on the hub, or its address */
  const fetchFromHub = (model) => {
    find("#own-hub-id", HTMLInputElement).value = model;
    const label = `Fetching from ${find("#own-hub-host").textContent}`;
    add(label, (task) => engine.addFromHub(model, task));
  };

  document.querySelector("#own-open")?.addEventListener("click", () => dialog.showModal());
  dialog.addEventListener("close", () => {
    if (dialog.open) return; // A drop has opened it again since.
    pending = [];
    feedback.reset();
  });
  onPick(find("#own-files", HTMLInputElement), addFiles);
  onDrop(dialog, addFiles);
  onSubmit("#own-ranks", () => (pending.length ? addFiles(pending) : find("#own-files").click()));
  onSubmit("#own-hub", () => fetchFromHub(find("#own-hub-id", HTMLInputElement).value));
  return { addFiles, fetchFromHub };
}

/**
 * @param {string} selector a form, which the site's author may have turned off
 * @param {() => unknown} submit
 */
function onSubmit(selector, submit) {
  document.querySelector(selector)?.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
}
