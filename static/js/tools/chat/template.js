import { button, select } from "../../ui/controls.js";
import { el, fill } from "../../ui/dom.js";
import { Field } from "../../ui/field.js";
import { fileButton, onTextDrop } from "../../ui/files.js";
import { unfoldWhen } from "../../ui/folds.js";
import { workHistory } from "../../ui/history.js";
import { fileOpener, textBox } from "../../ui/text-box.js";

/** @import { TemplateFacts } from "./types.js" */

// An empty field means the tokenizer's own template. Jinja drops a last line end, so this is empty too.
const EMPTIED = "\n";
const LONGEST_QUOTE = 160;

/**
 * The template in use, to read and to edit.
 * @param {import("../../engine/engine.js").Engine} engine
 * @param {object} fields
 * @param {Field<string>} fields.template the edited template, or ""
 * @param {Field<string>} fields.templateName which of the tokenizer's, or "" for the usual choice
 * @param {Field<number>} fields.failedLine or 0
 * @param {() => void} beforeEdit
 */
export function templateEditor(engine, { template, templateName, failedLine }, beforeEdit) {
  let own = "";
  const shown = new Field("");
  const placeholder = "{% for message in messages %}…{% endfor %}";
  /** @param {string} text */
  const onEdit = (text) => {
    const edited = text === own ? "" : text || EMPTIED;
    beforeEdit();
    template.set(edited);
  };
  const attributes = { "aria-label": "Chat template", placeholder, class: "template-source" };
  const { element: editor, box } = textBox(shown, attributes, onEdit);
  const open = fileOpener(shown, onEdit, (file, task) =>
    engine.tool("chat.read_template", [], { data: file, name: file.name }, task),
  );
  onTextDrop(box, open, { alsoTakes: ["chat_template", "tokenizer_config"] });
  const sync = () => {
    if (template.value !== EMPTIED || shown.value) shown.set(template.value || own);
  };
  const reset = () => workHistory.change(() => template.set(""));

  const [mark, failure, names] = [el("span", { class: "mark" }), el("div"), el("div")];
  const resetButton = button("Reset template", reset);
  const element = el(
    "details",
    { class: "fold" },
    el("summary", {}, "Template", mark),
    el(
      "div",
      { class: "stack" },
      editor,
      failure,
      el("div", { class: "row" }, fileButton("Open a template…", open), resetButton, names),
    ),
  );
  const notice = el(
    "p",
    { class: "notice edited", role: "status" },
    el("span", {}, "The template is edited, so this is not the model's own prompt."),
    button("Reset", reset),
  );
  const draw = () => {
    const line = failedLine.value;
    const states = [template.value && "edited", line && `stopped on line ${line}`];
    mark.textContent = states.filter(Boolean).join(", ");
    notice.hidden = resetButton.disabled = !template.value;
    failure.hidden = !line;
    fill(failure, line > 0 && quoteLine(box, line));
  };
  template.watch(() => {
    sync();
    draw();
  });
  failedLine.onChange(draw);
  unfoldWhen(element, [templateName], () => templateName.value);

  let named = "";
  return {
    element,
    /** For the result: it says that the template is edited. */
    notice,
    /** @param {Pick<TemplateFacts, "source" | "names">} facts */
    show(facts) {
      own = facts.source;
      sync();
      draw();
      if (named === facts.names.join()) return;
      named = facts.names.join();
      const choices = Object.fromEntries([["", "Automatic"], ...facts.names.map((n) => [n, n])]);
      fill(names, named && select("Named template", templateName, choices));
    },
  };
}

/**
 * @param {HTMLTextAreaElement} box
 * @param {number} number
 */
function quoteLine(box, number) {
  const lines = box.value.split("\n");
  const line = lines[number - 1] ?? "";
  const start = lines.slice(0, number - 1).reduce((sum, { length }) => sum + length + 1, 0);
  const go = button(`Go to line ${number}`, () => {
    // A box scrolls to its caret when it takes the focus, but not to a selection.
    box.setSelectionRange(start, start);
    box.focus();
    box.setSelectionRange(start, start + line.length);
  });
  const quote = line.trim().slice(0, LONGEST_QUOTE);
  return el("p", { class: "notice error" }, el("code", {}, quote), go);
}
