import { copyText, flash } from "../ui/clipboard.js";
import { find } from "../ui/dom.js";
import { isHiddenInput } from "../ui/input-column.js";
import { writeFragment } from "./link.js";
import { shows } from "./link-keys.js";

/**
 * @import { Feedback } from "../ui/feedback.js"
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
    const fragment = await feedback.run("Making the link", () => writeFragment(values));
    if (fragment === null) return;
    const link = `${location.href.split("#")[0]}#${fragment}`;
    if (await copyText(link)) {
      flash(button, "Copied");
      if (shared.engine.entry(values.tokenizer).own) {
        feedback.note("The link holds your text but not your own tokenizer: send that separately.");
      }
    } else {
      history.replaceState(history.state, "", link);
      feedback.note("The browser blocked copying. The link is in the address bar: copy it there.");
    }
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
  const values = Object.entries({ ...named, ...state.value.values, text: text.value });
  return Object.fromEntries(
    values.filter(([key]) => {
      const field = state.fieldAt(key);
      return field && shows(tool.value, key) && !isHiddenInput(field);
    }),
  );
}
