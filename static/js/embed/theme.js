/**
 * Light or dark, as the page around a figure is. Every theme has a switch of its own, but all of
 * them turn the text light on a dark page, so the text's colour is what is followed.
 */

import { el, find } from "../ui/dom.js";

const LIGHT_TEXT = 0.62; // in Oklab

/**
 * @param {HTMLElement} host
 * @param {ShadowRoot} root
 * @returns {() => void} looks again
 */
export function followTheme(host, root) {
  const figure = find(".figure", HTMLElement, root);
  const probe = root.appendChild(el("span", { class: "probe" }));
  const apply = () => {
    const chosen = host.getAttribute("theme");
    figure.style.colorScheme = chosen === "light" || chosen === "dark" ? chosen : themeAt(probe);
  };
  probe.addEventListener("transitionend", apply);
  probe.addEventListener("transitioncancel", apply);
  // Nothing in a closed tab has transitions, so look again when it opens. This makes the first look.
  new ResizeObserver(apply).observe(probe);
  return apply;
}

/** @param {Element} probe */
function themeAt(probe) {
  const { color, colorScheme } = getComputedStyle(probe);
  const onlyDark = colorScheme.includes("dark") && !colorScheme.includes("light");
  return onlyDark || Number(/[\d.]+/.exec(color)?.[0]) > LIGHT_TEXT ? "dark" : "light";
}
