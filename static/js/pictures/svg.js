/** Shapes as an SVG of rectangles, lines and text, which editors and slide programs can open too. */

import { el } from "../ui/dom.js";
import { penOf } from "./words.js";

/**
 * @import { Area, Box, Pen, Shape, Word } from "./trace.js"
 * @typedef {Record<string, string | number | false | undefined>} Attributes
 */

const MARGIN = 16;
const CAPTION_HEIGHT = 28;
const HATCH_GAP = 5;
const NOT_XML = /[^\t\n\r\x20-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;
const UNSHAPED = /^[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Han}\p{N}\p{P}\p{Sm}\p{Sc}▁]+$/u;
const NEUTRAL_EDGE = /^[^\p{L}]|[^\p{L}\p{M}]$/u;
const RIGHT_TO_LEFT_MARK = "\u200F";
const probe = /** @type {CanvasRenderingContext2D} */ (
  el("canvas", { width: 1, height: 1 }).getContext("2d", { willReadFrequently: true })
);
/** @type {Map<string, {hex: string, alpha: number}>} */
const colours = new Map();

/**
 * @param {Shape[]} shapes
 * @param {string} caption
 */
export function writeSvg(shapes, caption) {
  const visible = shapes.filter(isVisible);
  if (!visible.length) throw new Error("There is nothing to draw yet. Enter some text first.");
  const pen = { ...penOf(getComputedStyle(document.body)), size: 14, weight: "600" };
  const content = enclose(visible.map(({ area }) => area));
  const top = content.top - CAPTION_HEIGHT;
  const right = content.left + measure(pen, caption).width;
  const area = { left: content.left, top, right, bottom: top + 1.3 * pen.size };
  const bounds = enclose([content, area]);

  const [x, y] = [Math.floor(bounds.left - MARGIN), Math.floor(bounds.top - MARGIN)];
  const [width, height] = [
    Math.ceil(bounds.right + MARGIN) - x,
    Math.ceil(bounds.bottom + MARGIN) - y,
  ];
  const parts = [
    tag("title", {}, escapeText(caption)),
    tag("rect", { x, y, width, height, ...paint("fill", surfaceColour()) }),
    writeWord({ area, opacity: 1, text: caption, pen }),
    ...visible.map((it) => ("text" in it ? writeWord(it) : writeBox(it) + writeHatching(it))),
  ];
  const attributes = {
    xmlns: "http://www.w3.org/2000/svg",
    width,
    height,
    viewBox: [x, y, width, height].join(" "),
    "text-anchor": "middle",
    style: "font-variant-ligatures: no-common-ligatures no-contextual",
  };
  return { svg: `${tag("svg", attributes, `\n${parts.join("\n")}\n`)}\n`, width, height };
}

/** @param {Shape} shape */
function isVisible(shape) {
  if ("text" in shape) return shape.area.right > shape.area.left;
  return resolve(shape.stroke?.colour ?? shape.fill ?? "transparent").alpha > 0;
}

/** @param {Box} box */
function writeBox({ area, radius = 0, fill, stroke, opacity }) {
  const [width, height] = [area.right - area.left, area.bottom - area.top];
  const inset = Math.min(stroke?.width ?? 0, width, height) / 2;
  const line = stroke && {
    ...paint("stroke", stroke.colour, opacity),
    "stroke-width": stroke.width,
    "stroke-dasharray": stroke.dashed && "3 2",
  };
  const [x, y] = [area.left + inset, area.top + inset];
  // A rectangle with no height is not drawn at all, so a dashed rule has to be a line.
  if (line && height <= 2 * inset)
    return tag("line", { x1: x, x2: area.right, y1: y, y2: y, ...line });
  return tag("rect", {
    x,
    y,
    width: width - 2 * inset,
    height: height - 2 * inset,
    rx: Math.min(radius, width / 2, height / 2) || undefined,
    ...(fill ? paint("fill", fill, opacity) : { fill: "none" }),
    ...line,
  });
}

/** @param {Box} box */
function writeHatching({ area, stroke, hatched, opacity }) {
  if (!hatched || !stroke) return "";
  const { left, top, right, bottom } = area;
  const pen = { ...paint("stroke", stroke.colour, opacity), "stroke-width": 2 };
  const lines = [];
  // Each rises from x on the bottom edge, and is cut off at the sides.
  for (let x = left - (bottom - top) + HATCH_GAP; x < right; x += HATCH_GAP) {
    const [x1, x2] = [Math.max(x, left), Math.min(x + bottom - top, right)];
    lines.push(tag("line", { x1, y1: bottom - (x1 - x), x2, y2: bottom - (x2 - x), ...pen }));
  }
  return lines.join("");
}

/** @param {Word} word */
function writeWord({ area, text, pen, rightToLeft, centred, opacity }) {
  const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = measure(pen, "");
  // A fitted word covers its tokens in any font. But some programs fit each glyph on its own, which
  // breaks shaping, and ignore `direction`, which puts punctuation on the wrong side.
  const fitted = !centred && UNSHAPED.test(text);
  const mark = rightToLeft && NEUTRAL_EDGE.test(text) ? RIGHT_TO_LEFT_MARK : "";
  const attributes = {
    x: (area.left + area.right) / 2,
    y: (area.top + area.bottom + ascent - descent) / 2,
    textLength: fitted && area.right - area.left,
    lengthAdjust: fitted && "spacingAndGlyphs",
    direction: rightToLeft && "rtl",
    "font-family": pen.family.replaceAll('"', "'"),
    "font-size": pen.size,
    "font-weight": pen.weight !== "400" && pen.weight,
    "font-style": pen.slant !== "normal" && pen.slant,
    ...paint("fill", pen.colour, opacity),
  };
  return tag("text", attributes, escapeText(mark + text + mark));
}

/**
 * @param {Pen} pen
 * @param {string} text
 */
function measure({ slant, weight, size, family }, text) {
  probe.font = `${slant} ${weight} ${size}px ${family}`;
  return probe.measureText(text);
}

/** @param {Area[]} areas */
function enclose(areas) {
  return areas.reduce((all, area) => ({
    left: Math.min(all.left, area.left),
    top: Math.min(all.top, area.top),
    right: Math.max(all.right, area.right),
    bottom: Math.max(all.bottom, area.bottom),
  }));
}

function surfaceColour() {
  const card = document.body.appendChild(el("div", { class: "card", hidden: true }));
  const { backgroundColor } = getComputedStyle(card);
  card.remove();
  return backgroundColor;
}

/**
 * @param {"fill" | "stroke"} property
 * @param {string} colour
 * @param {number} [opacity]
 */
function paint(property, colour, opacity = 1) {
  const { hex, alpha } = resolve(colour);
  return { [property]: hex, [`${property}-opacity`]: alpha * opacity < 1 && alpha * opacity };
}

/**
 * Any CSS colour as plain sRGB: other programs do not read `oklch()`.
 * @param {string} colour
 */
function resolve(colour) {
  let resolved = colours.get(colour);
  if (!resolved) {
    probe.clearRect(0, 0, 1, 1);
    probe.fillStyle = colour;
    probe.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = probe.getImageData(0, 0, 1, 1).data;
    const hex = `#${((red << 16) | (green << 8) | blue).toString(16).padStart(6, "0")}`;
    resolved = { hex, alpha: alpha / 255 };
    colours.set(colour, resolved);
  }
  return resolved;
}

/**
 * @param {string} name
 * @param {Attributes} attributes those that are false or undefined are left out
 * @param {string} [markup]
 */
function tag(name, attributes, markup) {
  const written = Object.entries(attributes).map(([key, value]) => {
    if (value === false || value === undefined) return "";
    return ` ${key}="${typeof value === "number" ? +value.toFixed(2) : escapeText(value)}"`;
  });
  return `<${name}${written.join("")}${markup === undefined ? "/>" : `>${markup}</${name}>`}`;
}

/** @param {string} text */
function escapeText(text) {
  return text.replace(NOT_XML, "▯").replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}
