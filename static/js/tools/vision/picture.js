/** The tab's one picture. Its pixels stay in memory, and links hold only its size. */

import { el } from "../../ui/dom.js";
import { Feedback } from "../../ui/feedback.js";
import { Field } from "../../ui/field.js";
import { onTextDrop } from "../../ui/files.js";
import { workHistory } from "../../ui/history.js";
import { measurePicture, pastedPicture } from "../../ui/image-files.js";
import { SCENE_SIZE } from "./scenes.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Size } from "../../ui/image-files.js"
 * @typedef {{name: string, preview: HTMLCanvasElement, isOptional: true}} Opened
 */

const LONGEST_PREVIEW = 1400;

export class Picture {
  /** @type {Field<Size>} */
  size = new Field(SCENE_SIZE);
  #engine;

  /**
   * @param {HTMLElement} panel takes drops, and pastes while it shows
   * @param {Context} context
   */
  constructor(panel, { engine, field, fileField }) {
    this.#engine = engine;
    this.width = workHistory.track(field("width", SCENE_SIZE.width));
    this.height = workHistory.track(field("height", SCENE_SIZE.height));
    /** @type {Field<Opened | null>} */
    this.opened = fileField();
    this.feedback = new Feedback(engine);
    for (const side of [this.width, this.height]) {
      side.watch(() => this.size.set({ width: this.width.value, height: this.height.value }));
      side.onChange(() => this.feedback.reset());
    }
    onTextDrop(panel, ([file]) => this.open(file), { alsoTakes: ["image", "binary"] });
    document.addEventListener("paste", (event) => {
      const file = panel.getClientRects().length > 0 && pastedPicture(event);
      if (file) this.open(file);
    });
  }

  /** @param {File} file */
  async open(file) {
    const read = await this.feedback.run(
      `Reading ${file.name}`,
      async (task) => {
        const size = await measurePicture(this.#engine, file, task);
        return { size, preview: await previewOf(file, size) };
      },
      () => this.open(file),
    );
    if (read)
      this.#replace({ name: file.name, preview: read.preview, isOptional: true }, read.size);
  }

  showExample() {
    this.#replace(null, SCENE_SIZE);
  }

  /**
   * @param {Opened | null} opened
   * @param {Size} size
   */
  #replace(opened, { width, height }) {
    workHistory.change(() => {
      this.opened.set(opened);
      this.width.set(width);
      this.height.set(height);
    });
  }
}

/**
 * A small copy, since Undo keeps every picture that was opened.
 * @param {File} file
 * @param {Size} size
 */
async function previewOf(file, { width, height }) {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error(
      `${file.name} is damaged, or this browser cannot draw its format. Save it as PNG or JPEG.`,
    );
  });
  const scale = Math.min(1, LONGEST_PREVIEW / Math.max(width, height));
  const sides = { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
  const canvas = el("canvas", sides);
  canvas.getContext("2d")?.drawImage(bitmap, 0, 0, sides.width, sides.height);
  bitmap.close();
  return canvas;
}
