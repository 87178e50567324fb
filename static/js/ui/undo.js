/** The buttons and keys of the history. */

import { button } from "./controls.js";
import { workHistory } from "./history.js";

const TYPING = /^(insert(Text|LineBreak|CompositionText)|deleteContent(Backward|Forward))$/;

/**
 * Undo and Redo, which appear once they can be used.
 * @param {HTMLButtonElement} [undo] a button of the template; Redo is put beside it
 */
export function undoButtons(undo = button("Undo", () => {})) {
  const { canUndo, canRedo } = workHistory;
  const redo = button("↷", () => workHistory.redo());
  undo.addEventListener("click", () => workHistory.undo());
  undo.title = "Undo the last change (Ctrl+Z)";
  // A word would wrap the row on a phone.
  Object.assign(redo, {
    className: "button icon",
    ariaLabel: "Redo",
    title: "Redo (Ctrl+Shift+Z)",
  });
  for (const field of [canUndo, canRedo]) {
    field.watch(() => {
      undo.hidden = !canUndo.value && !canRedo.value;
      undo.ariaDisabled = String(!canUndo.value);
      if (!canRedo.value && document.activeElement === redo) undo.focus();
      redo.hidden = !canRedo.value;
    });
  }
  // The row is aligned to its end, so Undo stays under the pointer when Redo appears before it.
  undo.before(redo);
  return [redo, undo];
}

/** A browser's own undo knows nothing of text that a script has set, so this takes its place. */
export function mountUndoKeys() {
  addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || keepsOwnUndo(event.target)) return;
    // On a Kannada or Russian layout, the shortcut is on the key where Z would be.
    const key = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.slice(3);
    if (key !== "Z" && !(key === "Y" && event.ctrlKey)) return;
    event.preventDefault();
    if (key === "Y" || event.shiftKey) workHistory.redo();
    else workHistory.undo();
  });
  addEventListener("beforeinput", onBeforeInput, { capture: true });
}

/** @param {InputEvent} event */
function onBeforeInput(event) {
  const { target, inputType } = event;
  if (!(target instanceof HTMLTextAreaElement) || keepsOwnUndo(target)) return;
  if (inputType.startsWith("history")) {
    // From the Edit menu, or a phone's gesture.
    event.preventDefault();
    if (inputType === "historyUndo") workHistory.undo();
    else workHistory.redo();
  } else if (!TYPING.test(inputType) || target.selectionStart !== target.selectionEnd) {
    workHistory.endStep();
  }
}

/**
 * Search boxes, numbers and dialogs hold settings, not work.
 * @param {EventTarget | null} target
 */
function keepsOwnUndo(target) {
  const oneLine = "input:not([type=checkbox], [type=radio], [type=file], [type=range], .items *)";
  return target instanceof Element && target.closest(`dialog[open], ${oneLine}`) !== null;
}
