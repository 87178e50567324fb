/** embed.html: the figure that its fragment describes. */

import { readFragment } from "../shell/link.js";
import { find } from "../ui/dom.js";
import { messageOf } from "../ui/format.js";
import { ATTRIBUTES } from "./settings.js";

async function show() {
  const { hash } = location;
  const figure = document.createElement("tok-play");
  figure.className = "fills-frame";
  try {
    for (const [key, value] of Object.entries(await readFragment(hash))) {
      const name = key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
      if (ATTRIBUTES.includes(name)) figure.setAttribute(name, value);
    }
  } catch (error) {
    figure.dataset.problem = messageOf(error);
  }
  if (hash !== location.hash) return;
  document.querySelector("tok-play")?.remove();
  find("main").append(figure);
}

addEventListener("hashchange", show);
show();
