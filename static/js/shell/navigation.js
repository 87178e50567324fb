/** The page's state as the browser moves it: links, Back and Forward, and reloads. */

import { messageOf } from "../ui/format.js";
import { workHistory } from "../ui/history.js";
import { readFragment } from "./link.js";
import { sharedValues, withLink } from "./link-keys.js";
import { isOwnId, withTokenizerSetAside } from "./needs.js";
import { addressWithoutLink, dropLink, hasLink, knownEntry } from "./opening.js";
import { writeSession } from "./session.js";
import { State } from "./state.js";

/**
 * @import { Engine } from "../engine/engine.js"
 * @import { Manifest } from "../engine/types.js"
 * @import { Feedback } from "../ui/feedback.js"
 * @import { Values } from "./link.js"
 * @import { Opening } from "./opening.js"
 * @import { Work } from "./trail.js"
 */

export class Navigation {
  #engine;
  #tools;
  #feedback;
  #trail;

  /**
   * @param {Engine} engine
   * @param {Manifest} manifest
   * @param {Opening} opening
   * @param {Feedback} feedback says what could not be restored
   */
  constructor(engine, manifest, { work, trail, replaced, problem }, feedback) {
    this.#engine = engine;
    this.#tools = manifest.tools;
    this.#feedback = feedback;
    this.#trail = trail;
    this.#nameEntry("replaceState");

    const before = replaced?.values ?? {};
    const losesWork = Object.keys(before).some((key) => before[key] !== work.values[key]);
    this.state = new State(losesWork ? before : withTokenizerSetAside(work, engine).values);
    if (losesWork) this.#show(work);
    this.#report(work, problem);

    this.state.onChange = dropLink;
    addEventListener("popstate", () => this.#arrive());
    // Saved only when the page goes out of sight, so that typing never pays for it.
    const save = () => writeSession(this.state.value, trail);
    addEventListener("pagehide", save);
    document.addEventListener("visibilitychange", () => document.hidden && save());
  }

  /**
   * Replace some work in a new entry, so that Back brings that work back.
   * @param {() => void} replace
   */
  step(replace) {
    const before = this.state.value;
    replace();
    this.#trail.branch(before, this.state.value);
    this.#nameEntry("pushState", addressWithoutLink());
  }

  /**
   * Open a link's values, with the present tokenizer and options unless it names others.
   * @param {Values} link
   */
  open(link) {
    const now = this.state.value;
    const { values, files } = withLink(now, link, this.#tools);
    this.step(() => this.#show({ values: { ...sharedValues(now.values), ...values }, files }));
  }

  /** The browser has moved to another entry of this page. */
  async #arrive() {
    const entry = knownEntry();
    if (entry) {
      dropLink();
      const work = this.#trail.travel(entry, this.state.value);
      this.#show(work);
      return this.#report(work);
    }
    // The entry is named at once, in case the visitor moves on while its link is unpacked.
    this.#takeOver(this.state.value);
    if (!hasLink()) return;
    const named = this.#trail.entry;
    try {
      const link = await readFragment(location.hash);
      if (named !== this.#trail.entry) return;
      const work = withLink(this.state.value, link, this.#tools);
      this.#takeOver(work);
      this.#show(work);
      this.#report(work);
    } catch (error) {
      this.#feedback.error(messageOf(error));
    }
  }

  /** @param {Work} work what an entry that the browser made is about to hold */
  #takeOver(work) {
    this.#trail.branch(this.state.value, work);
    this.#nameEntry("replaceState");
  }

  /**
   * @param {"pushState" | "replaceState"} method
   * @param {string} [address]
   */
  #nameEntry(method, address) {
    try {
      history[method](this.#trail.entry, "", address);
    } catch {
      // Safari limits how often this may be called. Undo still has the step.
    }
  }

  /** @param {Work} work */
  #show(work) {
    const { onChange } = this.state;
    this.state.onChange = () => {};
    workHistory.replaceAll(this.state, withTokenizerSetAside(work, this.#engine));
    this.state.onChange = onChange;
  }

  /**
   * Say what could not be restored.
   * @param {Work} work
   * @param {string} [problem]
   */
  #report({ values: { tokenizer: id }, notes = [] }, problem) {
    const unknown = id && !isOwnId(id) && !this.#engine.list().some((entry) => entry.id === id);
    const standIn =
      unknown && `This site has no tokenizer “${id.slice(0, 80)}”, so its default is shown.`;
    const message = [...new Set([problem, standIn, ...notes])].filter(Boolean).join(" ");
    if (problem) this.#feedback.error(message);
    else if (message) this.#feedback.note(message);
    else this.#feedback.clear();
  }
}
