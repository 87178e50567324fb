/** All that stands around the tools: the shared state, and the controls that change it. */

import { mountAnnouncer } from "../ui/announce.js";
import { find } from "../ui/dom.js";
import { Feedback } from "../ui/feedback.js";
import { Field } from "../ui/field.js";
import { workHistory } from "../ui/history.js";
import { mountUndoKeys } from "../ui/undo.js";
import { mountDrops } from "./drops.js";
import { showsText } from "./link-keys.js";
import { mountMissing } from "./missing.js";
import { Navigation } from "./navigation.js";
import { mountOptions } from "./options.js";
import { mountOwnTokenizer } from "./own-tokenizer.js";
import { mountPicker } from "./picker.js";
import { mountProof } from "./proof.js";
import { mountShare } from "./share.js";
import { mountTabs } from "./tabs.js";
import { TextInput } from "./text-input.js";
import { mountTheme } from "./theme.js";

/**
 * @import { Engine } from "../engine/engine.js"
 * @import { Manifest, SpecialMode } from "../engine/types.js"
 * @import { Opening } from "./opening.js"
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
  const navigation = new Navigation(engine, manifest, opening, feedback);
  const { state } = navigation;
  const shared = createShared(engine, manifest, navigation);

  mountOptions(shared);
  // Before any tab hears that a tokenizer has been removed.
  const lacking = mountMissing(shared, state);
  const own = mountOwnTokenizer(engine, shared.tokenizer, feedback);
  retireFirstResult(shared);
  // Tokenize may be hidden when its tokens change, and Explain would follow a stale index.
  for (const field of [shared.text, shared.tokenizer])
    field.onChange(() => shared.selected.set(-1));
  const whenTabShows = mountTabs(shared, state, lacking);
  mountPicker(engine, shared.tokenizer, { manifest, own });
  mountProof(engine, shared.tokenizer, shared);
  mountTheme();
  mountAnnouncer(find("main"));
  // The note on a missing tokenizer holds only while the default is shown in its place.
  shared.tokenizer.onChange((id) => id === manifest.default || feedback.clear());
  mountDrops(shared, own.addFiles, whenTabShows);
  mountShare(state, shared, feedback);
  mountUndoKeys();
  workHistory.page = {
    tab: () => shared.tool.value,
    reveal: (tab) => (showsText(tab) && showsText(shared.tool.value)) || shared.tool.set(tab),
    asStep: (replace) => navigation.step(replace),
    // What could not be restored or shared is old news once the visitor works on.
    onWork: () => feedback.clear(),
  };
}

/**
 * @param {Engine} engine
 * @param {Manifest} manifest
 * @param {Navigation} navigation
 * @returns {Shared}
 */
function createShared(engine, manifest, navigation) {
  const { state } = navigation;
  const text = state.field("text", manifest.examples[0].text);
  const addSpecialTokens = state.field("addSpecialTokens", true);
  const specialTokens = state.field("specialTokens", "", ["allow", "split", "refuse"]);
  return {
    engine,
    manifest,
    tokenizer: state.field("tokenizer", manifest.default, () => tokenizerIds(engine)),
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
    open: (values) => navigation.open(values),
  };
}

/** @param {Engine} engine */
const tokenizerIds = (engine) => engine.list().map(({ id }) => id);

/**
 * Tell early.js when the tokens in the HTML no longer answer what is on screen.
 * @param {Shared} shared
 */
function retireFirstResult({ manifest, text, tokenizer, addSpecialTokens, specialTokens }) {
  const fields = /** @type {Field<any>[]} */ ([text, tokenizer, addSpecialTokens, specialTokens]);
  const first = [manifest.examples[0].text, manifest.default, true, ""];
  for (const [at, field] of fields.entries()) {
    field.watch((value) => value === first[at] || dispatchEvent(new Event("tokplay-outdated")));
  }
  dispatchEvent(new Event("tokplay-started"));
}
