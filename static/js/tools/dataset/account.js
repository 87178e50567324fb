/** What was counted, and what was not. */

import { el } from "../../ui/dom.js";
import { formatNumber, plural } from "../../ui/format.js";

/** @import { Counted } from "./types.js" */

const EDITED_TEMPLATE =
  "These figures use the template that you edited in the Chat tab, not the model's own.";
const LISTED_NOTES = 5;
const LISTED_ITEMS = 1000;

/** @param {Counted} counted */
export function account({
  rows,
  counted,
  counts,
  badRows,
  skippedFiles,
  notes,
  loss,
  hasChats,
  request,
}) {
  const bad = counts.length - rows;
  const causes = badRows.map(({ place, cause }) => `${place}: ${cause}`);
  return [
    el(
      "p",
      { id: "dataset-counted" },
      `Counted ${plural(rows, "row")}: ${counted.join("; ")}. ${loss}`,
    ),
    hasChats && request.feeding.chat_template && notice(EDITED_TEMPLATE),
    bad > 0 && folded(`${plural(bad, "bad row")} not counted`, causes, bad),
    skippedFiles.length > 0 &&
      folded(`${plural(skippedFiles.length, "binary file")} skipped`, skippedFiles),
    ...(notes.length > LISTED_NOTES
      ? [folded(plural(notes.length, "note"), notes)]
      : notes.map(notice)),
  ];
}

/** @param {string} text */
export const notice = (text) => el("p", { class: "notice" }, text);

/**
 * @param {string} summary
 * @param {string[]} items
 * @param {number} total
 */
function folded(summary, items, total = items.length) {
  const lines = items.slice(0, LISTED_ITEMS).map((item) => el("li", {}, item));
  if (total > lines.length) {
    const more = formatNumber(total - lines.length);
    lines.push(el("li", {}, `And ${more} more. The command tokplay count lists them all.`));
  }
  const list = el("ul", { tabindex: 0 }, lines);
  return el("details", { class: "notice", open: total <= 3 }, el("summary", {}, summary), list);
}
