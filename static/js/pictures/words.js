/**
 * The page's text as whole words. A word that several tokens share stays one piece of text, so that
 * conjuncts, joined letters and emoji are shaped as they are on screen.
 */

/** @import { Area, Pen, Word } from "./trace.js" */

const GRAPHEMES = new Intl.Segmenter();
// Two characters touch if their edges are closer than this, in pixels.
const TOUCHING = 1.1;

export class Words {
  /** @type {Word[]} */
  all = [];
  /** The word that the next character may continue. @type {Word | undefined} */
  #open;
  /** The last character that took up room, white space included. @type {Area | undefined} */
  #last;
  #range = document.createRange();

  /**
   * @param {Text} node
   * @param {CSSStyleDeclaration} style
   * @param {Area} clip
   * @param {number} opacity
   */
  add(node, style, clip, opacity) {
    const pen = penOf(style);
    const upperCase = style.textTransform === "uppercase";
    for (const { segment, index } of GRAPHEMES.segment(node.data)) {
      const area = this.#measure(node, index, index + segment.length);
      if (!area || !isInside(area, clip)) continue;
      const text = upperCase ? segment.toUpperCase() : segment;
      if (!text.trim()) this.#open = undefined;
      else if (!this.#extend(text, area, pen)) {
        const rightToLeft = this.#last && side(this.#last, area) === "left";
        this.#open = { area, opacity, text, pen, rightToLeft: rightToLeft || undefined };
        this.all.push(this.#open);
      }
      if (area.right > area.left) this.#last = area;
    }
  }

  /**
   * The label that CSS writes in an element with no text, such as a template's token.
   * @param {Element} element
   * @param {Area} clip
   * @param {number} opacity
   */
  addGenerated(element, clip, opacity) {
    if (element.textContent.trim()) return;
    const style = getComputedStyle(element, "::before");
    if (!/^("|attr\()/.test(style.content)) return;
    const text = element.getAttribute("data-label") ?? style.content.split('"')[1];
    const [area] = element.getClientRects();
    if (text?.trim() && area && isInside(area, clip)) {
      this.all.push({ area, opacity, text, pen: penOf(style), centred: true });
    }
  }

  /**
   * @param {Text} node
   * @param {number} start
   * @param {number} end
   * @returns {Area | undefined}
   */
  #measure(node, start, end) {
    this.#range.setStart(node, start);
    this.#range.setEnd(node, end);
    // Where a line breaks before a character, there is also an empty rectangle on the line above.
    const [widest] = [...this.#range.getClientRects()].sort((a, b) => b.width - a.width);
    if (!widest) return undefined;
    const { left, top, right, bottom } = widest;
    return { left, top, right, bottom };
  }

  /**
   * Add a character to the open word, if it follows on in the word's direction.
   * @param {string} text
   * @param {Area} area
   * @param {Pen} pen
   */
  #extend(text, area, pen) {
    const word = this.#open;
    if (!word || !onOneLine(word.area, area)) return false;
    // The later parts of a conjunct or ligature have no width of their own.
    if (area.right - area.left >= TOUCHING) {
      const at = side(word.area, area);
      if (!at || JSON.stringify(word.pen) !== JSON.stringify(pen)) return false;
      if (word.area.right - word.area.left >= TOUCHING) {
        const settled = word.rightToLeft !== undefined && [...word.text].length > 1;
        if (settled && word.rightToLeft !== (at === "left")) return false;
        word.rightToLeft = at === "left";
      }
      word.area = { ...word.area, [at]: area[at] };
    }
    word.text += text;
    return true;
  }
}

/**
 * @param {CSSStyleDeclaration} style
 * @returns {Pen}
 */
export function penOf({ color, fontFamily, fontSize, fontWeight, fontStyle }) {
  const size = Number.parseFloat(fontSize);
  return { colour: color, family: fontFamily, size, weight: fontWeight, slant: fontStyle };
}

/**
 * On which side of `first` the area `next` touches it, if it does.
 * @param {Area} first
 * @param {Area} next
 */
function side(first, next) {
  if (!onOneLine(first, next)) return undefined;
  if (Math.abs(next.left - first.right) < TOUCHING) return "right";
  return Math.abs(next.right - first.left) < TOUCHING ? "left" : undefined;
}

/**
 * @param {Area} a
 * @param {Area} b
 */
const onOneLine = (a, b) => Math.abs(a.top - b.top) < 2;

/**
 * @param {Area} area
 * @param {Area} clip
 */
function isInside({ left, top, right, bottom }, clip) {
  const slack = 3;
  const across = left >= clip.left - slack && right <= clip.right + slack;
  return across && top >= clip.top - slack && bottom <= clip.bottom + slack;
}
