/** Lay out what is scrolled out of view, for as long as it takes to measure it. */

const TALLEST_PIXELS = 2400;
const LEFT_OUT = "[data-not-pictured], .button, .feedback, input, select, progress";

/**
 * All of it happens between two frames, so the visitor sees nothing move.
 * @template Result
 * @param {HTMLElement} root
 * @param {(cut: boolean) => Result} measure `cut` says that a list is too long to show whole
 */
export function whileUnfolded(root, measure) {
  const all = /** @type {HTMLElement[]} */ ([root, ...root.querySelectorAll("*")]);
  const tall = all.filter((element) => scrolls(element, "overflowY"));
  const wide = all.filter((element) => scrolls(element, "overflowX"));
  const leftOut = all.filter((element) => element.matches(LEFT_OUT));
  const before = [root, ...tall, ...wide, ...leftOut].map((element) => {
    const { scrollTop, scrollLeft, style } = element;
    return { element, scrollTop, scrollLeft, style: style.cssText };
  });
  const page = { left: scrollX, top: scrollY };
  try {
    for (const { style } of leftOut) style.display = "none";
    for (const { style } of wide) Object.assign(style, { minWidth: "max-content", flex: "none" });
    if (tall.length) Object.assign(root.style, { height: "auto", contain: "none" });
    for (const element of tall) {
      Object.assign(element.style, {
        flex: "none",
        height: "auto",
        maxHeight: `${TALLEST_PIXELS}px`,
      });
      refill(element);
    }
    return measure(tall.some((element) => scrolls(element, "overflowY")));
  } finally {
    for (const { element, style } of before) element.style.cssText = style;
    for (const { element, scrollTop, scrollLeft } of before)
      element.scrollTo(scrollLeft, scrollTop);
    tall.forEach(refill);
    scrollTo(page);
  }
}

/**
 * @param {HTMLElement} element
 * @param {"overflowX" | "overflowY"} axis
 */
function scrolls(element, axis) {
  const hidden =
    axis === "overflowX"
      ? element.scrollWidth - element.clientWidth
      : element.scrollHeight - element.clientHeight;
  return hidden > 1 && /auto|scroll/.test(getComputedStyle(element)[axis]);
}

/**
 * A virtual list draws the items in view when it is scrolled.
 * @param {HTMLElement} list
 */
function refill(list) {
  list.dispatchEvent(new Event("scroll"));
}
