/** Tokens per message. */

import { el } from "../../ui/dom.js";
import { formatNumber, plural } from "../../ui/format.js";

/** @import { Answer, Row } from "./types.js" */
/** @typedef {"tokens" | "content" | "trained"} Column */

const MOST_ROWS = 200;

/**
 * @param {Row[]} rows
 * @param {Column} column
 */
export const total = (rows, column) => rows.reduce((sum, row) => sum + (row[column] ?? 0), 0);

/** @param {Answer} answer */
export function messageTable({ rows, prompt }) {
  /** @type {[Column, string][]} */
  const columns = [
    ["tokens", "Tokens"],
    ["content", "Content"],
  ];
  if (prompt?.mask.trained) columns.push(["trained", "Trained"]);
  /** @type {(label: string, counted: Row[]) => HTMLElement} */
  const line = (label, counted) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, label),
      columns.map(([key]) => el("td", { class: "number" }, formatNumber(total(counted, key)))),
    );
  const [messages, outside] = [rows.slice(0, -1), rows.slice(-1)];
  const more = messages.slice(MOST_ROWS);
  const heads = columns.map(([, label]) => el("th", { class: "number" }, label));
  return el(
    "table",
    { class: "table", "aria-label": "Tokens per message" },
    el("thead", {}, el("tr", {}, el("th", {}, "Message"), heads)),
    el(
      "tbody",
      {},
      messages.slice(0, MOST_ROWS).map((row, at) => line(`${at + 1}. ${row.role}`, [row])),
      more.length > 0 && line(plural(more.length, "more message"), more),
      outside[0].tokens > 0 &&
        line(prompt ? "Outside the messages" : "Closing tokens and tools", outside),
    ),
  );
}
