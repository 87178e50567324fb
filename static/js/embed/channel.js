/** Opens a channel to service.js: in this page on the site's origin, else in a hidden frame. */

import { RetryableError } from "../engine/errors.js";
import { el } from "../ui/dom.js";

/** @import { Manifest } from "../engine/types.js" */

// A frame that was refused fires "load" like any other. Only its silence tells.
const ANSWER_MILLISECONDS = 5000;

/**
 * @param {Manifest} manifest
 * @param {URL} base
 * @returns {Promise<MessagePort>}
 */
export async function openChannel(manifest, base) {
  if (base.protocol === "file:") {
    throw new Error(
      "Browsers do not run the tokenizer from a file. Serve these pages, for example with " +
        "python -m http.server in their folder.",
    );
  }
  const channel = new MessageChannel();
  // A failed import is remembered by the page, so the frame is also the way to try again.
  const service =
    base.origin === origin &&
    (await import(new URL(`${manifest.assets}js/embed/service.js`, base).href).catch(() => null));
  if (service) service.serve(channel.port2, manifest, base);
  else await serveInFrame(channel, base);
  return channel.port1;
}

/**
 * A frame needs no CORS headers, and what is posted to it stays in the browser.
 * @param {MessageChannel} channel
 * @param {URL} base
 */
async function serveInFrame({ port1, port2 }, base) {
  const frame = el("iframe", {
    src: new URL("embed-engine.html", base).href,
    title: "Tokenizer engine",
    referrerpolicy: "no-referrer",
  });
  frame.style.setProperty("display", "none", "important");
  // Outside the body, which some sites replace as they navigate.
  document.documentElement.append(frame);
  await new Promise((resolve) => frame.addEventListener("load", resolve));
  frame.contentWindow?.postMessage(null, base.origin, [port2]);
  const answered = await new Promise((resolve) => {
    port1.onmessage = resolve;
    setTimeout(resolve, ANSWER_MILLISECONDS);
  });
  if (answered) return;
  frame.remove();
  throw new RetryableError(
    `Could not load the tokenizer from ${base.host}. Check your connection and retry. ` +
      "If it fails again, this page or that site may forbid frames.",
  );
}
