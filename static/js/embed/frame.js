/** The hidden frame that runs Python for figures on another origin. */

import { embeddedJson } from "../ui/dom.js";
import { serve } from "./service.js";

// The manifest is this page's own: one from outside could name any script.
addEventListener("message", ({ source, ports: [port] }) => {
  if (source === parent && port) serve(port, embeddedJson("#site"), document.baseURI);
});
