import { el } from "./dom.js";

const FORMULA_START = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/;
const REVOKE_MILLISECONDS = 60_000;

/**
 * @param {string} name
 * @param {unknown} value
 */
export function downloadJson(name, value) {
  download(name, new Blob([JSON.stringify(value), "\n"], { type: "application/json" }));
}

/**
 * @param {string} name
 * @param {unknown[]} rows
 */
export function downloadJsonLines(name, rows) {
  const lines = rows.map((row) => `${JSON.stringify(row)}\n`);
  download(name, new Blob(lines, { type: "application/jsonl" }));
}

/** To stand beside each button that saves texts as CSV. */
export const csvCaveat = () =>
  el("small", { class: "muted caveat" }, "CSV adds ' before a text that a spreadsheet would run.");

/**
 * @param {string} name
 * @param {(string | number)[][]} rows
 */
export function downloadCsv(name, rows) {
  const lines = rows.map((row) => `${row.map(csvCell).join(",")}\r\n`);
  // Without a byte order mark, Excel does not read the file as UTF-8.
  download(name, new Blob(["\uFEFF", lines.join("")], { type: "text/csv" }));
}

/**
 * An apostrophe keeps a spreadsheet from running a text as a formula.
 * @param {string | number} value
 */
function csvCell(value) {
  if (typeof value === "number") return value;
  return `"${FORMULA_START.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

/**
 * @param {string} name
 * @param {Blob} blob
 */
export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), REVOKE_MILLISECONDS);
}
