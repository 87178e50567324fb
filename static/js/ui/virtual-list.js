import { el } from "./dom.js";

const OVERSCAN_PIXELS = 120;
// Firefox lays out nothing taller than about 17 million pixels.
const MAX_PIXELS = 8_000_000;

/**
 * A scrolling list that draws only the items in view. Items may differ in height, but must have no
 * vertical margins. Padding stands in for the others, and takes up the difference between guessed
 * and real heights, so that what is on screen never moves.
 */
export class VirtualList {
  /** The items' parent, for a role or a label. */
  content = el("div");
  #viewport;
  #draw;
  #count = 0;
  #first = 0;
  #above = 0;
  #itemHeight = 400;

  /**
   * @param {HTMLElement} viewport scrolls; CSS gives it a height or a max-height
   * @param {(index: number, old?: HTMLElement) => HTMLElement} draw may update and return `old`
   */
  constructor(viewport, draw) {
    this.#viewport = viewport;
    this.#draw = draw;
    viewport.style.overflowAnchor = "none";
    viewport.addEventListener("scroll", () => this.#fill(), { passive: true });
    new ResizeObserver(() => requestAnimationFrame(() => this.#fill())).observe(viewport);
  }

  /**
   * Draw the list again, keeping the place. What the viewport held before the first call goes.
   * @param {number} count
   */
  show(count) {
    if (!this.content.parentNode) this.#viewport.replaceChildren(this.content);
    this.#count = count;
    if (this.#first >= count) this.#restart(0, 0);
    for (const [index, old] of this.drawn()) {
      const item = index < count ? this.#draw(index, old) : null;
      if (!item) old.remove();
      else if (item !== old) old.replaceWith(item);
    }
    this.#fill();
  }

  /** @returns {[index: number, item: HTMLElement][]} */
  drawn() {
    const items = /** @type {HTMLElement[]} */ ([...this.content.children]);
    return items.map((item, offset) => [this.#first + offset, item]);
  }

  /**
   * Scroll an item, or a part of it, into view. The page around the list stays where it is.
   * @param {number} index
   * @param {(item: HTMLElement) => Element | undefined} [partOf]
   */
  reveal(index, partOf = (item) => item) {
    if (index < 0 || index >= this.#count) return;
    if (!this.content.children[index - this.#first]) {
      this.#restart(index, index * this.#guess());
      this.#viewport.scrollTop = this.#above;
    }
    const part = partOf(/** @type {HTMLElement} */ (this.content.children[index - this.#first]));
    const box = part?.getBoundingClientRect();
    if (box) {
      const top = box.top - this.#viewport.getBoundingClientRect().top;
      const room = this.#viewport.clientHeight - box.height;
      const margin = Math.max(0, Math.min(24, room / 2));
      if (top < 0) this.#viewport.scrollTop += top - margin;
      else if (top > room) this.#viewport.scrollTop += top - Math.max(0, room) + margin;
    }
    this.#fill();
  }

  #guess() {
    return Math.min(this.#itemHeight, MAX_PIXELS / Math.max(1, this.#count));
  }

  #end() {
    return this.#first + this.content.childElementCount;
  }

  #pad() {
    this.content.style.paddingTop = `${Math.max(0, this.#above)}px`;
    this.content.style.paddingBottom = `${(this.#count - this.#end()) * this.#guess()}px`;
  }

  #drawnHeight() {
    const { firstElementChild: first, lastElementChild: last } = this.content;
    if (!first || !last) return 0;
    return last.getBoundingClientRect().bottom - first.getBoundingClientRect().top;
  }

  /**
   * @param {number} index the only item to draw
   * @param {number} above its distance from the top
   */
  #restart(index, above) {
    this.#first = index;
    this.#above = index ? above : 0;
    this.content.replaceChildren(...(index < this.#count ? [this.#draw(index)] : []));
    this.#pad();
  }

  #fill() {
    if (!this.content.parentNode) return;
    const viewport = this.#viewport;
    if (!this.content.firstChild) this.#restart(0, 0);
    this.#pad();
    if (!this.#count || !viewport.clientHeight) return;

    let top = viewport.scrollTop;
    const range = viewport.scrollHeight - viewport.clientHeight;
    const leap = viewport.clientHeight;
    const atEnd = top > 0 && top >= range - 1 && this.#end() < this.#count;
    if (atEnd) {
      this.#restart(this.#count - 1, top + viewport.clientHeight);
      top = viewport.scrollHeight - viewport.clientHeight;
    } else if (top === 0 && this.#first > 0) {
      this.#restart(0, 0);
    } else if (top + 2 * leap < this.#above || top - leap > this.#above + this.#drawnHeight()) {
      const index = Math.min(this.#count - 1, Math.floor((top / range) * this.#count));
      this.#restart(index, top - OVERSCAN_PIXELS);
      if (!this.#first) top = 0;
    }
    top += this.#extendUp(top - OVERSCAN_PIXELS);
    this.#extendDown(top + OVERSCAN_PIXELS);
    this.#trim(top - 2 * OVERSCAN_PIXELS, top + viewport.clientHeight + 2 * OVERSCAN_PIXELS);
    this.#pad();
    if (Math.abs(viewport.scrollTop - top) >= 1) viewport.scrollTop = top;
  }

  /**
   * @param {number} limit
   * @returns {number} how far the content had to move, when the guessed room above ran out
   */
  #extendUp(limit) {
    while (this.#first > 0 && this.#above > limit) {
      const before = this.#drawnHeight();
      const wanted = Math.ceil((this.#above - limit) / this.#itemHeight);
      for (let left = Math.min(wanted, this.#first); left > 0; left--) {
        this.content.prepend(this.#draw(--this.#first));
      }
      this.#above -= this.#measure() - before;
    }
    if (this.#first > 0 && this.#above > 0) return 0;
    const shift = this.#first * this.#guess() - this.#above;
    this.#above += shift;
    return shift;
  }

  /** @param {number} limit less the viewport's height, which may grow with the content */
  #extendDown(limit) {
    for (;;) {
      const missing = limit + this.#viewport.clientHeight - this.#above - this.#measure();
      if (missing <= 0 || this.#end() >= this.#count) return;
      const end = Math.min(this.#count, this.#end() + Math.ceil(missing / this.#itemHeight));
      for (let index = this.#end(); index < end; index++) this.content.append(this.#draw(index));
    }
  }

  /** The height of what is drawn, which is also the best guess for what is not. */
  #measure() {
    const height = this.#drawnHeight();
    this.#itemHeight = Math.max(16, height / this.content.childElementCount);
    return height;
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  #trim(from, to) {
    const items = this.drawn().map(([, item]) => item);
    const heights = items.map((item) => item.getBoundingClientRect().height);
    let top = this.#above;
    items.forEach((item, offset) => {
      const bottom = top + heights[offset];
      if (bottom < from && offset < items.length - 1) {
        item.remove();
        this.#first += 1;
        this.#above = bottom;
      } else if (top > to && item !== this.content.firstChild) item.remove();
      top = bottom;
    });
  }
}
