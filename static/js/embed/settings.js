/** What a <tok-play>'s attributes say. */

/**
 * @import { EncodeOptions, Manifest, SpecialMode } from "../engine/types.js"
 * @import { Prerendered } from "../ui/tokens/prerendered.js"
 *
 * @typedef {object} Settings
 * @property {string} tokenizer its id
 * @property {string} name
 * @property {string} text
 * @property {string} view
 * @property {EncodeOptions} options
 * @property {boolean} readonly
 * @property {boolean} whitespace
 * @property {boolean} lazy
 * @property {Prerendered & {options: EncodeOptions}} [prerendered] a docs figure's tokens
 * @property {string} [problem] why the figure cannot be shown
 */

export const ATTRIBUTES = [
  "tokenizer",
  "text",
  "view",
  "readonly",
  "whitespace",
  "lazy",
  "theme",
  "add-special-tokens",
  "special-tokens",
];

const VIEWS = ["text", "pieces", "ids", "both", "hide"];
const SPECIAL_MODES = ["allow", "split", "refuse"];

/**
 * @param {HTMLElement} element
 * @param {Manifest} manifest
 * @returns {Settings}
 */
export function readSettings(element, manifest) {
  let problem = element.dataset.problem;

  /**
   * @param {string} name
   * @param {string[]} choices
   */
  const choice = (name, choices) => {
    const value = element.getAttribute(name);
    if (!value || choices.includes(value)) return value || undefined;
    problem ??= `There is no ${name} “${value.slice(0, 80)}” here. Choose from: ${choices.join(", ")}.`;
    return undefined;
  };

  /** @param {string} name */
  const flag = (name) => {
    const value = element.getAttribute(name);
    return value === null ? undefined : value !== "false" && value !== "0";
  };

  const names = new Map(manifest.tokenizers.map(({ id, name }) => [id, name]));
  const prerendered = element.dataset.tokens ? JSON.parse(element.dataset.tokens) : undefined;
  // Just after a redeploy, a cached embed.js may not know a new figure's tokenizer.
  if (prerendered) names.set(prerendered.tokenizer, prerendered.name);
  const tokenizer = choice("tokenizer", [...names.keys()]) ?? manifest.default;
  return {
    tokenizer,
    name: names.get(tokenizer) ?? tokenizer,
    text: element.getAttribute("text") ?? prerendered?.tokens.text ?? element.textContent,
    view: choice("view", VIEWS) ?? VIEWS[0],
    options: {
      addSpecialTokens: flag("add-special-tokens") ?? true,
      specialTokens: /** @type {SpecialMode} */ (choice("special-tokens", SPECIAL_MODES)),
    },
    readonly: flag("readonly") ?? false,
    whitespace: flag("whitespace") ?? false,
    lazy: flag("lazy") ?? false,
    prerendered,
    problem,
  };
}
