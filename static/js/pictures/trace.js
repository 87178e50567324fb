/** Read a laid-out element back as shapes, so that a picture needs no drawing code of its own. */

import { boxesOf, intersect } from "./boxes.js";
import { Words } from "./words.js";

/**
 * @typedef {{left: number, top: number, right: number, bottom: number}} Area in the window
 *
 * @typedef {object} Box
 * @property {Area} area
 * @property {number} opacity
 * @property {number} [radius]
 * @property {string} [fill] any CSS colour
 * @property {{colour: string, width: number, dashed?: boolean}} [stroke] inside the area
 * @property {boolean} [hatched] the stroke also runs across it, slantwise
 *
 * @typedef {object} Word
 * @property {Area} area
 * @property {number} opacity
 * @property {string} text
 * @property {Pen} pen
 * @property {boolean} [rightToLeft]
 * @property {boolean} [centred] keeps its own width, where a measured word is fitted to its area
 *
 * @typedef {{colour: string, family: string, size: number, weight: string, slant: string}} Pen
 * @typedef {Box | Word} Shape
 */

const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

/**
 * @param {HTMLElement} root
 * @returns {Shape[]} in the order of painting
 */
export function trace(root) {
  /** @type {Shape[]} */
  const boxes = [];
  const words = new Words();

  /**
   * @param {Element} element
   * @param {Area} clip
   * @param {number} inherited the opacity of its ancestors
   */
  const visit = (element, clip, inherited) => {
    const style = getComputedStyle(element);
    if (style.display === "none" || element.matches(".visually-hidden")) return;
    const opacity = inherited * Number(style.opacity);
    const visible = style.visibility === "visible";
    if (visible) boxes.push(...boxesOf(element, style, clip, opacity));
    if (style.overflow !== "visible" && style.display !== "inline") {
      clip = intersect(clip, element.getBoundingClientRect());
    }
    if (visible) words.addGenerated(element, clip, opacity);
    for (const child of element.childNodes) {
      if (child instanceof Element) visit(child, clip, opacity);
      else if (child instanceof Text && visible) words.add(child, style, clip, opacity);
    }
  };

  visit(root, EVERYWHERE, 1);
  return [...boxes, ...words.all];
}
