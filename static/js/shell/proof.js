import { el, fill, find } from "../ui/dom.js";
import { plural } from "../ui/format.js";
import { entryOf } from "./picker.js";

/**
 * @import { Engine } from "../engine/engine.js"
 * @import { Entry } from "../engine/types.js"
 * @import { Field } from "../ui/field.js"
 * @typedef {{passed: number, total: number}} Replay
 */

// The visitor's own text goes first.
const REPLAY_DELAY_MILLISECONDS = 300;

/**
 * What the chosen tokenizer was checked against, with its notes and licences.
 * @param {Engine} engine
 * @param {Field<string>} tokenizer
 */
export function mountProof(engine, tokenizer) {
  const proof = find("#proof", HTMLDetailsElement);
  /** @type {Map<string, Replay>} */
  const replays = new Map();
  let replaying = false;

  const show = () => {
    const entry = entryOf(engine, tokenizer.value);
    const replay = replays.get(entry.id);
    const [verdict, headline] = judge(entry, replay);
    proof.dataset.verdict = verdict;
    const notes = entry.info.notes.length;
    find("#proof summary").textContent = headline + (notes ? ` · ${plural(notes, "note")}` : "");
    fill(find("#proof-details"), describe(engine, entry, replay));
  };

  const replay = async () => {
    const { id, proof: cases } = entryOf(engine, tokenizer.value);
    if (replaying || !cases || replays.has(id) || engine.status.phase !== "ready") return;
    replaying = true;
    await new Promise((resolve) => setTimeout(resolve, REPLAY_DELAY_MILLISECONDS));
    // After a fault, the next change of status brings another try.
    const result = id === tokenizer.value && (await engine.replay(id).catch(() => undefined));
    replaying = false;
    if (result) replays.set(id, result);
    show();
    if (id !== tokenizer.value) replay();
  };

  engine.addEventListener("status", replay);
  tokenizer.watch((id) => {
    show();
    engine.load(id).then(replay, () => {}); // the status tells of a failure
  });
  document.addEventListener("click", (event) => {
    if (!event.composedPath().includes(proof)) proof.open = false;
  });
  proof.addEventListener("keydown", (event) => {
    if (event.key === "Escape") proof.open = false;
  });
}

/** @param {Entry} entry */
function libraryOf({ info }) {
  return [info.reference.library, info.reference.version].filter(Boolean).join(" ");
}

/**
 * @param {Entry} entry
 * @param {Replay} [replay]
 */
function judge(entry, replay) {
  if (entry.own) return ["own", `Matches ${libraryOf(entry)}`];
  if (!entry.proof) return ["unverified", "Unverified"];
  if (replay && replay.passed < replay.total) {
    return ["failed", `Differs from ${libraryOf(entry)} in this browser`];
  }
  return ["verified", `Matches ${libraryOf(entry)}`];
}

/**
 * @param {Engine} engine
 * @param {Entry} entry
 * @param {Replay} [replay]
 */
function describe(engine, entry, replay) {
  const { info, proof, licences } = entry;
  const links = licences.map(({ name, path }) => {
    const link = el("a", { target: "_blank" }, name);
    Promise.resolve(engine.fileUrl(path)).then((url) => link.setAttribute("href", url));
    return el("dd", {}, link);
  });
  const rows = [
    ["Model", info.preset ? `${info.model}, preset ${info.preset}` : info.model],
    ["Source", info.reference.source],
    ["Revision", info.reference.revision],
    ["Checked", describeCheck(entry)],
    ["Replayed", proof && describeReplay(replay)],
    ...info.notes.map((note) => ["Note", note]),
  ].flatMap(([name, value]) => (value ? [el("dt", {}, name), el("dd", {}, value)] : []));
  return links.length ? [...rows, el("dt", {}, "Licence"), ...links] : rows;
}

/** @param {Entry} entry */
function describeCheck(entry) {
  const library = libraryOf(entry);
  if (entry.own) {
    const caveat = library.startsWith("tokenizers")
      ? " transformers rebuilds some pipelines, and may differ."
      : "";
    return `Not at build time: it was added here, and is read as ${library} reads it.${caveat}`;
  }
  if (!entry.proof) return `No. The site was built without checking it against ${library}.`;
  const cases = plural(entry.proof.cases, "case");
  return `On ${cases} when the site was built: ids, offsets and decoded text equal ${library}.`;
}

/** @param {Replay} [replay] */
function describeReplay(replay) {
  if (!replay) return "Once the tokenizer has loaded.";
  const score = `${replay.passed} of ${plural(replay.total, "case")} passed in this browser.`;
  if (replay.passed === replay.total) return score;
  return `${score} Don't rely on these counts, and please report it with your browser's name.`;
}
