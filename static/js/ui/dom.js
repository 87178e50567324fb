/** Building and finding elements. Strings always become text, never markup. */

/** @typedef {Node | string | number | false | null | undefined} Child */

/**
 * `el("button", {class: "button", onclick}, "Copy")`. A function is a listener, `true` is an
 * attribute without a value, and `false` or `undefined` leaves an attribute or a child out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} [attributes]
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  return fill(element, ...children);
}

/**
 * Replace an element's children.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {...(Child | Child[])} children
 */
export function fill(parent, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat()) {
    if (child || child === 0) fragment.append(typeof child === "number" ? String(child) : child);
  }
  parent.replaceChildren(fragment);
  return parent;
}

/**
 * An element that the template is known to hold.
 * @template {Element} [Found=HTMLElement]
 * @param {string} selector
 * @param {new () => Found} [type]
 * @param {ParentNode} [root]
 * @returns {Found}
 */
export function find(selector, type, root = document) {
  const found = root.querySelector(selector);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`The page lacks ${selector}.`);
  return /** @type {Found} */ (found);
}

/**
 * The value of a `<script type="application/json">` in the page.
 * @param {string} selector
 */
export function embeddedJson(selector) {
  return JSON.parse(find(selector).textContent);
}
