/** embed.html: the figure that its fragment describes. */

import { readFragment } from "../shell/link.js";
import { find } from "../ui/dom.js";
import { messageOf } from "../ui/format.js";
import { ATTRIBUTES, TOOLS } from "./settings.js";

async function show() {
  const { hash } = location;
  const figure = document.createElement("tok-play");
  figure.className = "fills-frame";
  try {
    describe(figure, await readFragment(hash));
  } catch (error) {
    figure.dataset.problem = messageOf(error);
  }
  if (hash !== location.hash) return;
  document.querySelector("tok-play")?.remove();
  find("main").append(figure);
}

/**
 * @param {HTMLElement} figure
 * @param {Record<string, string>} values those of a playground link
 */
function describe(figure, { tool = "", ...values }) {
  const ofTool = Object.entries(values)
    .filter(([key]) => key.startsWith(`${tool}.`) && TOOLS.includes(tool))
    .map(([key, value]) => [key.slice(tool.length + 1), value]);
  for (const [key, value] of [...Object.entries(values), ...ofTool]) {
    const name = key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
    if (ATTRIBUTES.includes(name)) figure.setAttribute(name, value);
  }
  if (TOOLS.includes(tool)) figure.setAttribute("tool", tool);
  else if (tool) {
    figure.dataset.note = `tool=${tool.slice(0, 40)} is ignored. A frame can show: ${TOOLS.join(", ")}.`;
  }
}

addEventListener("hashchange", show);
show();
