import { saveImageButton } from "../../pictures/button.js";
import { copyResultButton } from "../../ui/clipboard.js";
import { find } from "../../ui/dom.js";
import { csvCaveat, downloadCsv, downloadJson } from "../../ui/download.js";
import { Feedback } from "../../ui/feedback.js";
import { closesLikeMenu } from "../../ui/folds.js";
import { plural } from "../../ui/format.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Result } from "../../ui/result.js"
 * @import { Answer } from "./answer.js"
 *
 * @typedef {{ids: number[], tokens: string[], offsets: [number, number][]}} Plain
 * @typedef {Plain & Partial<Record<keyof typeof DETAIL_COLUMNS, (number | null)[]>>} Encoding
 */

const DETAIL_COLUMNS = {
  type_ids: "type_id",
  word_ids: "word_id",
  sequence_ids: "sequence_id",
  special_tokens_mask: "special_tokens_mask",
};

/**
 * @param {Context} context
 * @param {Result<Answer>} answer
 */
export function mountExports(context, answer) {
  const { engine, view } = context;
  const feedback = new Feedback(engine, find("#export-feedback"));
  const menu = find("#export", HTMLDetailsElement);
  closesLikeMenu(menu);

  const copy = find("#copy-ids", HTMLButtonElement);
  copyResultButton(answer, copy, ({ layout }) => `[${layout.tokens.ids.join(", ")}]`);

  /**
   * @param {typeof saveCsv} save
   * @param {Answer} shown
   */
  const write = async (save, shown) => {
    menu.open = false;
    find("summary", HTMLElement, menu).focus();
    const args = { ...shown.input, details: Boolean(shown.details) };
    const encoding = await feedback.run(
      "Writing the file",
      (task) => engine.tool("tokenize.encode", [shown.tokenizer], args, task),
      () => write(save, shown),
    );
    if (encoding) save(encoding, shown);
  };
  answer.onClick(find("#export-json", HTMLButtonElement), (shown) => write(saveJson, shown));
  answer.onClick(find("#export-csv", HTMLButtonElement), (shown) => write(saveCsv, shown));

  const image = saveImageButton(context, () => {
    const name = engine.entry(context.tokenizer.value).name;
    const caption = `${name} · ${plural(answer.value?.layout.tokens.ids.length ?? 0, "token")}`;
    return { element: find(view.value === "both" ? "#panes" : "#tokens"), name: "tokens", caption };
  });
  find("#export > div").append(csvCaveat(), image.element);
  /** @param {Event} event */
  const closeAfterImage = (event) => {
    if (event instanceof ToggleEvent && event.newState === "closed") menu.open = false;
  };
  image.element.addEventListener("toggle", closeAfterImage, { capture: true });
  const allowImage = () => image.enable(answer.value !== null && view.value !== "hide");
  menu.addEventListener("toggle", allowImage);
  answer.onChange(() => menu.open && allowImage());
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
function saveCsv(encoding, { tokenizer, layout, details }) {
  const { text, starts, ends } = layout.tokens;
  const more = details ? Object.entries(DETAIL_COLUMNS) : [];
  const columns = more.map(([key]) => encoding[/** @type {keyof typeof DETAIL_COLUMNS} */ (key)]);
  const rows = encoding.ids.map((id, at) => [
    id,
    encoding.tokens[at],
    ...encoding.offsets[at],
    text.slice(layout.offsets.toUnit(starts[at]), layout.offsets.toUnit(ends[at])),
    ...columns.map((column) => column?.[at] ?? ""),
  ]);
  const head = ["id", "token", "start", "end", "text", ...more.map(([, name]) => name)];
  downloadCsv(`tokens-${tokenizer}.csv`, [head, ...rows]);
}
