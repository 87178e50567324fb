import { bind } from "../../ui/controls.js";
import { find } from "../../ui/dom.js";
import { unfoldWhen } from "../../ui/folds.js";
import { workHistory } from "../../ui/history.js";
import { bindTextBox } from "../../ui/text-box.js";

/** @import { Context } from "../../shell/tools.js" */

/**
 * The view switch, and Tokenize's own options under the main text box.
 * @param {Context} context
 */
export function mountOptions({ field, view, whitespace }) {
  const chosenEarly = find("#token-bar :checked", HTMLInputElement);
  if (!chosenEarly.defaultChecked) view.set(chosenEarly.value);
  for (const radio of find("#token-bar").querySelectorAll("input")) bind(radio, view);
  bind(find("#whitespace", HTMLInputElement), whitespace);

  const textPair = workHistory.track(field("textPair", ""));
  const words = field("words", false);
  const details = field("details", false);
  const box = find("#text-pair", HTMLTextAreaElement);
  // What was typed before this script arrived counts.
  if (box.value) textPair.set(box.value);
  bindTextBox(box, find("#text-pair-notes"), textPair);
  bind(find("#split-words", HTMLInputElement), words);
  bind(find("#token-details", HTMLInputElement), details);
  const changed = () => textPair.value || words.value || details.value;
  unfoldWhen(find("#options", HTMLDetailsElement), [textPair, words, details], changed);
  return { textPair, words, details };
}
