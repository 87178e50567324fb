/** How the prompt ends: with the assistant's header, inside the last message, or after it. */

import { checkbox } from "../../ui/controls.js";
import { find } from "../../ui/dom.js";
import { Field } from "../../ui/field.js";

/**
 * What a link may hold for the generation prompt. Without a choice, the last message decides.
 * @type {Record<string, boolean | null>}
 */
export const CHOSEN_ENDING = { "": null, 1: true, true: true, 0: false, false: false };

/**
 * A prompt ends in one of these ways at most, so ticking one unticks the other.
 * @param {{generate: Field<string>, continued: Field<boolean>, isRequest: Field<boolean>}} fields
 */
export function endings({ generate, continued, isRequest }) {
  const ticked = new Field(false);
  for (const field of [generate, continued, isRequest]) {
    field.watch(() =>
      ticked.set(!continued.value && (CHOSEN_ENDING[generate.value] ?? isRequest.value)),
    );
  }
  const box = checkbox("Add generation prompt", ticked);
  const input = find("input", HTMLInputElement, box);
  input.addEventListener("input", () => {
    const { checked } = input;
    generate.set(checked === isRequest.value ? "" : String(Number(checked)));
    continued.set(false);
  });
  return [box, checkbox("Continue last message", continued)];
}
