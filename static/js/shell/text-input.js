import { el, fill, find } from "../ui/dom.js";
import { Feedback } from "../ui/feedback.js";
import { Field } from "../ui/field.js";
import { onPick, readTextFile } from "../ui/files.js";
import { workHistory } from "../ui/history.js";
import { bindTextBox, boxOf } from "../ui/text-box.js";
import { undoButtons } from "../ui/undo.js";

/** @import { Engine } from "../engine/engine.js" */

// Marking a range lays the text out a second time.
const MOST_TO_MARK = 20_000;

/** The main text box, with its buttons and examples, its caret, and a tint behind its text. */
export class TextInput {
  /** The visitor's caret, as a UTF-16 index into `text`; -1 while the box has no focus. */
  caret = new Field(-1);
  /** The second text of a pair. Clear and the examples empty it too, where it shows. */
  second = new Field("");
  #file = { name: "", text: "" };
  #box = find("#text", HTMLTextAreaElement);
  #mirror = find("#text-mirror");
  #feedback;
  #engine;
  #text;

  /**
   * @param {Engine} engine
   * @param {Field<string>} text
   * @param {{text: string}[]} examples
   */
  constructor(engine, text, examples) {
    const box = this.#box;
    const [reading, notes] = [el("div"), el("div")];
    // With no box of its own, it leaves no gap while both are empty.
    fill(find("#text-feedback"), reading, notes).style.display = "contents";
    this.#engine = engine;
    this.#text = workHistory.track(text);
    this.#feedback = new Feedback(engine, reading);
    // What was typed before this script arrived wins over a link.
    if (box.value !== box.defaultValue) text.set(box.value);
    bindTextBox(box, notes, text, () => this.#readCaret());
    text.onChange(() => {
      this.mark();
      // A file that is still being read must not replace what the visitor has done since.
      this.#feedback.reset();
    });

    document.addEventListener("selectionchange", () => this.#readCaret());
    box.addEventListener("scroll", () => {
      this.#mirror.scrollTop = box.scrollTop;
    });
    undoButtons(find("#text-undo", HTMLButtonElement));
    onPick(find("#text-file", HTMLInputElement), ([file]) => this.open(file));
    find("#text-clear").addEventListener("click", () => {
      this.#replace("", "");
      box.focus();
    });
    document.querySelectorAll("#examples button").forEach((choice, index) => {
      choice.addEventListener("click", () => this.#replace(examples[index].text, ""));
      text.watch((value) => {
        const pressed = String(value === examples[index].text);
        if (choice.ariaPressed !== pressed) choice.ariaPressed = pressed;
      });
    });
  }

  /** @param {File} file */
  async open(file) {
    const text = await this.#feedback.run(
      `Reading ${file.name}`,
      (task) => readTextFile(this.#engine, file, task),
      () => this.open(file),
    );
    if (text === null) return;
    this.#file = { name: file.name, text };
    this.#replace(text, this.second.value);
  }

  /** The name of the file that the text came from, until it is edited. */
  get fileName() {
    return this.#file.text === this.#text.value ? this.#file.name : "";
  }

  /**
   * Tint a range of the text behind the box, or with no range, none.
   * @param {number} [from] a UTF-16 index into `text`
   * @param {number} [to]
   */
  mark(from = 0, to = 0) {
    const text = this.#text.value;
    if (from === to || this.#box.readOnly || text.length > MOST_TO_MARK) {
      if (this.#mirror.firstChild) fill(this.#mirror);
      return;
    }
    const [before, marked, after] = [text.slice(0, from), text.slice(from, to), text.slice(to)].map(
      (part) => part.replace(/\r\n?/g, "\n"),
    );
    fill(this.#mirror, before, el("mark", {}, marked), after, "\n");
    this.#mirror.style.width = `${this.#box.clientWidth}px`;
    this.#mirror.scrollTop = this.#box.scrollTop;
  }

  /**
   * @param {string} text
   * @param {string} second
   */
  #replace(text, second) {
    this.#feedback.reset();
    const withSecond = second !== this.second.value && boxOf(this.second)?.offsetParent;
    if (text === this.#text.value && !withSecond) return;
    workHistory.change(() => {
      this.#text.set(text);
      if (withSecond) this.second.set(second);
    });
  }

  #readCaret() {
    const box = this.#box;
    if (document.activeElement !== box) return this.caret.set(-1);
    let caret = box.selectionDirection === "backward" ? box.selectionStart : box.selectionEnd;
    // The box holds each CRLF as one character.
    const text = this.#text.value;
    for (let at = text.indexOf("\r\n"); at >= 0 && at < caret; at = text.indexOf("\r\n", at + 2)) {
      caret += 1;
    }
    this.caret.set(caret);
  }
}
