import { el } from "../../ui/dom.js";
import { formatNumber } from "../../ui/format.js";
import { ownRow } from "./own-row.js";
import { repositoryIn, search } from "./search.js";

/**
 * @import { Engine } from "../../engine/engine.js"
 * @import { Entry } from "../../engine/types.js"
 * @import { Match } from "./search.js"
 *
 * @typedef {object} Choices
 * @property {string} current the chosen tokenizer's id
 * @property {(id: string) => void} choose
 * @property {{url: string, fetch: (address: string) => void}} [hub] unless the site has none
 */

const MOST_MODELS = 4;
/** The hub's oldest models, such as roberta-base, need no owner. */
const BARE_HUB_ID = /^\w+(-[\w.]+)+$/;

/**
 * The tokenizers that fit a search, by maker, and an offer to fetch one that it names on the hub.
 * @param {Engine} engine
 * @param {string} query
 * @param {Choices} choices
 */
export function drawList(engine, query, choices) {
  const { hub } = choices;
  // A site's own hub may live under a path.
  const typed = hub ? query.trim().replace(hub.url.replace(/\/?$/, "/"), "") : query;
  const matches = search(engine.list(), typed);
  const makers = [...new Set(matches.map(({ entry }) => makerOf(entry)))];
  const groups = makers.map((maker) => {
    const rows = matches
      .filter(({ entry }) => makerOf(entry) === maker)
      .map((match) => drawRow(engine, match, choices));
    return group(maker, rows);
  });
  const isNamed = matches[0]?.named;
  if (isNamed) groups[0].querySelector(".option")?.classList.add("first");
  const onlySimilar = !isNamed && typed.trim() && matches.length > 0;
  if (onlySimilar) {
    const message = `No tokenizer here is named “${typed.trim()}”. These have similar names:`;
    groups.unshift(el("p", { class: "muted", role: "status" }, message));
  }

  const address = repositoryIn(typed);
  const repository = address ?? (onlySimilar && BARE_HUB_ID.exec(typed.trim())?.[0]);
  if (hub && repository) {
    const label = el("span", {}, `Fetch ${repository}`);
    const note = el(
      "small",
      { class: "muted" },
      `From ${new URL(hub.url).host}. Your text is not sent.`,
    );
    const onclick = () => hub.fetch(query.trim());
    const option = el("button", { type: "button", class: "option", onclick }, label, note);
    option.classList.toggle("first", Boolean(address) && !isNamed);
    groups.push(group("On the hub", [el("li", {}, option)]));
  }
  if (groups.length) return groups;
  const advice = hub ? "Paste a model's hub address, or add its files." : "Add its files below.";
  return [el("p", { class: "muted", role: "status" }, `No tokenizer here matches. ${advice}`)];
}

/** @param {Entry} entry */
const makerOf = ({ own, maker }) => (own ? "Your own" : (maker ?? "This site"));

/**
 * @param {string} title
 * @param {HTMLElement[]} rows
 * @returns {HTMLElement}
 */
const group = (title, rows) =>
  el("div", {}, el("h2", { class: "heading" }, title), el("ul", {}, rows));

/**
 * @param {Engine} engine
 * @param {Match} match
 * @param {Choices} choices
 */
function drawRow(engine, { entry, models }, { current, choose }) {
  const { id, name, info } = entry;
  const { vocabSize, baseVocabSize, addedTokens } = info;
  const title = `${formatNumber(baseVocabSize)} base entries and ${formatNumber(addedTokens)} added`;
  const named = models.slice(0, MOST_MODELS).join(", ") + (models[MOST_MODELS] ? ", …" : "");
  const attributes = { value: id, "aria-current": String(id === current) };
  const option = el(
    "button",
    { type: "button", class: "option", ...attributes, onclick: () => choose(id) },
    el("span", { title: name }, name),
    el("span", { class: "muted", title }, formatNumber(vocabSize)),
    named && el("small", { class: "muted" }, `Used by ${named}`),
  );
  return entry.own ? ownRow(engine, entry, option) : el("li", {}, option);
}
