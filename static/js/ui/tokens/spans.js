/** The elements for tokens. templates/tokens.html writes the same ones at build time. */

import { el } from "../dom.js";

/**
 * @typedef {object} Span What one element shows.
 * @property {number} first the first token's index
 * @property {number} count how many tokens it stands for; 0 for text that no token covers
 * @property {ArrayLike<number>} ids for `data-id`
 * @property {string} text
 * @property {string} label shown by CSS for a token that covers no text, so it is never copied
 * @property {string} classes
 */

const WHITESPACE = /(\r?\n|[ \t\u00A0\u3000])/;
const LINE_END = /(\r?\n)/;

/**
 * What each block shows now.
 * @type {WeakMap<Element, {spans: Span[], elements: HTMLElement[], whitespace: boolean}>}
 */
const shown = new WeakMap();

/**
 * Make a block show `spans`. Elements before and after an edit are kept, which is most of the
 * saving on a keystroke.
 * @param {HTMLElement} block
 * @param {Span[]} spans
 * @param {boolean} whitespace whether spaces get a mark
 */
export function drawSpans(block, spans, whitespace) {
  const before = shown.get(block);
  const old = before?.whitespace === whitespace ? before.spans : [];
  const elements = elementsOf(block);
  const most = Math.min(old.length, spans.length);
  let head = 0;
  while (head < most && same(old[head], spans[head])) head += 1;
  let tail = 0;
  while (head + tail < most && same(old[old.length - 1 - tail], spans[spans.length - 1 - tail])) {
    tail += 1;
  }

  const added = spans.slice(head, spans.length - tail);
  const created = added.map((span) => create(span, whitespace));
  const after = elements.slice(elements.length - tail);
  for (const element of elements.slice(head, elements.length - tail)) {
    breakBefore(element)?.remove();
    element.remove();
  }
  const fresh = document.createDocumentFragment();
  added.forEach((span, at) => {
    if (isDivided(span)) fresh.append(el("hr"));
    else if (span.classes.includes(" spaced")) fresh.append(document.createElement("wbr"));
    fresh.append(created[at]);
  });
  if (added.length) block.insertBefore(fresh, tail ? (breakBefore(after[0]) ?? after[0]) : null);

  const now = [...elements.slice(0, head), ...created, ...after];
  spans.forEach(({ classes }, at) => {
    const kept = at < head ? old[at] : old[at + old.length - spans.length];
    const isNew = at >= head && at < spans.length - tail;
    if (!isNew && kept.classes !== classes) now[at].className = classes;
  });
  shown.set(block, { spans, elements: now, whitespace });
  return block;
}

/** @param {Element} block */
export function elementsOf(block) {
  return shown.get(block)?.elements ?? [];
}

/** @param {Element} element */
function breakBefore({ previousElementSibling: before }) {
  return before?.localName === "span" ? undefined : before;
}

/**
 * A rule goes above the first token of a pair's second text.
 * @param {Span} span
 */
const isDivided = ({ classes }) => classes.includes(" divided");

/**
 * One for each of `elementsOf(block)`.
 * @param {Element} block
 */
export function spansOf(block) {
  return shown.get(block)?.spans ?? [];
}

/**
 * @param {Span} a
 * @param {Span} b
 */
function same(a, b) {
  if (a.text !== b.text || a.label !== b.label || a.ids.length !== b.ids.length) return false;
  if (isDivided(a) !== isDivided(b)) return false;
  for (let index = 0; index < a.ids.length; index++) {
    if (a.ids[index] !== b.ids[index]) return false;
  }
  return true;
}

/**
 * @param {Span} span
 * @param {boolean} whitespace
 */
function create({ ids, text, label, classes }, whitespace) {
  const element = document.createElement("span");
  element.className = classes;
  if (ids.length) element.setAttribute("data-id", String(ids[0]));
  if (label) element.setAttribute("data-label", label);
  text.split(whitespace ? WHITESPACE : LINE_END).forEach((part, index) => {
    if (index % 2) element.append(el("span", { class: whitespaceClass(part) }, part));
    else if (part) element.append(part);
  });
  for (let index = 1; index < ids.length; index++) {
    const other = element.appendChild(document.createElement("span"));
    other.hidden = true;
    other.setAttribute("data-id", String(ids[index]));
  }
  if (text && ids.length > 1) element.style.setProperty("--count", countImage(ids.length));
  return element;
}

/** @param {string} whitespace */
function whitespaceClass(whitespace) {
  if (whitespace.endsWith("\n")) return "newline";
  return whitespace === "\t" ? "tab" : "space";
}

/**
 * The count is a background, because any box inside a word would break its shaping.
 * @param {number} count
 */
function countImage(count) {
  const digits = count < 100 ? String(count) : "99+";
  const width = 3 + 6 * digits.length;
  const svg =
    `<svg xmlns='http://www.w3.org/2000/svg' width='${width}' height='11'>` +
    `<rect width='${width}' height='11' rx='4' fill='%23666e7a'/>` +
    `<text x='50%25' y='8.7' text-anchor='middle' font-family='sans-serif' font-size='9' ` +
    `font-weight='600' fill='white'>${digits}</text></svg>`;
  return `url("data:image/svg+xml,${svg}")`;
}
