/** Save a part of the page as an SVG of plain shapes and text, or as a PNG of that SVG. */

import { el } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { writeSvg } from "./svg.js";
import { trace } from "./trace.js";
import { whileUnfolded } from "./unfold.js";

/**
 * @import { Engine } from "../engine/engine.js"
 * @import { Format, Picture } from "./button.js"
 */

const PNG_SCALE = 2;
// The largest canvas that every browser draws.
const MOST_PIXELS = 16_000_000;
const LONGEST_SIDE = 16_000;

/**
 * @param {Picture} picture
 * @param {Format} format
 * @param {Engine} engine
 * @param {string} tokenizer whose tokens it shows, outside any `[data-tokenizer]`
 */
export async function savePicture({ element, name, caption }, format, engine, tokenizer) {
  // Tokens that were scrolled out of view have no pieces or kinds yet.
  const drawn = whileUnfolded(element, () => drawnIds(element, tokenizer));
  await Promise.all(drawn.map(({ id, ids }) => engine.describe(id, ids)));

  const { svg, width, height } = whileUnfolded(element, (cut) => {
    return writeSvg(trace(element), cut ? `${caption} (excerpt)` : caption);
  });
  const blob =
    format === "svg"
      ? new Blob([svg], { type: "image/svg+xml" })
      : await rasterize(svg, width, height);
  download(`${name}.${format}`, blob);
}

/**
 * @param {HTMLElement} root
 * @param {string} tokenizer
 */
function drawnIds(root, tokenizer) {
  const views = [root, ...root.querySelectorAll(".tokens")].filter((it) => it.matches(".tokens"));
  return views.map((view) => ({
    id: view.closest("[data-tokenizer]")?.getAttribute("data-tokenizer") ?? tokenizer,
    ids: [...view.querySelectorAll("[data-id]")].map((it) => Number(it.getAttribute("data-id"))),
  }));
}

/**
 * @param {string} svg
 * @param {number} width
 * @param {number} height
 * @returns {Promise<Blob>}
 */
async function rasterize(svg, width, height) {
  // The page's policy allows images from data: URLs, and not from blob: ones.
  const image = el("img", { src: `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}` });
  await image.decode();
  const scale = Math.min(
    PNG_SCALE,
    Math.sqrt(MOST_PIXELS / (width * height)),
    LONGEST_SIDE / Math.max(width, height),
  );
  const canvas = el("canvas", {
    width: Math.floor(width * scale),
    height: Math.floor(height * scale),
  });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  const blob = await new Promise((resolve) => canvas.toBlob(resolve));
  if (!blob) throw new Error("This browser could not make the PNG. Save the picture as SVG.");
  return blob;
}
