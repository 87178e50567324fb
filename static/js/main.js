// Python takes longest, so it is started before the rest of the page is even evaluated.

import { installApi } from "./api.js";
import { Engine } from "./engine/engine.js";
import { mountOffline } from "./offline/offline.js";
import { readOpening } from "./shell/opening.js";
import { embeddedJson, find } from "./ui/dom.js";

/** @type {import("./engine/types.js").Manifest} */
const manifest = embeddedJson("#site");
const engine = new Engine(manifest, document.baseURI);
installApi(engine);

readOpening(manifest).then(async (opening) => {
  const linked = manifest.tokenizers.find(({ id }) => id === opening.values.tokenizer);
  engine.start(linked?.id);
  // Before any download ends, since it saves each file that the engine gets.
  mountOffline(find("#offline"), manifest, engine);
  const { mountShell } = await import("./shell/shell.js");
  mountShell(engine, manifest, opening);
});
