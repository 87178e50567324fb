// Python takes longest, so it is started before the rest of the page is even evaluated.

import { installApi } from "./api.js";
import { Engine } from "./engine/engine.js";
import { readOpening } from "./shell/session.js";
import { embeddedJson } from "./ui/dom.js";

/** @type {import("./engine/types.js").Manifest} */
const manifest = embeddedJson("#site");
const engine = new Engine(manifest, document.baseURI);
installApi(engine);

readOpening().then(async (opening) => {
  const linked = manifest.tokenizers.find(({ id }) => id === opening.values.tokenizer);
  engine.start(linked?.id);
  const { mountShell } = await import("./shell/shell.js");
  mountShell(engine, manifest, opening);
});
