import { bind } from "../../ui/controls.js";
import { find } from "../../ui/dom.js";
import { onPick, onTextDrop } from "../../ui/files.js";
import { unfoldWhen } from "../../ui/folds.js";
import { workHistory } from "../../ui/history.js";
import { optionsInEffect, sharedEffects } from "../../ui/in-effect.js";
import { bindTextBox, fileOpener } from "../../ui/text-box.js";

/** @import { Context } from "../../shell/tools.js" */

/**
 * The view switch, and Tokenize's own options under the main text box.
 * @param {Context} context
 */
export function mountOptions(context) {
  const { field, view, whitespace, input } = context;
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
  const openSecond = fileOpener(textPair);
  onPick(find("#text-pair-file", HTMLInputElement), openSecond);
  onTextDrop(box, openSecond);
  input.second = textPair;
  bind(find("#split-words", HTMLInputElement), words);
  bind(find("#token-details", HTMLInputElement), details);
  const changed = () => words.value || details.value;
  unfoldWhen(find("#options", HTMLDetailsElement), [words, details], changed);
  find("#panel-tokenize .counters").after(
    optionsInEffect([
      [textPair, (text) => text !== "" && "a second text, counted as a pair"],
      [words, (on) => on && "already split into words"],
      ...sharedEffects(context),
    ]),
  );
  return { textPair, words, details };
}
