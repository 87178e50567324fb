/** One message's card: its role, its texts and its pictures. */

import { el } from "../../ui/dom.js";
import { fileButton } from "../../ui/files.js";
import { formatPixels, pastedPicture } from "../../ui/image-files.js";
import { plainTextarea } from "../../ui/text-box.js";

/**
 * @typedef {Map<string, string>} Entries An object whose values are still JSON text: parsing them
 *   here would turn 1.0 into 1, round long integers and move keys that are numbers.
 *
 * @typedef {object} Actions
 * @property {() => void} edited
 * @property {(apply: () => void) => void} change for an edit after which the card is drawn again
 * @property {(file: File) => unknown} addPicture
 */

const ROLES = ["system", "user", "assistant", "tool"];
const PICTURE_TYPES = ["image", "image_url", "input_image"];

/**
 * @param {Entries} message
 * @param {string} name
 * @param {Actions} actions
 */
export function drawMessage(message, name, actions) {
  const role = JSON.parse(message.get("role") ?? "");
  const options = [...new Set([...ROLES, role])].map((value) => el("option", { value }, value));
  const roles = el("select", { "aria-label": `Role of ${name}` }, options);
  roles.value = role;
  roles.addEventListener("input", () => {
    message.set("role", JSON.stringify(roles.value));
    actions.edited();
  });

  const content = drawContent(message, name, actions);
  const further = [...message.keys()].filter(
    (key) => key !== "role" && !(key === "content" && content),
  );
  const add = fileButton("Add picture…", ([file]) => actions.addPicture(file), {
    accept: "image/*",
  });
  add.classList.add("add-picture");
  add.querySelector("input")?.setAttribute("aria-label", `Add picture to ${name}`);
  return {
    head: el("div", { class: "row" }, roles, content && add),
    body: [
      ...(content ?? []),
      further.length > 0 && el("p", { class: "muted hint" }, `Edit as JSON: ${further.join(", ")}`),
    ],
  };
}

/**
 * @param {Entries} message
 * @param {string} name
 * @param {Actions} actions
 * @returns {HTMLElement[] | undefined} nothing for content that is more than texts and pictures
 */
function drawContent(message, name, { edited, change, addPicture }) {
  const content = JSON.parse(message.get("content") ?? "null") ?? "";
  /** @param {unknown} value */
  const store = (value) => message.set("content", JSON.stringify(value, null, 2));
  /**
   * @param {string} text
   * @param {(text: string) => void} set
   */
  const box = (text, set) => {
    const control = plainTextarea({ "aria-label": `Content of ${name}`, rows: 2 });
    control.value = text;
    control.addEventListener("input", () => {
      set(control.value);
      edited();
    });
    control.addEventListener("paste", (event) => {
      const file = pastedPicture(event);
      if (file) addPicture(file);
    });
    return control;
  };
  if (typeof content === "string") return [box(content, store)];
  if (!Array.isArray(content) || !content.every((part) => isPicture(part) || isText(part))) return;

  return content.map((part, at) => {
    if (!isPicture(part)) {
      return box(part.text, (text) => {
        part.text = text;
        store(content);
      });
    }
    const rest = content.toSpliced(at, 1);
    // Templates for text alone need a string again.
    const isPlain = rest.length <= 1 && rest.every(isText);
    const remove = () => change(() => store(isPlain ? (rest[0]?.text ?? "") : rest));
    return pictureRow(part, `Remove picture from ${name}`, remove);
  });
}

/** @param {any} part */
const isPicture = (part) => PICTURE_TYPES.includes(part?.type);

/** @param {any} part */
const isText = (part) => typeof part?.text === "string";

/**
 * @param {any} part
 * @param {string} label of its button
 * @param {() => void} remove
 */
function pictureRow(part, label, remove) {
  const hasSize = Number.isFinite(part.width) && Number.isFinite(part.height);
  // The next picture moves under the pointer, and would get a double click's second half.
  const onclick = (/** @type {MouseEvent} */ { detail: clicks }) => clicks > 1 || remove();
  return el(
    "div",
    { class: "row picture-part" },
    el("span", {}, hasSize ? `Picture of ${formatPixels(part)} pixels` : "Picture"),
    el("button", { type: "button", class: "quiet", "aria-label": label, onclick }, "Remove"),
  );
}
