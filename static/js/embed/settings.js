/** What a <tok-play>'s attributes and content say. */

/**
 * @import { EncodeOptions, Manifest, SpecialMode } from "../engine/types.js"
 * @import { Trace } from "../tools/explain/types.js"
 * @import { Prerendered } from "../ui/tokens/prerendered.js"
 *
 * @typedef {{id: string, name: string, notices?: string[]}} Named
 * @typedef {Prerendered & Omit<Named, "id">} Drawn
 * @typedef {Drawn & {options: EncodeOptions, others?: Drawn[], trace?: Trace}} FromBuild
 *   what builder/tokplay/figures/drawing.py puts in `data-tokens`
 *
 * @typedef {object} Settings
 * @property {string} tool
 * @property {Named[]} tokenizers several in a comparison
 * @property {string} text
 * @property {number} at the character whose word is explained; -1 leaves the choice open
 * @property {string} view
 * @property {EncodeOptions} options
 * @property {boolean} readonly
 * @property {boolean} whitespace
 * @property {boolean} lazy
 * @property {{lanes: Drawn[], options: EncodeOptions, trace?: Trace}} [built] by the docs build
 * @property {string} [note]
 * @property {string} [problem] why the figure cannot be shown
 */

export const ATTRIBUTES = [
  "tokenizer",
  "text",
  "tool",
  "with",
  "at",
  "view",
  "readonly",
  "whitespace",
  "lazy",
  "theme",
  "add-special-tokens",
  "special-tokens",
];
export const TOOLS = ["tokenize", "compare", "explain"];

const VIEWS = ["text", "pieces", "ids", "both", "hide"];
const SPECIAL_MODES = ["allow", "split", "refuse"];
const COMPARED_BY_DEFAULT = 3;

/**
 * @param {HTMLElement} element
 * @param {Manifest} manifest
 * @returns {Settings}
 */
export function readSettings(element, manifest) {
  let { problem, note, tokens } = element.dataset;

  /**
   * @param {string} name
   * @param {string[]} choices
   * @param {string | null} [value]
   */
  const choice = (name, choices, value = element.getAttribute(name)) => {
    if (!value || choices.includes(value)) return value || undefined;
    problem ??= `There is no ${name} “${value.slice(0, 80)}” here. Choose from: ${choices.join(", ")}.`;
    return undefined;
  };

  /** @param {string} name */
  const flag = (name) => {
    const value = element.getAttribute(name);
    return value === null ? undefined : value !== "false" && value !== "0";
  };

  /** @type {FromBuild | undefined} */
  const first = tokens ? JSON.parse(tokens) : undefined;
  const built = first && { ...first, lanes: [first, ...(first.others ?? [])] };
  /** @type {Map<string, Named>} */
  const known = new Map(manifest.tokenizers.map((entry) => [entry.id, entry]));
  // Just after a redeploy, a cached embed.js may not know a new figure's tokenizer.
  for (const lane of built?.lanes ?? []) known.set(lane.tokenizer, { ...lane, id: lane.tokenizer });
  const ids = [...known.keys()];

  const others = element.getAttribute("with")?.split(",") ?? [];
  const tool = choice("tool", TOOLS) ?? (others.length ? "compare" : "tokenize");
  const shown = [choice("tokenizer", ids) ?? manifest.default];
  if (tool === "compare") {
    const usual = [...new Set([manifest.default, ...ids])].slice(0, COMPARED_BY_DEFAULT);
    const named = others.flatMap((id) => choice("tokenizer", ids, id.trim()) ?? []);
    shown.push(...(others.length ? named : usual));
  }
  const at = Number.parseInt(element.getAttribute("at") ?? "", 10);
  return {
    tool,
    tokenizers: [...new Set(shown)].flatMap((id) => known.get(id) ?? []),
    text: element.getAttribute("text") ?? first?.tokens.text ?? dedented(element.textContent),
    at: at >= 0 ? at : -1,
    view: choice("view", VIEWS) ?? VIEWS[0],
    options: {
      addSpecialTokens: flag("add-special-tokens") ?? true,
      specialTokens: /** @type {SpecialMode} */ (choice("special-tokens", SPECIAL_MODES)),
    },
    readonly: flag("readonly") ?? false,
    whitespace: flag("whitespace") ?? false,
    lazy: flag("lazy") ?? false,
    built,
    note,
    problem,
  };
}

/**
 * Content that starts on a line of its own, without the indentation of the HTML around it.
 * @param {string} content
 */
function dedented(content) {
  if (!/^[ \t]*\n/.test(content)) return content;
  const lines = content.split("\n").slice(1);
  if (!/[^ \t]/.test(lines.at(-1) ?? "")) lines.pop();
  const indents = lines.map((line) => line.search(/[^ \t]/)).filter((width) => width >= 0);
  const common = indents.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);
  return lines.map((line) => line.slice(common)).join("\n");
}
