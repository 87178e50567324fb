import { copyOnClick } from "../../ui/clipboard.js";
import { find } from "../../ui/dom.js";
import { downloadCsv, downloadJson } from "../../ui/download.js";
import { Feedback } from "../../ui/feedback.js";

/**
 * @import { Engine } from "../../engine/engine.js"
 * @import { Field } from "../../ui/field.js"
 * @import { Answer } from "./index.js"
 * @typedef {{ids: number[], tokens: string[], offsets: [number, number][]}} Encoding
 */

/**
 * @param {Engine} engine
 * @param {Field<Answer | null>} answer
 */
export function mountExports(engine, answer) {
  const feedback = new Feedback(engine, find("#export-feedback"));
  const buttons = ["#copy-ids", "#export-json", "#export-csv"].map((selector) =>
    find(selector, HTMLButtonElement),
  );
  const [copy, json, csv] = buttons;
  answer.watch((shown) => {
    for (const button of buttons) button.disabled = !shown;
  });

  /** @param {(encoding: Encoding, shown: Answer) => void} save */
  const saving = (save) => async () => {
    const shown = answer.value;
    if (!shown) return;
    const args = { text: shown.layout.tokens.text, ...shown.options };
    const encode = () => engine.call(shown.tokenizer, "encode", args);
    const encoding = await feedback.run("Writing the file", encode, saving(save));
    if (encoding) save(encoding, shown);
  };
  copyOnClick(copy, () => `[${answer.value?.layout.tokens.ids.join(", ")}]`);
  json.addEventListener("click", saving(saveJson));
  csv.addEventListener("click", saving(saveCsv));
}

/**
 * @param {Encoding} encoding
 * @param {Answer} shown
 */
function saveJson(encoding, { tokenizer }) {
  downloadJson(`tokens-${tokenizer}.json`, encoding);
}

/**
 * @param {Encoding} encoding
 * @param {Answer} shown
 */
function saveCsv({ ids, tokens, offsets }, { tokenizer, layout }) {
  const rows = offsets.map(([start, end], index) => {
    const source = layout.tokens.text.slice(
      layout.offsets.toUnit(start),
      layout.offsets.toUnit(end),
    );
    return [ids[index], tokens[index], start, end, source];
  });
  downloadCsv(`tokens-${tokenizer}.csv`, [["id", "token", "start", "end", "text"], ...rows]);
}
