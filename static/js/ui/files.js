/** Files that a visitor picks or drops. They are read on the device and sent nowhere. */

import { el } from "./dom.js";
import { filesOfFolders } from "./folders.js";
import { formatSize } from "./format.js";

/**
 * @import { Engine } from "../engine/engine.js"
 * @import { Task } from "../engine/types.js"
 *
 * @typedef {object} Zone A part of a tab that takes text files.
 * @property {HTMLElement} element
 * @property {(files: File[]) => unknown} onFiles
 * @property {boolean} [many] whether it takes several at once
 * @property {string[]} [alsoTakes] kinds that are not plain text, such as "archive"
 *
 * @typedef {object} Identity What tokplay_core.formats.identify gives.
 * @property {string} kind
 * @property {"tokenizer" | "dataset" | "text" | "other"} use
 * @property {string} description
 * @property {string} advice
 * @property {boolean} isSettings whether it can join a tokenizer, as a config or a template can
 */

// The core's limit on characters, at four bytes each: a larger file is refused unread.
const MAX_TEXT_FILE_BYTES = 40_000_000;

/** @type {Map<HTMLElement, Zone>} */
const zones = new Map();

/** The page's part, which shell/drops.js fills in. Both show their own progress and errors. */
export const fileHandling = {
  /** @type {(files: File[], zone?: Zone) => unknown} */
  sort: () => {},
  /** @type {(file: File, read?: (file: File, task: Task) => Promise<string>) => Promise<string | null>} */
  read: async () => null,
};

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
 * Accept files, or those of folders, dropped on `zone`. The innermost zone gets them.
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
    if (!claim(event) || !event.dataTransfer) return;
    const inFolders = filesOfFolders(event.dataTransfer);
    if (inFolders) inFolders.then(onFiles);
    else if (files.length) onFiles(files);
  });
}

/**
 * Accept text files that are dropped on `element`, in place of whatever took them there before.
 * Unless it is a single text box, it also gets those dropped elsewhere on the page while it shows.
 * Files of other kinds are dealt with by shell/drops.js.
 * @param {HTMLElement} element
 * @param {Zone["onFiles"]} onFiles
 * @param {Pick<Zone, "many" | "alsoTakes">} [options]
 */
export function onTextDrop(element, onFiles, options) {
  if (!zones.has(element)) onDrop(element, (files) => fileHandling.sort(files, zones.get(element)));
  zones.set(element, { element, onFiles, ...options });
}

/** @param {Zone} zone */
export const isBox = (zone) => zone.element instanceof HTMLTextAreaElement;

export const visibleZone = () =>
  [...zones.values()].find((zone) => !isBox(zone) && zone.element.getClientRects().length > 0);

/**
 * @param {Engine} engine
 * @param {File[]} files
 * @param {Task} task
 * @returns {Promise<Identity[]>}
 */
export const identifyFiles = (engine, files, task) =>
  engine.tool("drops.identities", [], { files }, task);

/**
 * A text file's characters, whatever its encoding, with its line ends untouched.
 * @param {Engine} engine
 * @param {File} file
 * @param {Task} [task]
 * @returns {Promise<string>}
 */
export async function readTextFile(engine, file, task) {
  if (file.size > MAX_TEXT_FILE_BYTES) {
    throw new Error(
      `${file.name} is ${formatSize(file.size)}, and the limit is ` +
        `${formatSize(MAX_TEXT_FILE_BYTES)}. Open a part of it.`,
    );
  }
  return engine.tool("drops.read_text", [], { data: file, name: file.name }, task);
}
