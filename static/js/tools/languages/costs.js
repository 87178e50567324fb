/**
 * @import { Engine } from "../../engine/engine.js"
 *
 * @typedef {{tokens: number, unknown: number}} Cost `unknown` counts characters
 * @typedef {{code: string, name: string, characters: number}} Language
 * @typedef {Language & Partial<Cost> & {ratio?: number}} Row no cost if the text was refused
 * @typedef {{languages: Language[], costs: Record<string, (Cost | null)[]>}} Counts
 */

/** The costs that the build counted, and those of the visitor's tokenizers, counted here. */
export class Costs {
  /** @type {Counts | undefined} */
  #counts;
  /** @type {{languages: {code: string, text: string}[]} | undefined} */
  #corpus;
  #engine;

  /** @param {Engine} engine */
  constructor(engine) {
    this.#engine = engine;
  }

  /** @param {string} code */
  async text(code) {
    this.#corpus ??= await this.#engine.data("udhr");
    return this.#corpus?.languages.find((language) => language.code === code)?.text ?? "";
  }

  /**
   * The rows of a tokenizer that has been counted; else none.
   * @param {string} id
   * @returns {Row[]}
   */
  known(id) {
    if (!this.#counts || !Object.hasOwn(this.#counts.costs, id)) return [];
    const { languages } = this.#counts;
    const costs = this.#counts.costs[id];
    const english = costs[languages.findIndex(({ code }) => code === "eng")]?.tokens;
    return languages.map((language, at) => {
      const cost = costs[at];
      return { ...language, ...cost, ratio: cost && english ? cost.tokens / english : undefined };
    });
  }

  /**
   * @param {string} id
   * @param {(fraction: number) => boolean} goOn told of progress, and says whether to go on
   * @returns {Promise<Row[] | null>}
   */
  async of(id, goOn) {
    const fetched = this.#counts ?? (await this.#engine.data("languages"));
    this.#counts ??= fetched;
    const { languages, costs } = /** @type {Counts} */ (this.#counts);
    if (!Object.hasOwn(costs, id)) {
      const counted = [];
      for (const { code } of languages) {
        if (!goOn(counted.length / languages.length)) return null;
        counted.push(
          await this.#engine.tool("languages.cost", [id], { text: await this.text(code) }),
        );
      }
      costs[id] = counted;
    }
    return this.known(id);
  }
}
