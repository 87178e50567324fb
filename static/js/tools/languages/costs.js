/**
 * @import { Engine } from "../../engine/engine.js"
 * @import { Task } from "../../engine/types.js"
 *
 * @typedef {{tokens: number, lost: number}} Cost `lost` is a share of the text
 * @typedef {{code: string, name: string}} Language
 * @typedef {Language & Partial<Cost> & {ratio?: number}} Row no cost if the text was refused
 * @typedef {{languages: Language[], costs: Record<string, (Cost | null)[]>}} Counts
 * @typedef {{name: string, text: string}} Corpus
 * @typedef {Language | Corpus} Subject
 */

/** The costs that the build counted, and those of the visitor's tokenizers and texts. */
export class Costs {
  /** @type {Counts | undefined} */
  #built;
  /** @type {{languages: {code: string, text: string}[]} | undefined} */
  #declaration;
  /** @type {WeakMap<Subject, Map<string, Cost | null>>} */
  #counted = new WeakMap();
  #engine;

  /** @param {Engine} engine */
  constructor(engine) {
    this.#engine = engine;
  }

  async languages() {
    return (await this.#counts()).languages;
  }

  /** @param {Subject} subject */
  async text(subject) {
    if ("text" in subject) return subject.text;
    this.#declaration ??= await this.#engine.data("udhr");
    return this.#declaration?.languages.find(({ code }) => code === subject.code)?.text ?? "";
  }

  /**
   * @param {string} id
   * @param {Subject} subject
   * @param {Task} task
   * @returns {Promise<Cost | null>} null if the tokenizer refuses the text
   */
  async of(id, subject, { signal }) {
    const { languages, costs } = await this.#counts();
    if ("code" in subject && Object.hasOwn(costs, id)) return costs[id][languages.indexOf(subject)];
    const known = this.#counted.get(subject) ?? new Map();
    this.#counted.set(subject, known);
    if (!known.has(id)) {
      const text = await this.text(subject);
      known.set(id, await this.#engine.tool("languages.cost", [id], { text }, { signal }));
    }
    return known.get(id);
  }

  /**
   * @param {string} id
   * @param {Required<Task>} task
   * @returns {Promise<Row[]>}
   */
  async ofEachLanguage(id, task) {
    const languages = await this.languages();
    /** @type {Row[]} */
    const rows = [];
    for (const language of languages) {
      task.onProgress(rows.length / languages.length);
      rows.push({ ...language, ...(await this.of(id, language, task)) });
    }
    const english = rows.find(({ code }) => code === "eng")?.tokens;
    return rows.map((row) => ({
      ...row,
      ratio: english && row.tokens !== undefined ? row.tokens / english : undefined,
    }));
  }

  /** @returns {Promise<Counts>} */
  async #counts() {
    const fetched = this.#built ?? (await this.#engine.data("languages"));
    this.#built ??= fetched;
    return this.#built ?? fetched;
  }
}
