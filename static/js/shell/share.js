import { copyText, flash } from "../ui/clipboard.js";
import { find } from "../ui/dom.js";
import { writeFragment } from "./link.js";

/**
 * @import { Feedback } from "../ui/feedback.js"
 * @import { Values } from "./link.js"
 */

/**
 * @param {() => Values} getValues
 * @param {(id: string) => boolean} isBuiltIn
 * @param {Feedback} feedback
 */
export function mountShare(getValues, isBuiltIn, feedback) {
  const button = find("#share");
  button.addEventListener("click", async () => {
    const values = getValues();
    const fragment = await feedback.run("Making the link", () => writeFragment(values));
    if (fragment === null) return;
    const link = `${location.href.split("#")[0]}#${fragment}`;
    if (await copyText(link)) {
      flash(button, "Copied");
      if (!isBuiltIn(values.tokenizer)) {
        feedback.note("The link holds your text but not your own tokenizer: send that separately.");
      }
    } else {
      history.replaceState(history.state, "", link);
      feedback.note("The browser blocked copying. The link is in the address bar: copy it there.");
    }
  });
}
