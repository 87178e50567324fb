/** All that stands around the tools: the shared state, and the controls that change it. */

import { mountOffline } from "../offline/offline.js";
import { bind } from "../ui/controls.js";
import { find } from "../ui/dom.js";
import { Feedback } from "../ui/feedback.js";
import { Field } from "../ui/field.js";
import { onTextDrop } from "../ui/files.js";
import { mountOwnTokenizer } from "./own-tokenizer.js";
import { mountPicker } from "./picker.js";
import { mountProof } from "./proof.js";
import { BATCH_TEXT, keepDraft, readOpening } from "./session.js";
import { mountShare } from "./share.js";
import { State } from "./state.js";
import { mountTabs } from "./tabs.js";
import { TextInput } from "./text-input.js";
import { mountTheme } from "./theme.js";

/**
 * @import { Engine } from "../engine/engine.js"
 * @import { Manifest, SpecialMode } from "../engine/types.js"
 * @import { Opening } from "./session.js"
 * @import { Shared } from "./tools.js"
 */

const VIEWS = ["text", "pieces", "ids", "both", "hide"];

/**
 * @param {Engine} engine
 * @param {Manifest} manifest
 * @param {Opening} opening
 */
export function mountShell(engine, manifest, opening) {
  const feedback = new Feedback(engine, find("#page-feedback"));
  const state = new State(usable(opening, engine, feedback));
  const shared = createShared(engine, manifest, state);

  bind(find("#add-special-tokens", HTMLInputElement), shared.addSpecialTokens);
  bind(find("#special-tokens", HTMLSelectElement), shared.specialTokens);
  mountTabs(shared, state);
  mountPicker(engine, shared.tokenizer);
  mountProof(engine, shared.tokenizer);
  mountTheme();
  // The note on a missing tokenizer holds only while the default is shown in its place.
  shared.tokenizer.onChange((id) => id === manifest.default || feedback.clear());
  mountOffline(find("#offline"), manifest, engine);

  const addTokenizer = mountOwnTokenizer(engine, shared.tokenizer);
  onTextDrop(document.body, (files) => {
    if (find("#input").hidden) addTokenizer(files);
    else shared.input.open(files[0]);
  });

  // A link names these even where they are the defaults, which the site's author may change.
  const linked = () => ({
    tokenizer: shared.tokenizer.value,
    tool: shared.tool.value,
    ...forTool(state.changes(BATCH_TEXT), shared.tool.value),
    text: shared.text.value,
  });
  mountShare(linked, (id) => manifest.tokenizers.some((entry) => entry.id === id), feedback);
  keepDraft(() => state.changes());
  followLinks(state, (next) => usable(next, engine, feedback));
}

/**
 * @param {Engine} engine
 * @param {Manifest} manifest
 * @param {State} state
 * @returns {Shared}
 */
function createShared(engine, manifest, state) {
  const text = state.field("text", manifest.examples[0].text);
  const addSpecialTokens = state.field("addSpecialTokens", true);
  const specialTokens = state.field("specialTokens", "", ["allow", "split", "refuse"]);
  return {
    engine,
    manifest,
    tokenizer: state.field("tokenizer", manifest.default),
    tool: state.field("tool", manifest.tools[0], manifest.tools),
    view: state.field("view", VIEWS[0], VIEWS),
    whitespace: state.field("whitespace", false),
    text,
    addSpecialTokens,
    specialTokens,
    encodeOptions: () => ({
      addSpecialTokens: addSpecialTokens.value,
      specialTokens: /** @type {SpecialMode} */ (specialTokens.value) || undefined,
    }),
    selected: new Field(-1),
    input: new TextInput(engine, text, manifest.examples),
  };
}

/**
 * Less the other tabs' keys: a link must not give away a chat or a batch that is not on screen.
 * @param {Opening["values"]} values
 * @param {string} tool
 */
function forTool(values, tool) {
  return Object.fromEntries(
    Object.entries(values).filter(([key]) => !key.includes(".") || key.startsWith(`${tool}.`)),
  );
}

/**
 * An opening's values, less a tokenizer that is not here. Says what could not be restored.
 * @param {Opening} opening
 * @param {Engine} engine
 * @param {Feedback} feedback
 */
function usable({ values, problem }, engine, feedback) {
  if (problem) feedback.error(problem);
  else feedback.clear();
  const { tokenizer, ...others } = values;
  if (!tokenizer || engine.list().some(({ id }) => id === tokenizer)) return values;
  feedback.note(
    tokenizer.startsWith("own-")
      ? "This text was used with a tokenizer that is not part of the site. Add it again with “Your own”."
      : `This site has no tokenizer “${tokenizer.slice(0, 80)}”, so its default is shown.`,
  );
  return others;
}

/**
 * Open a link that is pasted over this page's address. Once the screen differs from the link, drop
 * the link, so that a reload brings back the screen.
 * @param {State} state
 * @param {(opening: Opening) => Opening["values"]} check
 */
function followLinks(state, check) {
  const dropLink = () => {
    if (location.hash) history.replaceState(null, "", location.href.split("#")[0]);
  };
  state.onChange = dropLink;
  addEventListener("hashchange", async () => {
    const { hash } = location;
    if (!hash.includes("=")) return;
    const opening = await readOpening();
    if (hash !== location.hash) return;
    const values = check(opening);
    if (opening.problem) return;
    state.onChange = () => {};
    state.load(values);
    state.onChange = dropLink;
  });
}
