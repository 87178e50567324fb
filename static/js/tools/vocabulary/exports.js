import { el } from "../../ui/dom.js";
import { csvCaveat, downloadCsv, downloadJsonLines } from "../../ui/download.js";
import { Feedback } from "../../ui/feedback.js";
import { closesLikeMenu } from "../../ui/folds.js";
import { formatBytes } from "../../ui/format.js";

/**
 * @import { Task } from "../../engine/types.js"
 * @import { Context } from "../../shell/tools.js"
 * @import { Result } from "../../ui/result.js"
 * @import { Found } from "./index.js"
 * @import { Row } from "./table.js"
 */

const ROWS_AT_ONCE = 5000;

/**
 * Saves all the entries that the search and the filters leave, in the order shown.
 * @param {Context["engine"]} engine
 * @param {Result<Found>} found
 */
export function exportMenu(engine, found) {
  const feedback = new Feedback(engine);
  /**
   * @param {string} label
   * @param {(name: string, rows: Row[]) => void} save
   */
  const item = (label, save) =>
    found.onClick(el("button", { type: "button", class: "button" }, label), async (list) => {
      menu.open = false;
      opener.focus();
      const rows = await feedback.run("Writing the file", (task) => allRows(list, task));
      if (rows) save(`vocabulary-${list.tokenizer}`, rows);
    });
  const items = [
    item("Export JSONL", (name, rows) => downloadJsonLines(`${name}.jsonl`, rows)),
    item("Export CSV", saveCsv),
  ];
  const opener = el("summary", { class: "button opens" }, "Export");
  const menu = el("details", { class: "menu push" }, opener, el("div", {}, items, csvCaveat()));
  closesLikeMenu(menu);
  found.watch((list) => {
    menu.hidden = !list?.total;
  });
  return [feedback.element, menu];
}

/**
 * @param {Found} list
 * @param {Required<Task>} task
 */
async function allRows({ total, more }, { signal, onProgress }) {
  /** @type {Row[]} */
  const rows = [];
  for (let start = 0; start < total; start += ROWS_AT_ONCE) {
    signal.throwIfAborted();
    onProgress(start / total);
    rows.push(...(await more(start, ROWS_AT_ONCE)).rows);
  }
  return rows;
}

/**
 * @param {string} name
 * @param {Row[]} rows
 */
function saveCsv(name, rows) {
  const cells = rows.map((row) => Object.values({ ...row, bytes: formatBytes(row.bytes) }));
  downloadCsv(`${name}.csv`, [Object.keys(rows[0]), ...cells]);
}
