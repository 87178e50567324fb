/** <tok-play>. The builder joins this module and its imports into embed.js, a classic script. */

import { Figure } from "./figure.js";
import { RemoteEngine } from "./remote-engine.js";
import { ATTRIBUTES, readSettings } from "./settings.js";
import { followTheme } from "./theme.js";

/**
 * @import { Manifest } from "../engine/types.js"
 * @typedef {{manifest: Manifest, markup: string, css: string}} Site What the builder passes in.
 */

/** @param {Site} site */
export function install(site) {
  const base = new URL(".", /** @type {HTMLScriptElement} */ (document.currentScript).src);
  // A figure's declared shadow root must be parsed before its element is upgraded.
  if (document.readyState !== "loading") define(site, base);
  else document.addEventListener("DOMContentLoaded", () => define(site, base));
}

/**
 * @param {Site} site
 * @param {URL} base
 */
function define({ manifest, markup, css }, base) {
  // Instant navigation runs this script again on each page. The first run's Python serves them all.
  if (customElements.get("tok-play")) return;
  const engine = new RemoteEngine(manifest, base);
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);

  class TokPlay extends HTMLElement {
    static observedAttributes = ATTRIBUTES;
    /** @type {Figure | undefined} */
    #figure;
    #applyTheme = () => {};

    connectedCallback() {
      this.#figure ??= this.#mount();
      this.#figure.connect();
    }

    disconnectedCallback() {
      this.#figure?.disconnect();
    }

    /** @param {string} name */
    attributeChangedCallback(name) {
      if (name === "theme") this.#applyTheme();
      else this.#figure?.configure(readSettings(this, manifest));
    }

    #mount() {
      const root = this.shadowRoot ?? this.attachShadow({ mode: "open" });
      root.adoptedStyleSheets = [sheet];
      root.innerHTML = markup; // The builder's blank card, which holds no data.
      this.#applyTheme = followTheme(this, root);
      return new Figure(root, engine, base, readSettings(this, manifest));
    }
  }
  customElements.define("tok-play", TokPlay);
}
