// Python takes longest, so it is started before the rest of the page is even evaluated.

import { installApi } from "./api.js";
import { Engine } from "./engine/engine.js";
import { mountOffline } from "./offline/offline.js";
import { ownIdsOf } from "./shell/needs.js";
import { readOpening } from "./shell/opening.js";
import { embeddedJson, find } from "./ui/dom.js";

/** @type {import("./engine/types.js").Manifest} */
const manifest = embeddedJson("#site");
const engine = new Engine(manifest, document.baseURI);
installApi(engine);

const restored = engine.restoreOwn();

readOpening(manifest).then(async (opening) => {
  const { values } = opening.work;
  if (ownIdsOf(values).length) await restored;
  const linked = engine.list().find(({ id }) => id === values.tokenizer);
  engine.start(linked?.id);
  // Before any download ends, since it saves each file that the engine gets.
  mountOffline(find("#offline"), manifest, engine);
  import("./shell/shell.js").then(
    ({ mountShell }) => mountShell(engine, manifest, opening),
    () => dispatchEvent(new Event("tokplay-script-failed")), // early.js answers this.
  );
});
