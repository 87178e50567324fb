import { button } from "../ui/controls.js";
import { el, fill, find } from "../ui/dom.js";
import { Feedback } from "../ui/feedback.js";
import { Field } from "../ui/field.js";
import { onPick, readTextFile } from "../ui/files.js";
import { fitsInBox, previewOf } from "../ui/text-box.js";

/** @import { Engine } from "../engine/engine.js" */

// Marking a range lays the text out a second time.
const MOST_TO_MARK = 20_000;

/**
 * The main text box. `text` is the truth: the box may show less of it (a long file), or show it
 * changed (a box turns CRLF into LF), and then a note says so.
 */
export class TextInput {
  /** The visitor's caret, as a UTF-16 index into `text`; -1 while the box has no focus. */
  caret = new Field(-1);
  #box = find("#text", HTMLTextAreaElement);
  #mirror = find("#text-mirror");
  #feedback;
  #undo = find("#text-undo");
  #typed = "";
  #replaced = "";
  #hasReturns = false;
  #engine;
  #examples;
  #text;

  /**
   * @param {Engine} engine
   * @param {Field<string>} text
   * @param {{text: string}[]} examples
   */
  constructor(engine, text, examples) {
    this.#engine = engine;
    this.#examples = examples;
    this.#text = text;
    this.#feedback = new Feedback(engine, find("#text-feedback"));
    const box = this.#box;
    // What was typed before this script arrived wins over a link.
    if (box.value !== box.defaultValue) text.set(box.value);
    this.#show(text.value);
    text.onChange((value) => value === this.#typed || this.#replace(value));
    this.#undo.addEventListener("click", () => {
      text.set(this.#replaced);
      this.#undo.hidden = true;
      box.focus();
    });

    box.addEventListener("input", () => this.#onInput());
    box.addEventListener("paste", (event) => {
      if (!box.readOnly && event.clipboardData?.getData("text/plain").includes("\r")) {
        setTimeout(() => this.#noteLostReturns());
      }
    });
    document.addEventListener("selectionchange", () => this.#readCaret());
    box.addEventListener("scroll", () => {
      this.#mirror.scrollTop = box.scrollTop;
    });
    onPick(find("#text-file", HTMLInputElement), ([file]) => this.open(file));
    find("#text-clear").addEventListener("click", () => {
      text.set("");
      box.focus();
    });
    document.querySelectorAll("#examples button").forEach((choice, index) => {
      choice.addEventListener("click", () => text.set(examples[index].text));
      text.watch((value) => {
        const pressed = String(value === examples[index].text);
        if (choice.ariaPressed !== pressed) choice.ariaPressed = pressed;
      });
    });
  }

  /** @param {File} file */
  async open(file) {
    const read = () => readTextFile(this.#engine, file);
    const text = await this.#feedback.run(`Reading ${file.name}`, read, () => this.open(file));
    if (text === null) return;
    if (text === this.#text.value) this.#show(text);
    else this.#text.set(text);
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
   * Setting a box's value wipes the browser's undo history, so the visitor's text is kept here.
   * @param {string} text
   */
  #replace(text) {
    if (this.#typed && !this.#examples.some((example) => example.text === this.#typed)) {
      this.#replaced = this.#typed;
      this.#undo.hidden = false;
    }
    this.#show(text);
  }

  #onInput() {
    if (!this.#undo.hidden) this.#undo.hidden = true;
    this.mark();
    if (this.#hasReturns) this.#noteLostReturns();
    this.#hasReturns = false;
    this.#typed = this.#box.value;
    this.#text.set(this.#typed);
    this.#readCaret();
  }

  #noteLostReturns() {
    this.#feedback.note(
      "The text box turned CRLF line ends into LF, which can change the count. " +
        "To count the text as it was, open it as a file.",
    );
  }

  /**
   * @param {string} text
   * @param {boolean} [whole]
   */
  #show(text, whole = fitsInBox(text)) {
    this.mark();
    this.#typed = text;
    this.#hasReturns = text.includes("\r");
    this.#box.readOnly = !whole;
    const shown = whole ? text : previewOf(text);
    if (this.#box.value !== shown) {
      this.#box.value = shown;
      this.#box.setSelectionRange(0, 0);
      this.#box.scrollTop = 0;
    }
    if (!whole) {
      this.#feedback.note(
        el("span", {}, "The box shows only the start of this long text. All of it is counted."),
        button("Edit anyway", () => this.#show(text, true)),
      );
    } else if (this.#hasReturns) {
      this.#feedback.note(
        "This text has CR or CRLF line ends. They are counted until you edit it.",
      );
    } else this.#feedback.clear();
  }

  #readCaret() {
    const box = this.#box;
    if (document.activeElement !== box) return this.caret.set(-1);
    let caret = box.selectionDirection === "backward" ? box.selectionStart : box.selectionEnd;
    if (this.#hasReturns) {
      const text = this.#text.value;
      for (
        let at = text.indexOf("\r\n");
        at >= 0 && at < caret;
        at = text.indexOf("\r\n", at + 2)
      ) {
        caret += 1;
      }
    }
    this.caret.set(caret);
  }
}
