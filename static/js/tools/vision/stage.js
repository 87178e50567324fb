/** The picture on screen, with room to draw over it. Places are fractions of its sides. */

import { button, numberInput } from "../../ui/controls.js";
import { el, find } from "../../ui/dom.js";
import { fileButton } from "../../ui/files.js";
import { SCENE_SIZE } from "./scenes.js";

/**
 * @import { Child } from "../../ui/dom.js"
 * @import { Picture } from "./picture.js"
 * @typedef {[x: number, y: number]} Point
 */

const SVG = "http://www.w3.org/2000/svg";
/** A thinner picture is drawn stretched, so that it can still be pointed at. */
const THINNEST = 12;

export class Stage {
  #drawing = document.createElementNS(SVG, "svg");

  /**
   * @param {Picture} picture
   * @param {string} scene shown while the visitor has opened none
   */
  constructor(picture, scene) {
    const example = el("img", { src: scene, alt: "", draggable: "false" });
    const canvas = el("canvas");
    this.#drawing.setAttribute("viewBox", "0 0 1 1");
    this.#drawing.setAttribute("preserveAspectRatio", "none");
    const attributes = { class: "stage", role: "img", "aria-label": "The picture" };
    this.element = el("div", attributes, example, canvas, this.#drawing);
    picture.opened.watch((opened) => {
      example.hidden = Boolean(opened);
      canvas.hidden = !opened;
      if (!opened) return;
      Object.assign(canvas, { width: opened.preview.width, height: opened.preview.height });
      canvas.getContext("2d")?.drawImage(opened.preview, 0, 0);
    });
    picture.size.watch(({ width, height }) => {
      const ratio = Math.min(THINNEST, Math.max(1 / THINNEST, width / height || 1));
      this.element.style.setProperty("--ratio", String(ratio));
    });
  }

  /**
   * Add a layer of lines, over the earlier ones.
   * @param {string} name its CSS class
   * @returns {(outlines: Point[][]) => void} draws these in place of what the layer had
   */
  layer(name) {
    const path = this.#drawing.appendChild(document.createElementNS(SVG, "path"));
    path.classList.add(name);
    return (outlines) =>
      path.setAttribute("d", outlines.map((points) => `M${points.join("L")}Z`).join(""));
  }

  /**
   * @param {PointerEvent} event
   * @returns {Point} outside 0 to 1 if the pointer has left the picture
   */
  pointOf({ clientX, clientY }) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height];
  }
}

/**
 * @param {number[]} box left, top, right and bottom
 * @returns {Point[]}
 */
export const cornersOf = ([left, top, right, bottom]) => [
  [left, top],
  [right, top],
  [right, bottom],
  [left, bottom],
];

/**
 * A stage under its heading, with the ways to change the picture.
 * @param {Picture} picture
 * @param {Stage} stage
 * @param {Child[]} [actions] beside the heading
 */
export function pictureSection(picture, stage, actions = []) {
  const open = fileButton("Open picture…", ([file]) => picture.open(file), { accept: "image/*" });
  const example = button("Use the example", () => picture.showExample());
  const sides = [numberInput("Width", picture.width), numberInput("Height", picture.height)];
  const origin = el("span", { class: "muted hint origin" });
  const update = () => {
    const name = picture.opened.value?.name;
    const { width, height } = picture.size.value;
    const isExample = !name && width === SCENE_SIZE.width && height === SCENE_SIZE.height;
    example.hidden = isExample;
    for (const side of sides) find("input", HTMLInputElement, side).disabled = Boolean(name);
    if (name) origin.textContent = `${name} stays on this device. A link holds only its size.`;
    else if (isExample) origin.textContent = "An example. Drop or paste a picture of your own.";
    else origin.textContent = "The example, stretched to this size. Links hold only the size.";
  };
  picture.opened.watch(update);
  picture.size.onChange(update);
  const buttons = el("div", { class: "row push" }, actions, open);
  return el(
    "section",
    { class: "stack picture", "aria-label": "Picture" },
    el("div", { class: "row" }, el("h2", { class: "heading" }, "Your picture"), buttons),
    el("div", { class: "stage-frame" }, stage.element),
    el("div", { class: "row" }, sides, example, origin),
  );
}
