import { copyText, flash } from "../ui/clipboard.js";
import { find } from "../ui/dom.js";
import { isHiddenInput } from "../ui/input-column.js";
import { boxOf } from "../ui/text-box.js";
import { writeFragment } from "./link.js";
import { shows } from "./link-keys.js";
import { describeNeeds, holdsName, LEFT_OUT, NAMES, needsOf } from "./needs.js";
import { addressWithoutLink } from "./opening.js";

/**
 * @import { Feedback } from "../ui/feedback.js"
 * @import { Field } from "../ui/field.js"
 * @import { Values } from "./link.js"
 * @import { State } from "./state.js"
 * @import { Shared } from "./tools.js"
 */

/**
 * @param {State} state
 * @param {Shared} shared
 * @param {Feedback} feedback
 */
export function mountShare(state, shared, feedback) {
  const button = find("#share");
  button.addEventListener("click", async () => {
    const values = linkValues(state, shared);
    const needs = needsOf(values, shared.tool.value, shared.engine);
    const names = needs.flatMap(({ kind, id, name }) => (kind === "tokenizer" ? [[id, name]] : []));
    if (names.length) values[NAMES] = JSON.stringify(Object.fromEntries(names));
    else delete values[NAMES];
    const fragment = await feedback.run("Making the link", () => writeFragment(values));
    if (fragment === null) return;

    for (const key of Object.keys(values)) unfoldText(state.fieldAt(key));
    const link = `${addressWithoutLink()}#${fragment}`;
    const notes = needs.length
      ? [`The link does not hold ${describeNeeds(needs)}. Send that separately.`]
      : [];
    if (await copyText(link)) {
      flash(button, "Copied");
    } else {
      history.replaceState(history.state, "", link);
      notes.push("The browser blocked copying. The link is in the address bar: copy it there.");
    }
    if (notes.length) feedback.note(notes.join(" "));
  });
}

/**
 * Only what is on screen: a link must not give away a prompt or a chat from another tab.
 * @param {State} state
 * @param {Shared} shared
 * @returns {Values}
 */
function linkValues(state, { tokenizer, tool, text }) {
  // These are named even where they are the defaults, which the site's author may change.
  const named = { tokenizer: tokenizer.value, tool: tool.value };
  const { values, files } = state.value;
  const fileNames = [...files].flatMap(([key, file]) =>
    file.isOptional ? [] : [[key, file.name]],
  );
  const leftOut = state.borrowed
    .filter(([, key]) => values[key])
    .map(([reader, key]) => [`${reader}.${LEFT_OUT}`, `edited ${key.replace(".", " ")}`]);
  const all = [
    ...Object.entries({ ...named, ...values, text: text.value }),
    ...fileNames,
    ...leftOut,
  ];
  return Object.fromEntries(
    all.filter(([key]) => {
      const field = state.fieldAt(key);
      return shows(tool.value, key) && (field ? !isHiddenInput(field) : holdsName(key));
    }),
  );
}

/**
 * The sender must see each text that a link holds.
 * @param {Field<unknown>} [field]
 */
function unfoldText(field) {
  const fold = field?.value && boxOf(field)?.closest("details");
  if (fold instanceof HTMLDetailsElement) fold.open = true;
}
