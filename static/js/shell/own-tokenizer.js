import { announce } from "../ui/announce.js";
import { find } from "../ui/dom.js";
import { Feedback } from "../ui/feedback.js";
import { identifyFiles, onDrop, onPick } from "../ui/files.js";
import { isInFolder, pathOf } from "../ui/folders.js";

/**
 * @import { Engine } from "../engine/engine.js"
 * @import { Task } from "../engine/types.js"
 * @import { Field } from "../ui/field.js"
 * @typedef {{name: string | null, parts: {index: number, size: number | null}[]}} Found
 */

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

  /**
   * @param {File[]} files
   * @param {Task} task
   * @returns {Promise<string>} the id of the last tokenizer among them
   */
  const addEach = async (files, task) => {
    /** @type {Found[]} */
    const found = await engine.tool("own.tokenizers", [], { files }, task);
    const options = { ...task, pattern: pattern.value || undefined };
    let id = "";
    for (const { name, parts } of found) {
      const needed = parts.map(({ index, size }) => startOf(files[index], size));
      id = await engine.addOwn(needed, { ...options, name: name ?? undefined });
    }
    return id;
  };

  /**
   * Settings join the visitor's tokenizer that is in use. The result is a new tokenizer, which
   * takes the old one's place unless a file of that would be lost.
   * @param {File[]} settings
   * @param {Task} task
   */
  const join = async (settings, task) => {
    const { id: oldId, name } = engine.entry(tokenizer.value);
    const old = await engine.ownFiles(oldId);
    const kept = old.files.filter((file) => !settings.some((other) => other.name === file.name));
    const id = await engine.addOwn([...kept, ...settings], { ...task, pattern: old.pattern, name });
    tokenizer.set(id);
    if (id !== oldId && kept.length === old.files.length) {
      await engine.removeOwn(oldId);
      await engine.renameOwn(id, name);
    }
    pageFeedback.note(`${namesOf(settings)} joined ${engine.entry(id).name}.`);
    return id;
  };

  /** @param {File[]} files */
  const addFiles = (files) => {
    const earlier = pending;
    add(`Reading ${namesOf(files)}`, async (task) => {
      pending = files;
      if (files.some(isInFolder)) return addEach(files, task);
      const identities = await identifyFiles(engine, [...files, ...earlier], task);
      const [now, before] = [identities.slice(0, files.length), identities.slice(files.length)];
      const areSettings = now.every(({ isSettings }) => isSettings);
      const waits = before.some(({ kind }) => kind === "ranks" || HALVES.includes(kind));
      if (areSettings && !waits && engine.entry(tokenizer.value).own) return join(files, task);
      const isNew = now.some(({ kind, isSettings }) => !isSettings && !HALVES.includes(kind));
      const repeats = now.some(({ kind }) => before.some((other) => other.kind === kind));
      if (waits && !isNew && !repeats) pending = [...earlier, ...files];
      return addEach(pending, task);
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
  onPick(find("#own-folder", HTMLInputElement), addFiles);
  onDrop(dialog, addFiles);
  onSubmit("#own-ranks", () => (pending.length ? addFiles(pending) : find("#own-files").click()));
  onSubmit("#own-hub", () => fetchFromHub(find("#own-hub-id", HTMLInputElement).value));
  return { addFiles, fetchFromHub };
}

/** @param {File[]} files */
const namesOf = (files) => [...new Set(files.map((file) => pathOf(file).split("/")[0]))].join(", ");

/**
 * The start of a file, or all of it, under a name without folders.
 * @param {File} file
 * @param {number | null} size
 */
const startOf = (file, size) =>
  new File([file.slice(0, size ?? file.size)], file.name.replace(/.*\//, ""));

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
