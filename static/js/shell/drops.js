/** Where dropped files go. What a file is decides that, as well as where it lands. */

import { button } from "../ui/controls.js";
import { el, find } from "../ui/dom.js";
import { Feedback } from "../ui/feedback.js";
import {
  fileHandling,
  identifyFiles,
  isBox,
  onDrop,
  onTextDrop,
  readTextFile,
  visibleZone,
} from "../ui/files.js";
import { isInFolder, pathOf } from "../ui/folders.js";
import { plural } from "../ui/format.js";

/**
 * @import { Identity, Zone } from "../ui/files.js"
 * @import { Shared } from "./tools.js"
 */

/** Kinds of file that nobody takes for a tokenizer. */
const NOT_MODELS = ["image", "pdf", "binary"];

/**
 * @param {Shared} shared
 * @param {(files: File[]) => void} addTokenizer
 * @param {(action: () => unknown) => void} whenTabShows
 */
export function mountDrops(shared, addTokenizer, whenTabShows) {
  const { engine, manifest, input, tool, text, tokenizer } = shared;
  const feedback = new Feedback(engine);
  find("#page-feedback").after(feedback.element);
  for (const field of [tool, text]) field.onChange(() => feedback.reset());

  /**
   * @param {string} message
   * @param {HTMLElement | false} action
   */
  const say = (message, action) => {
    feedback.note(el("span", {}, message), action);
    feedback.element.scrollIntoView({ block: "nearest" });
  };
  /** @param {File} file */
  const openAsText = (file) =>
    manifest.tools.includes("tokenize") &&
    button("Open it as text", () => {
      feedback.clear();
      tool.set("tokenize");
      input.open(file);
    });
  /** @param {File} file */
  const openInVision = (file) =>
    button("Open it in Vision", () => {
      tool.set("vision");
      whenTabShows(() => sort([file], visibleZone()));
    });

  /**
   * A folder is a model's, unless it has no tokenizer and the tab takes many files.
   * @param {File[]} files
   * @param {Zone} [zone]
   * @returns {Promise<unknown>}
   */
  const sortFolder = async (files, zone) => {
    if (!zone?.many) return addTokenizer(files);
    const isModel = await feedback.run(
      "Reading the folder",
      (task) => engine.tool("own.has_tokenizer", [], { paths: files.map(pathOf) }, task),
      () => sortFolder(files, zone),
    );
    if (isModel !== null) return isModel ? addTokenizer(files) : zone.onFiles(files);
  };

  /**
   * @param {File[]} files
   * @param {Zone} [zone]
   * @returns {Promise<unknown>}
   */
  const sort = async (files, zone) => {
    if (files.some(isInFolder)) return sortFolder(files, zone);
    const identities = await feedback.run(
      `Reading ${files[0].name}`,
      (task) => identifyFiles(engine, files, task),
      () => sort(files, zone),
    );
    if (!identities) return;
    if (identities.some(({ use, kind }) => use === "tokenizer" && !zone?.alsoTakes?.includes(kind)))
      return addTokenizer(files);
    const mayJoin = engine.entry(tokenizer.value).own;
    const isForTab = identities.some(({ kind }) => zone?.alsoTakes?.includes(kind));
    if (mayJoin && !isForTab && identities.every(({ isSettings }) => isSettings)) {
      return addTokenizer(files);
    }
    /** @param {Identity} identity */
    const fits = ({ use, kind }) => use !== "other" || zone?.alsoTakes?.includes(kind);
    // A tab may take what one of its boxes does not.
    if (zone && isBox(zone) && !identities.some(fits)) zone = visibleZone();
    const usable = files.filter((_, at) => fits(identities[at]));
    const [first] = usable;
    if (!first) {
      const [{ kind, description, advice }] = identities;
      if (kind === "image" && manifest.tools.includes("vision")) {
        return say(`${files[0].name} is ${description}.`, openInVision(files[0]));
      }
      const fix = NOT_MODELS.includes(kind) ? "Drop a text file or a tokenizer instead." : advice;
      const isText = /\.json$/i.test(files[0].name);
      return say(`${files[0].name} is ${description}. ${fix}`, isText && openAsText(files[0]));
    }
    if (!zone) {
      return say(
        `${first.name} is not a tokenizer, and this tab reads no text.`,
        openAsText(first),
      );
    }
    if (!zone.many && files.length > 1) {
      return say(
        `This tab opens one file at a time, and got ${plural(files.length, "file")}.`,
        button(`Open ${first.name}`, () => sort([first], zone)),
      );
    }
    zone.onFiles(files);
  };

  fileHandling.sort = sort;
  fileHandling.read = (file, read = (text, task) => readTextFile(engine, text, task)) =>
    feedback.run(`Reading ${file.name}`, (task) => read(file, task));
  onTextDrop(find("#input"), ([file]) => input.open(file));
  // While a tab loads, the last one is still on screen, and its text must not be replaced.
  onDrop(document.body, (files) => whenTabShows(() => sort(files, visibleZone())));
}
