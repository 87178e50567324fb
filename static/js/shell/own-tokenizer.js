import { announce } from "../ui/announce.js";
import { find } from "../ui/dom.js";
import { Feedback } from "../ui/feedback.js";
import { onDrop, onPick, onTokenizerDrop } from "../ui/files.js";
import { formatSize } from "../ui/format.js";
import { entryOf } from "./picker.js";

/**
 * @import { Engine } from "../engine/engine.js"
 * @import { Field } from "../ui/field.js"
 */

/**
 * The dialog that adds a visitor's tokenizer.
 * @param {Engine} engine
 * @param {Field<string>} tokenizer
 * @returns {(files: File[]) => void} opens the dialog and adds these files
 */
export function mountOwnTokenizer(engine, tokenizer) {
  const dialog = find("#own", HTMLDialogElement);
  const feedback = new Feedback(engine, find("#own-feedback"));
  const pattern = find("#own-pattern", HTMLInputElement);
  /** Kept after a refusal, so that a pattern can be given without picking them again. */
  let pending = /** @type {File[]} */ ([]);

  /**
   * @param {string} label
   * @param {() => Promise<string>} work
   */
  const add = async (label, work) => {
    feedback.progress(label);
    const id = await feedback.run(label, work, () => add(label, work));
    if (id === null) return;
    pending = [];
    dialog.close();
    tokenizer.set(id);
    announce(`Now using ${entryOf(engine, id).name}.`);
  };

  /** @param {File[]} files */
  const addFiles = (files) => {
    if (!dialog.open) dialog.showModal();
    pending = files;
    const options = { pattern: pattern.value || undefined };
    const names = files.map(({ name }) => name).join(", ");
    add(`Reading ${names}`, () => engine.addOwn(files, options));
  };

  find("#own-open").addEventListener("click", () => {
    feedback.clear();
    dialog.showModal();
  });
  onPick(find("#own-files", HTMLInputElement), addFiles);
  onDrop(dialog, addFiles);
  onTokenizerDrop(addFiles);
  onSubmit("#own-ranks", () => (pending.length ? addFiles(pending) : find("#own-files").click()));
  onSubmit("#own-hub", () => {
    const hubId = find("#own-hub-id", HTMLInputElement).value.trim();
    const label = `Fetching ${hubId} from ${find("#own-hub-host").textContent}`;
    /** @param {number} loaded */
    const onProgress = (loaded) => feedback.progress(`${label}: ${formatSize(loaded)}`);
    add(label, () => engine.addFromHub(hubId, { onProgress }));
  });
  return addFiles;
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
