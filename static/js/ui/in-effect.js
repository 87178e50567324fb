import { el } from "./dom.js";

/**
 * @import { Shared } from "../shell/tools.js"
 * @import { Field } from "./field.js"
 *
 * @typedef {[Field<any>, (value: any) => string | false]} Effect an option, and what it does now
 */

/** @type {Record<string, string>} */
const SPECIAL_TEXT = {
  allow: "special-token text read as special tokens",
  split: "special-token text read as plain text",
  refuse: "special-token text refused",
};

/**
 * A line to stand beside a count. It names each option that changes the count, since their fold
 * may be shut, and takes no room while there is none.
 * @param {Effect[]} effects
 */
export function optionsInEffect(effects) {
  const line = el("p", { class: "in-effect" });
  const update = () => {
    const found = effects.map(([field, describe]) => describe(field.value)).filter(Boolean);
    line.hidden = !found.length;
    line.textContent = found.length ? `Options in effect: ${found.join("; ")}.` : "";
  };
  for (const [field] of effects) field.onChange(update);
  update();
  return line;
}

/**
 * Those of the options under the main text box that all its tabs share.
 * @param {Pick<Shared, "addSpecialTokens" | "specialTokens">} shared
 * @returns {Effect[]}
 */
export const sharedEffects = ({ addSpecialTokens, specialTokens }) => [
  [addSpecialTokens, (on) => !on && "no start or end tokens added"],
  [specialTokens, (mode) => SPECIAL_TEXT[mode] ?? false],
];
