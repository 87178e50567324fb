/** @import { Entry } from "../../engine/types.js" */

/**
 * @typedef {object} Match
 * @property {Entry} entry
 * @property {string[]} models the names of its models that fit the search, if it was found by them
 * @property {boolean} named the search names it, or the start of its name: “roberta-base” is found
 *   in “xlm-roberta-base”, but names another model
 */

const MOST_NAME_PARTS = 12;
const HUB_ADDRESS =
  /^(?:https?:\/\/[^/]+\/|(?:www\.)?(?:huggingface|hf)\.co\/)?(\w[\w.-]*\/\w[\w.-]*)/;

/** People write "GPT 4o", "gpt4o" and "gpt-4o". @param {string} name */
const squeeze = (name) => name.toLowerCase().replace(/[\s\p{P}]/gu, "");

/**
 * The "owner/name" in a hub id or in the address of a model's page.
 * @param {string} query
 */
export const repositoryIn = (query) => HUB_ADDRESS.exec(query.trim())?.[1];

/**
 * A model's exact name finds its own tokenizer alone: "gpt-4" is also the start of "gpt-4o", which
 * counts differently.
 * @param {Entry[]} entries
 * @param {string} query
 * @returns {Match[]} best first
 */
export function search(entries, query) {
  const typed = repositoryIn(query) ?? query.trim();
  const wanted = squeeze(typed);
  const ownFirst = [...entries].sort((a, b) => Number(b.own ?? 0) - Number(a.own ?? 0));
  if (!wanted) return ownFirst.map((entry) => ({ entry, models: [], named: false }));

  const named = ofModel(entries, typed);
  if (named.length) return named.map((entry) => ({ entry, models: [typed], named: true }));

  const words = typed.split(/\s+/).map(squeeze);
  /** @param {Entry} entry */
  const isExact = ({ id, name }) => Number([id, name].map(squeeze).includes(wanted));
  return ownFirst
    .sort((a, b) => isExact(b) - isExact(a))
    .flatMap((entry) => {
      const { id, name, maker, info } = entry;
      const about = [id, name, maker ?? "", info.reference.source ?? ""].map(squeeze).join(" ");
      const models = modelsOf(entry).filter((model) => squeeze(model).includes(wanted));
      const fits = models.length || words.every((word) => about.includes(word));
      return fits ? [{ entry, models, named: isNamed(entry, typed) }] : [];
    })
    .sort((a, b) => Number(b.named) - Number(a.named));
}

/**
 * @param {Entry} entry
 * @param {string} typed
 */
function isNamed(entry, typed) {
  const { id, name, maker, info } = entry;
  const source = info.reference.source ?? "";
  const wanted = squeeze(typed);
  if (repositoryIn(typed)) return squeeze(source.split("@")[0]) === wanted;
  const names = [id, name, ...source.split("/"), ...modelsOf(entry)].map(squeeze);
  return [...names, ...names.map((each) => squeeze(maker ?? "") + each)].some(
    // "Qwen2" is not "Qwen2.5".
    (each) => each.startsWith(wanted) && !/^\d\d/.test(each.slice(wanted.length - 1)),
  );
}

/** Hub ids are left out: a repository with a longer name may have another tokenizer. */
const modelsOf = (/** @type {Entry} */ { models = [] }) =>
  models.filter((model) => !model.includes("/"));

/**
 * By the whole name, or else by the longest that it starts with, as "gpt-4o-mini" does "gpt-4o".
 * @param {Entry[]} entries
 * @param {string} model
 */
function ofModel(entries, model) {
  const parts = model.split("-").slice(0, MOST_NAME_PARTS);
  for (; parts.length; parts.pop()) {
    const name = squeeze(parts.join(""));
    const found = entries.filter((entry) => modelsOf(entry).map(squeeze).includes(name));
    if (found.length) return found;
  }
  return [];
}
