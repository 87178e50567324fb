import { el, fill, find } from "../ui/dom.js";
import { Feedback } from "../ui/feedback.js";
import { closesLikeMenu } from "../ui/folds.js";
import { plural } from "../ui/format.js";

/**
 * @import { Engine } from "../engine/engine.js"
 * @import { Entry } from "../engine/types.js"
 * @import { Field } from "../ui/field.js"
 * @import { Shared } from "./tools.js"
 * @typedef {{passed: number, total: number}} Replay
 */

// The visitor's own text goes first.
const REPLAY_DELAY_MILLISECONDS = 300;

/**
 * Which library the chosen tokenizer's results equal, with its notes and licences. That says nothing
 * of its health, which has a dialog of its own.
 * @param {Engine} engine
 * @param {Field<string>} tokenizer
 * @param {Shared} shared
 */
export function mountProof(engine, tokenizer, shared) {
  find("#health-open").addEventListener("click", () => openHealth(shared));
  const proof = find("#proof", HTMLDetailsElement);
  /** @type {Map<string, Replay>} */
  const replays = new Map();
  let replaying = false;

  const show = () => {
    const entry = engine.entry(tokenizer.value);
    const replay = replays.get(entry.id);
    const [verdict, headline] = judge(entry, replay);
    proof.dataset.verdict = verdict;
    const notes = entry.info.notes.length;
    find("#proof summary").textContent = headline + (notes ? ` · ${plural(notes, "note")}` : "");
    fill(find("#proof-details"), describe(engine, entry, replay));
  };

  const replay = async () => {
    const { id, proof: cases } = engine.entry(tokenizer.value);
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
  closesLikeMenu(proof);
}

/** @param {Shared} shared */
async function openHealth(shared) {
  const module = await import("../health/dialog.js").catch(() => null);
  if (!module) {
    // A browser remembers a failed import, so only a reload can try it again.
    const feedback = new Feedback(shared.engine, find("#page-feedback"));
    feedback.error("The health check could not be downloaded.", () => location.reload());
  } else if (!document.querySelector("#health")) module.showHealth(shared);
}

/** @param {Entry} entry */
function libraryOf({ info }) {
  return [info.reference.library, info.reference.version].filter(Boolean).join(" ");
}

/**
 * A build loads a hub id with transformers, but the page can only read its tokenizer.json.
 * @param {Entry} entry
 */
const followsItsFile = ({ own, info }) => own && info.reference.library === "tokenizers";

/** @param {Entry} entry */
const isGguf = ({ info }) => info.reference.library === "llama.cpp";

/**
 * @param {Entry} entry
 * @param {Replay} [replay]
 */
function judge(entry, replay) {
  if (isGguf(entry)) return ["own", `Follows ${libraryOf(entry)}`];
  if (followsItsFile(entry)) return ["own", "Matches its file; transformers may differ"];
  if (entry.own) return ["own", `Exact: matches ${libraryOf(entry)}`];
  if (!entry.proof) return ["unverified", "Exactness not verified"];
  if (replay && replay.passed < replay.total) {
    return ["failed", `Differs from ${libraryOf(entry)} in this browser`];
  }
  return ["verified", `Exact: matches ${libraryOf(entry)}`];
}

/**
 * @param {Engine} engine
 * @param {Entry} entry
 * @param {Replay} [replay]
 */
function describe(engine, entry, replay) {
  const { info, proof, licences } = entry;
  const stated = info.reference.licence;
  const licence = entry.licence ?? (stated ? { name: stated, url: null } : null);
  const links = licences.map(({ name, path }) => {
    const link = el("a", { target: "_blank" }, name);
    Promise.resolve(engine.fileUrl(path)).then((url) => link.setAttribute("href", url));
    return el("dd", {}, link);
  });
  if (licence) {
    const { name, url } = licence;
    links.unshift(el("dd", {}, url ? el("a", { href: url, target: "_blank" }, name) : name));
  }
  const rows = [
    ["Model", info.preset ? `${info.model}, preset ${info.preset}` : info.model],
    ["Source", info.reference.source],
    ["Revision", info.reference.revision],
    ["Checked", describeCheck(entry)],
    ["Pictures", describePictures(entry)],
    ["Replayed", proof && describeReplay(replay)],
    ["Health", "Exact results do not mean a sound tokenizer. “Check health” looks for defects."],
    ...info.notes.map((note) => ["Note", note]),
  ].flatMap(([name, value]) => (value ? [el("dt", {}, name), el("dd", {}, value)] : []));
  return links.length ? [...rows, el("dt", {}, "Licence"), ...links] : rows;
}

/** @param {Entry} entry */
function describeCheck(entry) {
  const library = libraryOf(entry);
  if (isGguf(entry)) {
    return (
      `Not on this file. tokplay's own tests compare its ids with those of ${library}, on other ` +
      "GGUF files. Offsets, decoded text and chats are not compared with llama.cpp. " +
      "To check this file, run tokplay verify with llama.cpp installed."
    );
  }
  if (entry.own) {
    const caveat = followsItsFile(entry)
      ? " transformers rebuilds some pipelines instead of using tokenizer.json as it is. " +
        "To match transformers, give the model's hub id or folder to the tokplay command."
      : "";
    return `No, since it was added here. It is read as ${library} reads it.${caveat}`;
  }
  if (!entry.proof) return `No. The site was built without checking it against ${library}.`;
  const cases = plural(entry.proof.cases, "case");
  return `On ${cases} when the site was built: ids, offsets and decoded text equal ${library}.`;
}

/** @param {Entry} entry */
function describePictures({ info, proof }) {
  const processor = info.pictures?.processor;
  if (!processor) return "";
  const { cases = 0, obstacle } = proof?.pictures ?? {};
  if (cases) return `On ${plural(cases, "chat")} with pictures, the ids equal ${processor}'s.`;
  return `Counted by the rule of ${processor}, but not verified for this model. ${obstacle ?? ""}`;
}

/** @param {Replay} [replay] */
function describeReplay(replay) {
  if (!replay) return "Once the tokenizer has loaded.";
  const score = `${replay.passed} of ${plural(replay.total, "case")} passed in this browser.`;
  if (replay.passed === replay.total) return score;
  return `${score} Don't rely on these counts, and please report it with your browser's name.`;
}
