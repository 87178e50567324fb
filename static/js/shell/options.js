import { bind } from "../ui/controls.js";
import { find } from "../ui/dom.js";
import { unfoldWhen } from "../ui/folds.js";

/**
 * The options under the main text box that all its tabs share.
 * @param {import("./tools.js").Shared} shared
 */
export function mountOptions({ addSpecialTokens, specialTokens }) {
  bind(find("#add-special-tokens", HTMLInputElement), addSpecialTokens);
  bind(find("#special-tokens", HTMLSelectElement), specialTokens);
  const changed = () => !addSpecialTokens.value || specialTokens.value;
  unfoldWhen(find("#options", HTMLDetailsElement), [addSpecialTokens, specialTokens], changed);
}
