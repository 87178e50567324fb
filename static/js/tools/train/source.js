/** What is trained on, and what training starts from. */

import { bind, button, checkbox, numberInput, segmented } from "../../ui/controls.js";
import { el, fill } from "../../ui/dom.js";
import { Field } from "../../ui/field.js";
import { fileButton, onTextDrop } from "../../ui/files.js";
import { plural } from "../../ui/format.js";
import { workHistory } from "../../ui/history.js";
import { inputColumn } from "../../ui/input-column.js";
import { labelledBox, textBox } from "../../ui/text-box.js";
import { EXAMPLES } from "./examples.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Job } from "./types.js"
 */

const STARTS = { characters: "Characters", bytes: "Bytes", tokenizer: "Chosen tokenizer" };
const HELD_OUT =
  "Text to measure on, and not to learn from. Without it, one line in twenty is held out.";

/**
 * @param {HTMLElement} panel
 * @param {Context} context
 */
export function mountSource(panel, context) {
  const { engine, tokenizer, field } = context;
  const { text, heldOut, corpus, element: texts, opener } = mountTexts(panel, context);
  const start = field("start", "characters", Object.keys(STARTS));
  const entries = field("entries", 1000);
  const script = field("script", "");
  const keepMarks = field("keepMarks", false);

  // Choosing another tokenizer must not restart a training that does not use it.
  const base = new Field("");
  for (const each of [start, tokenizer]) {
    each.watch(() => base.set(start.value === "tokenizer" ? tokenizer.value : ""));
  }
  const scriptBox = el("input", { type: "text", placeholder: "the text's own", size: 12 });
  const extending = el(
    "div",
    { class: "row" },
    el("label", { class: "control" }, "Script", bind(scriptBox, script)),
    checkbox("Keep marks with their letters", keepMarks),
  );
  base.watch((id) => {
    extending.hidden = !id;
  });
  const settings = el(
    "div",
    { class: "stack" },
    el(
      "div",
      { class: "row" },
      el("span", { class: "heading" }, "Start from"),
      segmented("Start from", start, STARTS),
    ),
    el("div", { class: "row" }, numberInput("New entries", entries), opener),
    extending,
  );

  return {
    element: el("div", { class: "stack" }, settings, texts),
    fields: [text, heldOut, corpus, start, base, entries, script, keepMarks],
    /** @returns {Job} */
    job() {
      const name = base.value && engine.entry(base.value).name;
      const { files } = corpus.value ?? {};
      return {
        title: `BPE from ${name || start.value}`,
        ids: base.value ? [base.value] : [],
        jinja: Boolean(base.value) && engine.entry(base.value).info.hasChatTemplate,
        args: {
          ...(files ? { files } : { text: text.value, heldOut: heldOut.value }),
          start: start.value,
          entries: entries.value,
          name,
          script: script.value,
          keepMarks: keepMarks.value,
        },
      };
    },
  };
}

/**
 * The two text boxes, or in their place the visitor's files, which stay out of links.
 * @param {HTMLElement} panel
 * @param {Context} context
 */
function mountTexts(panel, { engine, field, fileField }) {
  const text = field("text", EXAMPLES.Paragraph[0]);
  const heldOut = field("heldOut", EXAMPLES.Paragraph[1]);
  /** @type {Field<{name: string, files: File[]} | null>} */
  const corpus = fileField();
  /** @param {File[]} files */
  const open = (files) => {
    const others = files.length > 1 ? ` and ${plural(files.length - 1, "other file")}` : "";
    workHistory.change(() => corpus.set({ name: files[0].name + others, files }));
  };

  const { element: editor, box } = textBox(text, {
    "aria-label": "Training text",
    placeholder: "Type or paste a text, or drop a corpus.",
    dir: "auto",
  });
  const typed = inputColumn(engine, {
    heading: "Training text",
    fields: [text, heldOut],
    examples: EXAMPLES,
    editor: [
      editor,
      labelledBox("Held-out text", heldOut, {
        placeholder: HELD_OUT,
        class: "second",
        dir: "auto",
      }),
    ],
  });
  for (const zone of [panel, box]) onTextDrop(zone, open, { many: true, alsoTakes: ["archive"] });

  const name = el("strong");
  const close = button("Close", () => workHistory.change(() => corpus.set(null)));
  const note = "Read on this device, and never uploaded. One line in twenty is held out.";
  const opened = el(
    "div",
    { class: "card stack corpus" },
    el("div", { class: "row" }, name, el("div", { class: "push" }, close)),
    el("p", { class: "muted hint" }, note),
  );
  corpus.watch((value) => {
    fill(name, value?.name);
    typed.hidden = value !== null;
    opened.hidden = value === null;
  });
  const opener = el("div", { class: "push" }, fileButton("Open corpus…", open, { multiple: true }));
  return { text, heldOut, corpus, opener, element: el("div", {}, typed, opened) };
}
