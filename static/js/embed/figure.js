import { bind } from "../ui/controls.js";
import { find } from "../ui/dom.js";
import { Field } from "../ui/field.js";
import { plural } from "../ui/format.js";
import { Layout } from "../ui/tokens/layout.js";
import { withPrerendered } from "../ui/tokens/prerendered.js";
import { Bar } from "./bar.js";
import { Panes } from "./panes.js";

/**
 * @import { Tokens } from "../ui/tokens/layout.js"
 * @import { RemoteEngine } from "./remote-engine.js"
 * @import { Settings } from "./settings.js"
 */

// Work that ends sooner than this shows no progress, which would only flicker.
const PATIENCE_MILLISECONDS = 200;
const ANNOUNCE_DELAY_MILLISECONDS = 800;
// More than this fills the text box anyway, and makes too long a link.
const SHORT_TEXT = 20_000;

let lastBox = 0;

/** One figure. Its markup is templates/figure.html. It needs Python only for text that is new. */
export class Figure {
  #box = ++lastBox;
  #root;
  #engine;
  #base;
  #settings;
  #input;
  #bar;
  #panes;
  #view = new Field("");
  #text;
  /** @type {Layout | undefined} */
  #layout;
  #awake = false;
  #failed = false;
  #requests = 0;
  #timer = 0;
  #waiting = false;
  #connection = new AbortController();

  /**
   * @param {ShadowRoot} root
   * @param {RemoteEngine} engine
   * @param {URL} base the site's
   * @param {Settings} settings
   */
  constructor(root, engine, base, settings) {
    this.#root = root;
    this.#engine = engine;
    this.#base = base;
    this.#settings = settings;
    this.#input = find("#text", HTMLTextAreaElement, root);
    this.#input.value = this.#text = settings.text;
    this.#view.set(settings.view);
    this.#bar = new Bar(root);
    const describer = settings.prerendered ? withPrerendered(engine, settings.prerendered) : engine;
    this.#panes = new Panes(root, describer, (message) => this.#bar.announce(message));
    this.#listen();
  }

  connect() {
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    const engine = this.#engine;
    engine.addEventListener("status", () => this.#waiting && this.#wait(true), { signal });
    engine.addEventListener("retry", () => this.#failed && this.#update(), { signal });
    const sight = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting) && !this.#settings.lazy) this.#wake();
    });
    sight.observe(this.#root.host);
    signal.addEventListener("abort", () => sight.disconnect());
    this.#draw();
    this.#update();
  }

  disconnect() {
    this.#connection.abort();
    this.#requests += 1;
    this.#wait(false);
    this.#engine.close(this.#box);
  }

  /** @param {Settings} settings */
  configure(settings) {
    const before = this.#settings;
    this.#settings = settings;
    if (settings.tokenizer !== before.tokenizer) this.#layout = undefined;
    if (settings.text !== before.text) this.#input.value = this.#text = settings.text;
    if (settings.view !== before.view) this.#view.set(settings.view);
    this.#draw();
    if (this.#root.isConnected) this.#update();
  }

  #listen() {
    const input = this.#input;
    for (const radio of this.#root.querySelectorAll("input")) bind(radio, this.#view);
    this.#view.onChange(() => this.#draw());
    // Python starts while the visitor is still reaching for the first key.
    input.addEventListener("focus", () => {
      if (input.readOnly) return;
      this.#engine.load(this.#settings.tokenizer).catch(() => {}); // The next encode reports it.
      this.#wake();
    });
    input.addEventListener("input", () => this.#edit(input.value));
    this.#part("#reset").addEventListener("click", () => {
      input.value = this.#settings.text;
      input.focus();
      this.#edit(this.#settings.text);
    });
    this.#part("#start").addEventListener("click", () => {
      this.#wake();
      this.#part("#views :checked, #open").focus(); // The button has gone.
    });
    this.#part("#problem button").addEventListener("click", () => this.#engine.retry());
    // Docs themes cannot see a field inside a shadow root, and would take its keys as shortcuts.
    for (const type of ["keydown", "keypress", "keyup"]) {
      this.#root.addEventListener(type, (event) => {
        const { ctrlKey, metaKey, key } = /** @type {KeyboardEvent} */ (event);
        if (!ctrlKey && !metaKey && key !== "Tab" && key !== "Escape") event.stopPropagation();
      });
    }
  }

  #wake() {
    if (this.#awake) return;
    this.#awake = true;
    if (this.#layout) return; // The docs build's tokens stand until the text changes.
    this.#draw();
    this.#update();
  }

  /** @param {string} text */
  async #edit(text) {
    this.#text = text;
    this.#awake = true;
    const tokens = await this.#update();
    if (tokens) this.#bar.announce(plural(tokens.ids.length, "token"), ANNOUNCE_DELAY_MILLISECONDS);
  }

  /** @returns {Promise<Tokens | undefined>} the tokens, unless they failed or were overtaken */
  async #update() {
    const request = ++this.#requests;
    const { tokenizer, options } = this.#settings;
    /** @type {unknown} */
    let problem = this.#settings.problem;
    /** @type {Tokens | null | undefined} */
    let tokens = problem ? undefined : this.#prerendered();
    this.#failed = false;
    this.#drawEditor();
    if (!tokens && !problem && this.#awake) {
      this.#bar.showProblem();
      this.#timer ||= setTimeout(() => this.#wait(true), PATIENCE_MILLISECONDS);
      try {
        tokens = await this.#engine.encode(this.#box, tokenizer, this.#text, options);
      } catch (error) {
        problem = error;
      }
      if (request !== this.#requests) return undefined;
    }
    this.#wait(false);
    this.#failed = Boolean(problem);
    this.#bar.showProblem(problem);
    this.#layout = tokens ? new Layout(tokens, this.#layout) : undefined;
    this.#draw();
    return tokens ?? undefined;
  }

  /** The tokens from the docs build, while they are still the answer. */
  #prerendered() {
    const { prerendered, tokenizer, options } = this.#settings;
    const fits =
      prerendered?.tokenizer === tokenizer &&
      prerendered.tokens.text === this.#text &&
      JSON.stringify(prerendered.options) === JSON.stringify(options);
    return fits ? prerendered.tokens : undefined;
  }

  /** @param {boolean} waiting */
  #wait(waiting) {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#waiting = waiting;
    this.#bar.showWait(waiting ? this.#engine.status : undefined);
  }

  #draw() {
    const { tokenizer, name, readonly, whitespace, problem } = this.#settings;
    const view = this.#view.value;
    const layout = this.#layout;
    const asleep = this.#settings.lazy && !this.#awake && !layout && !problem;
    this.#input.readOnly = readonly;
    this.#part("#editor").classList.toggle("readonly", readonly);
    this.#part("#start").hidden = !asleep;
    // The Text view already is the text. With no tokens yet, the box stands in for it.
    this.#part("#editor").hidden = readonly && this.#settings.view === "text" && Boolean(layout);
    this.#part("#views").hidden = view === "hide" || asleep;
    this.#part(".bar").hidden = Boolean(problem);
    const noPane = asleep || (!layout && (readonly || this.#failed));
    this.#panes.show(tokenizer, layout, noPane ? "hide" : view, whitespace);
    this.#bar.showCounts(name, layout?.tokens);
    this.#drawLink();
  }

  #drawEditor() {
    this.#part("#editor").dataset.text = this.#text.slice(0, SHORT_TEXT);
    this.#part("#reset").hidden = this.#text === this.#settings.text;
  }

  #drawLink() {
    const { tokenizer, options } = this.#settings;
    const link = find("#open", HTMLAnchorElement, this.#root);
    link.hidden = this.#text.length > SHORT_TEXT;
    if (link.hidden) return;
    const values = new URLSearchParams({ tokenizer, text: this.#text, view: this.#view.value });
    if (!options.addSpecialTokens) values.set("addSpecialTokens", "0");
    if (options.specialTokens) values.set("specialTokens", String(options.specialTokens));
    link.href = new URL(`index.html#${values}`, this.#base).href;
  }

  /** @param {string} selector */
  #part(selector) {
    return find(selector, HTMLElement, this.#root);
  }
}
