/** <tok-play>. The builder joins this module and its imports into embed.js, a classic script. */

import { installApi } from "../api.js";
import { Figure } from "./figure.js";
import { RemoteEngine } from "./remote-engine.js";
import { ATTRIBUTES, readSettings } from "./settings.js";
import { followTheme } from "./theme.js";

/**
 * @import { Manifest } from "../engine/types.js"
 * @typedef {{manifest: Manifest, markup: string, css: string}} Site What the builder passes in.
 */

const INSTALLED = Symbol.for("tok-play");

/** @param {Site} site */
export function install(site) {
  // Instant navigation runs this script again on each page. The first run's Python serves them all.
  if (INSTALLED in globalThis) return;
  Object.assign(globalThis, { [INSTALLED]: true });
  const base = new URL(".", ownAddress());
  const engine = new RemoteEngine(site.manifest, base);
  if (!Object.hasOwn(globalThis, "tokplay")) installApi(engine);
  // A figure's declared shadow root must be parsed before its element is upgraded.
  if (document.readyState !== "loading") define(site, engine, base);
  else document.addEventListener("DOMContentLoaded", () => define(site, engine, base));
}

/** Loaded as a module, it has no `currentScript`, and a classic script cannot hold `import.meta`. */
function ownAddress() {
  const script = /** @type {HTMLScriptElement | null} */ (document.currentScript);
  const address = script?.src || /https?:\/\/\S+(?=:\d+:\d+)/.exec(new Error().stack ?? "")?.[0];
  if (!address) throw new Error('Load tokplay with <script src="SITE/embed.js"></script>.');
  return address;
}

/**
 * @param {Site} site
 * @param {RemoteEngine} engine
 * @param {URL} base
 */
function define({ manifest, markup, css }, engine, base) {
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
      else this.#configure();
    }

    #configure() {
      this.#figure?.configure(readSettings(this, manifest));
    }

    #mount() {
      const root = this.shadowRoot ?? this.attachShadow({ mode: "open" });
      root.adoptedStyleSheets = [sheet];
      root.innerHTML = markup; // The builder's blank card, which holds no data.
      this.#applyTheme = followTheme(this, root);
      const content = { childList: true, characterData: true, subtree: true };
      new MutationObserver(() => this.#configure()).observe(this, content);
      return new Figure(root, engine, base, readSettings(this, manifest));
    }
  }
  customElements.define("tok-play", TokPlay);
}
