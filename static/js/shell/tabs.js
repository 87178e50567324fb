import { button } from "../ui/controls.js";
import { find } from "../ui/dom.js";
import { Feedback } from "../ui/feedback.js";
import { Field } from "../ui/field.js";
import { Result } from "../ui/result.js";
import { showsText } from "./link-keys.js";
import { FILE } from "./needs.js";
import { TOOLS } from "./tools.js";

/**
 * @import { State } from "./state.js"
 * @import { Context, Shared } from "./tools.js"
 */

const NOT_DOWNLOADED = "This tool could not be downloaded. Check your connection.";

/**
 * The tab strip. A tool's module is fetched when its tab is first opened.
 * @param {Shared} shared
 * @param {State} state
 * @param {Field<boolean>} lacking the chosen tab lacks something, and must give no answer
 * @returns {(action: () => unknown) => void} runs an action once the chosen tab shows
 */
export function mountTabs(shared, state, lacking) {
  const names = shared.manifest.tools;
  const mounted = new Set();
  const feedback = new Feedback(shared.engine, find("#tool-feedback"));
  const recoveries = countRecoveries(shared.engine);
  const shown = new Field("");
  const answering = new Field("");
  for (const field of [shown, lacking]) {
    field.watch(() => answering.set(lacking.value ? "" : shown.value));
  }
  /** @type {(() => unknown)[]} */
  const waiting = [];
  /** @param {string} name */
  const tabOf = (name) => find(`#tab-${name}`);

  const strip = find("[role=tablist]");
  for (const name of names) tabOf(name).addEventListener("click", () => shared.tool.set(name));
  strip.addEventListener("keydown", (event) => {
    const at = names.indexOf(shared.tool.value);
    const wanted = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (wanted === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    shared.tool.set(names[(wanted + names.length) % names.length]);
    tabOf(shared.tool.value).focus();
  });

  shared.tool.watch(async (name) => {
    for (const other of names) {
      Object.assign(tabOf(other), {
        ariaSelected: String(other === name),
        tabIndex: other === name ? 0 : -1,
      });
    }
    const tool = await feedback.run("Loading the tool", () => loadTool(name));
    if (name !== shared.tool.value) return;
    // A browser remembers a failed import, so only a reload can try it again.
    if (!tool) offerReload(feedback);
    for (const other of names) find(`#panel-${other}`).hidden = other !== name;
    find("#input").hidden = !showsText(name);
    shown.set(name);
    if (tool && !mounted.has(name)) {
      mounted.add(name);
      const panel = find(`#panel-${name}`);
      let files = 0;
      /** @type {Context} */
      const context = {
        ...shared,
        field: (key, initial, choices) => state.field(`${name}.${key}`, initial, choices),
        fieldOf: (other, key) => {
          state.borrowed.push([name, `${other}.${key}`]);
          return state.field(`${other}.${key}`, "");
        },
        fileField: () => state.fileField(`${name}.${FILE}${files++ || ""}`),
        watch: (fields, update) =>
          watchWhileShown(name, answering, [...fields, recoveries], update),
        result: (question) => new Result(panel, context, question),
      };
      tool.mount(panel, context);
    }
    for (const action of waiting.splice(0)) action();
  });
  return (action) => (shown.value === shared.tool.value ? action() : waiting.push(action));
}

/** @type {Promise<unknown> | undefined} */
let tabStyles;

/** @param {string} name */
async function loadTool(name) {
  if (name === "tokenize") return TOOLS[name](); // Its styles came with the page.
  tabStyles ??= new Promise((onload, onerror) => {
    Object.assign(find("#tab-styles"), { onload, onerror, disabled: false });
  });
  const [tool] = await Promise.all([TOOLS[name](), tabStyles]);
  return tool;
}

/** @param {Feedback} feedback */
function offerReload(feedback) {
  feedback.error(NOT_DOWNLOADED);
  feedback.element.firstElementChild?.append(button("Reload", () => location.reload()));
}

/**
 * Goes up each time the engine works again after a failure.
 * @param {Shared["engine"]} engine
 */
function countRecoveries(engine) {
  const recoveries = new Field(0);
  let failed = engine.status.phase === "failed";
  engine.addEventListener("status", () => {
    const { phase } = engine.status;
    if (phase === "ready" && failed) recoveries.set(recoveries.value + 1);
    if (phase === "ready" || phase === "failed") failed = phase === "failed";
  });
  return recoveries;
}

/**
 * @param {string} name
 * @param {Field<string>} shown
 * @param {Field<any>[]} fields
 * @param {() => unknown} update
 */
function watchWhileShown(name, shown, fields, update) {
  let stale = false;
  const refresh = () => {
    if (!stale || shown.value !== name) return;
    stale = false;
    update();
  };
  const invalidate = () => {
    stale = true;
    queueMicrotask(refresh);
  };
  for (const field of fields) field.onChange(invalidate);
  shown.onChange(refresh);
  invalidate();
}
