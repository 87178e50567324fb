import { bind } from "../ui/controls.js";
import { find } from "../ui/dom.js";
import { Field } from "../ui/field.js";
import { plural } from "../ui/format.js";
import { Result } from "../ui/result.js";
import { Answers } from "./answers.js";
import { Bar } from "./bar.js";
import { Lanes } from "./lanes.js";
import { Tree } from "./tree.js";

/**
 * @import { Layout } from "../ui/tokens/layout.js"
 * @import { RemoteEngine } from "./remote-engine.js"
 * @import { Settings } from "./settings.js"
 */

const ANNOUNCE_DELAY_MILLISECONDS = 800;
// More than this fills the text box anyway.
const MEASURED_TEXT = 20_000;

/** One figure. Its markup is templates/figure.html. It needs Python only for text that is new. */
export class Figure {
  #root;
  #engine;
  #settings;
  #text;
  #view;
  #at;
  /** Whether the figure may start Python. */
  #awake = new Field(false);
  #answers;
  /** @type {Result<Layout[]>} */
  #result;
  /** What is on screen. @type {Layout[] | null} */
  #layouts = null;
  #input;
  #bar;
  #lanes;
  #tree;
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
    this.#settings = new Field(settings);
    this.#text = new Field(settings.text);
    this.#view = new Field(settings.view);
    this.#at = new Field(settings.at);
    this.#answers = new Answers(engine);
    this.#input = find("#text", HTMLTextAreaElement, root);
    this.#input.value = settings.text;
    this.#bar = new Bar(root, base);
    const announce = (/** @type {string} */ message) => this.#bar.announce(message);
    this.#lanes = new Lanes(root, this.#answers.describer(settings), announce);
    this.#tree = new Tree(this.#part("#tree"));
    this.#result = this.#askForTokens();
    this.#askForTrace().watch((trace) => {
      this.#tree.show(trace, this.#at.value);
      this.#draw();
    });
    this.#result.watch((layouts) => {
      this.#layouts = layouts;
      this.#draw();
    });
    this.#result.onChange(() => this.#tell());
    this.#listen();
  }

  connect() {
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    const retry = () => this.#result.status === "failed" && this.#result.refresh();
    this.#engine.addEventListener("retry", retry, { signal });
    const sight = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting) && !this.#settings.value.lazy) this.#wake();
    });
    sight.observe(this.#root.host);
    signal.addEventListener("abort", () => sight.disconnect());
    this.#result.refresh();
  }

  disconnect() {
    this.#connection.abort();
    this.#result.feedback.reset();
    this.#answers.close();
  }

  /** @param {Settings} settings */
  configure(settings) {
    const before = this.#settings.value;
    if (String(idsOf(settings)) !== String(idsOf(before))) this.#layouts = null;
    this.#settings.set(settings);
    if (settings.text !== before.text) this.#setText(settings.text);
    if (settings.view !== before.view) this.#view.set(settings.view);
    if (settings.at !== before.at) this.#at.set(settings.at);
    this.#draw();
  }

  #askForTokens() {
    return new Result(this.#part(".figure"), this.#context(), {
      label: "Tokenizing",
      inputs: [this.#settings, this.#text, this.#awake],
      feedback: this.#part("#feedback"),
      ask: (task) => {
        const settings = this.#settings.value;
        if (settings.problem) throw new Error(settings.problem);
        return this.#isAsleep() ? null : this.#answers.layouts(settings, this.#text.value, task);
      },
    });
  }

  #askForTrace() {
    return new Result(this.#part(".figure"), this.#context(), {
      label: "Explaining",
      inputs: [this.#result, this.#at],
      feedback: this.#part("#tree-feedback"),
      ask: async (task) => {
        const settings = this.#settings.value;
        if (settings.tool !== "explain") return null;
        // A copy, since the same trace has to be drawn again for another word.
        return { ...(await this.#answers.trace(settings, this.#text.value, this.#at.value, task)) };
      },
    });
  }

  #context() {
    /** @type {(fields: Field<any>[], update: () => void) => void} */
    const watch = (fields, update) => {
      let due = false;
      const run = () => {
        if (due && this.#root.isConnected) update();
        due = false;
      };
      const changed = () => {
        due = true;
        queueMicrotask(run);
      };
      for (const field of fields) field.onChange(changed);
    };
    return { engine: this.#engine, watch };
  }

  #listen() {
    const input = this.#input;
    for (const radio of this.#part("#views").querySelectorAll("input")) bind(radio, this.#view);
    this.#view.onChange(() => this.#draw());
    this.#text.onChange((text) => {
      const settings = this.#settings.value;
      this.#at.set(text === settings.text ? settings.at : -1);
      this.#drawEditor();
    });
    this.#lanes.onChoose = ({ first }) => {
      const { starts = [], ends = [] } = this.#layouts?.[0].tokens ?? {};
      if (this.#settings.value.tool === "explain" && ends[first]) this.#at.set(starts[first]);
    };
    // Python starts while the visitor is still reaching for the first key.
    input.addEventListener("focus", () => {
      if (input.readOnly) return;
      // The next encode reports a failure.
      for (const id of idsOf(this.#settings.value)) this.#engine.load(id).catch(() => {});
      this.#wake();
    });
    input.addEventListener("input", () => {
      this.#text.set(input.value);
      this.#wake();
    });
    this.#part("#reset").addEventListener("click", () => {
      this.#setText(this.#settings.value.text);
      input.focus();
    });
    this.#part("#start").addEventListener("click", () => {
      this.#wake();
      this.#part("#views :checked, #open").focus(); // The button has gone.
    });
    // Docs themes cannot see a field inside a shadow root, and would take its keys as shortcuts.
    for (const type of ["keydown", "keypress", "keyup"]) {
      this.#root.addEventListener(type, (event) => {
        const { ctrlKey, metaKey, key } = /** @type {KeyboardEvent} */ (event);
        if (!ctrlKey && !metaKey && key !== "Tab" && key !== "Escape") event.stopPropagation();
      });
    }
  }

  /** @param {string} text */
  #setText(text) {
    this.#input.value = text;
    this.#text.set(text);
  }

  #wake() {
    if (this.#awake.value) return;
    this.#awake.set(true);
    this.#draw();
  }

  #isAsleep() {
    return !this.#awake.value && !this.#answers.isBuilt(this.#settings.value, this.#text.value);
  }

  /** After an answer or a failure. */
  #tell() {
    const { status, value } = this.#result;
    if (status === "failed") this.#draw();
    if (!value || this.#root.activeElement !== this.#input) return;
    const counts = value.map(({ tokens }) => plural(tokens.ids.length, "token"));
    this.#bar.announce(counts.join(", "), ANNOUNCE_DELAY_MILLISECONDS);
  }

  #draw() {
    const settings = this.#settings.value;
    const { readonly, whitespace, problem } = settings;
    const [text, view, at] = [this.#text.value, this.#view.value, this.#at.value];
    const layouts = this.#layouts;
    const waitsForClick = settings.lazy && this.#isAsleep() && !problem;
    const isBare = waitsForClick || (!layouts && (readonly || this.#result.status === "failed"));
    // The Text view already is the text. With no tokens yet, the box stands in for it.
    this.#part("#editor").hidden = readonly && settings.view === "text" && Boolean(layouts);
    this.#part("#start").hidden = !waitsForClick;
    this.#part("#views").hidden = view === "hide" || waitsForClick;
    this.#part(".bar").hidden = Boolean(problem);
    const classify = layouts ? this.#tree.marker(layouts[0].tokens) : undefined;
    this.#lanes.show(settings.tokenizers, layouts, {
      view: isBare ? "hide" : view,
      whitespace,
      classify,
    });
    this.#bar.showCounts(settings, layouts?.[0].tokens);
    this.#bar.showLink({ ...settings, text, view, at });
    this.#drawEditor();
  }

  #drawEditor() {
    const { readonly, text } = this.#settings.value;
    this.#input.readOnly = readonly;
    this.#part("#editor").classList.toggle("readonly", readonly);
    this.#part("#editor").dataset.text = this.#text.value.slice(0, MEASURED_TEXT);
    this.#part("#reset").hidden = this.#text.value === text;
  }

  /** @param {string} selector */
  #part(selector) {
    return find(selector, HTMLElement, this.#root);
  }
}

/** @param {Settings} settings */
const idsOf = ({ tokenizers }) => tokenizers.map(({ id }) => id);
