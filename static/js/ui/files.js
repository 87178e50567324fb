/** Files that a visitor picks or drops. They are read on the device and sent nowhere. */

import { el } from "./dom.js";
import { formatSize } from "./format.js";

/** @import { Engine } from "../engine/engine.js" */

// The core's limit on characters, at four bytes each: a larger file is refused unread.
const MAX_TEXT_FILE_BYTES = 40_000_000;
const TOKENIZER_DROP = "tokplay-tokenizer-drop";

/**
 * @param {string} label
 * @param {(files: File[]) => unknown} onFiles
 * @param {{accept?: string, multiple?: boolean}} [options]
 */
export function fileButton(label, onFiles, options = {}) {
  const input = el("input", { type: "file", ...options });
  return el("label", { class: "button" }, label, onPick(input, onFiles));
}

/**
 * @param {HTMLInputElement} input
 * @param {(files: File[]) => unknown} onFiles
 */
export function onPick(input, onFiles) {
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    input.value = ""; // so that the same file can be picked again
    if (files.length) onFiles(files);
  });
  return input;
}

/**
 * Accept files dropped on `zone`. The innermost zone gets them.
 * @param {HTMLElement} zone
 * @param {(files: File[]) => unknown} onFiles
 */
export function onDrop(zone, onFiles) {
  /** @param {DragEvent} event */
  const claim = (event) => {
    if (event.defaultPrevented || !event.dataTransfer?.types.includes("Files")) return false;
    event.preventDefault();
    return true;
  };
  zone.addEventListener("dragover", (event) => zone.classList.toggle("dropping", claim(event)));
  zone.addEventListener("dragleave", () => zone.classList.remove("dropping"));
  zone.addEventListener("drop", (event) => {
    zone.classList.remove("dropping");
    const files = [...(event.dataTransfer?.files ?? [])];
    if (claim(event) && files.length) onFiles(files);
  });
}

/**
 * Accept text files dropped on `zone`. A tokenizer goes to `onTokenizerDrop` wherever it lands.
 * @param {HTMLElement} zone
 * @param {(files: File[]) => unknown} onFiles
 */
export function onTextDrop(zone, onFiles) {
  onDrop(zone, async (files) => {
    const verdicts = await Promise.all(files.map(isTokenizerFile));
    if (verdicts.includes(true)) dispatchEvent(new CustomEvent(TOKENIZER_DROP, { detail: files }));
    else onFiles(files);
  });
}

/** @param {(files: File[]) => unknown} onFiles */
export function onTokenizerDrop(onFiles) {
  addEventListener(TOKENIZER_DROP, (event) => onFiles(/** @type {CustomEvent} */ (event).detail));
}

/** @param {File} file */
async function isTokenizerFile(file) {
  if (/tokenizer.*\.(json|model)$|\.(tiktoken|safetensors|gguf)$/i.test(file.name)) return true;
  if (!/\.json$/i.test(file.name)) return false;
  const start = file.slice(0, 4000);
  // A file that cannot be read gets its message from the zone. NULs are UTF-16's other bytes.
  const text = await start.text().catch(() => "");
  return /"added_tokens"\s*:\s*\[/.test(text.replaceAll("\0", ""));
}

/**
 * A text file's characters, whatever its encoding, with its line ends untouched.
 * @param {Engine} engine
 * @param {File} file
 * @param {import("../engine/types.js").Task} [task]
 * @returns {Promise<string>}
 */
export async function readTextFile(engine, file, task) {
  if (file.size > MAX_TEXT_FILE_BYTES) {
    throw new Error(
      `${file.name} is ${formatSize(file.size)}, and the limit is ` +
        `${formatSize(MAX_TEXT_FILE_BYTES)}. Open a part of it.`,
    );
  }
  return engine.tool("tokenize.read_text", [], { data: file, name: file.name }, task);
}
