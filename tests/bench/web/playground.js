// Encodes the whole text on each key and draws a span per token. With #bare, it only counts.

import { startPeer } from "./harness.js";

const box = document.querySelector("#text");
const counter = document.querySelector("[data-stat=characters]");
const ask = location.hash === "#bare" ? null : await startPeer("gpt-tokenizer", "o200k");

// Counting code points in a loop would add to the browser's own cost.
const characters = (text) => text.length - (text.match(/[\ud800-\udbff]/g)?.length ?? 0);

box.addEventListener("input", async () => {
  const text = box.value;
  if (ask) {
    const spans = document.createDocumentFragment();
    for (const piece of await ask({ text, pieces: true })) {
      spans.appendChild(document.createElement("span")).textContent = piece;
    }
    document.querySelector("#tokens").replaceChildren(spans);
  }
  counter.textContent = characters(text);
});
window.tokplay = { ready: true }; // What the benchmark waits for on every page.
