import { bar } from "../../ui/bar.js";
import { checkbox, numberInput } from "../../ui/controls.js";
import { el, fill, find } from "../../ui/dom.js";
import { csvCaveat, downloadCsv, downloadJsonLines } from "../../ui/download.js";
import { Field } from "../../ui/field.js";
import { unfoldWhen } from "../../ui/folds.js";
import { formatNumber, plural } from "../../ui/format.js";
import { Offsets } from "../../ui/tokens/offsets.js";
import { VirtualList } from "../../ui/virtual-list.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Result } from "../../ui/result.js"
 * @typedef {{text: string, start: number, end: number, tokens: number}} Chunk
 */

const PAUSE_MILLISECONDS = 200;
const SHOWN_AT_EACH_END = 300;

/**
 * The main text in pieces that each fit the token limit.
 * @param {Context} context
 * @param {Field<number>} limit
 */
export function mountChunks(context, limit) {
  const wanted = context.field("chunks", false);
  const overlap = context.field("chunkOverlap", 0);
  const markdown = context.field("chunkMarkdown", false);
  const controls = el("div", { class: "row" }, checkbox("Split into chunks that fit", wanted));
  const place = fill(find("#chunks"), controls);
  unfoldWhen(find("#limit-fold", HTMLDetailsElement), [wanted], () => wanted.value);

  // Until chunks are wanted, a keystroke costs nothing here.
  const text = new Field("");
  const follow = () => text.set(wanted.value ? context.text.value : "");
  context.text.onChange(follow);
  /** @type {HTMLElement[] | undefined} */
  let parts;
  wanted.watch((on) => {
    follow();
    if (on && !parts) {
      const options = [
        numberInput("Overlap in tokens", overlap),
        checkbox("Follow Markdown headings and code", markdown),
      ];
      const list = chunkList(context, text, limit, overlap, markdown);
      controls.append(...options);
      place.append(list);
      parts = [...options, list];
    }
    for (const part of parts ?? []) part.hidden = !on;
  });
}

/**
 * @param {Context} context
 * @param {Field<string>} text
 * @param {Field<number>} limit
 * @param {Field<number>} overlap
 * @param {Field<boolean>} markdown
 */
function chunkList({ engine, tokenizer, input, result }, text, limit, overlap, markdown) {
  /** @type {Result<Chunk[]>} */
  const chunks = result({
    label: "Finding chunks",
    inputs: [tokenizer, text, limit, overlap, markdown],
    pause: PAUSE_MILLISECONDS,
    summary: (found) => plural(found.length, "chunk"),
    /** @returns {Promise<Chunk[] | null>} */
    ask: async (task) => {
      if (!text.value || limit.value <= 0) return null;
      const args = {
        text: text.value,
        maxTokens: limit.value,
        overlap: overlap.value,
        markdown: markdown.value,
      };
      return withTexts(
        args.text,
        await engine.tool("tokenize.chunks", [tokenizer.value], args, task),
      );
    },
  });

  /** @type {Chunk[]} */
  let shown = [];
  const attributes = { role: "group", "aria-label": "Chunks", tabindex: 0 };
  const viewport = el("div", { class: "card chunk-list", ...attributes });
  const list = new VirtualList(viewport, (index) => drawChunk(shown, index, limit.value));
  const summary = el("p", { class: "muted" });
  const summarize = () => {
    const count = `${plural(shown.length, "chunk")}, each counted alone with its special tokens.`;
    if (limit.value <= 0) summary.textContent = "Enter a token limit above.";
    else summary.textContent = shown.length ? count : "";
  };
  limit.onChange(summarize);
  chunks.watch((found) => {
    shown = found ?? [];
    viewport.hidden = !shown.length;
    list.show(shown.length);
    summarize();
  });

  const exportButton = (/** @type {string} */ label) =>
    el("button", { type: "button", class: "button" }, label);
  const name = () => `chunks-${tokenizer.value}`;
  const exact = chunks.onClick(exportButton("Chunks as JSONL"), (found) => {
    // The keys are those that `tokplay chunk` writes.
    const file = input.fileName || "your text";
    downloadJsonLines(
      `${name()}.jsonl`,
      found.map((chunk) => ({ file, ...chunk })),
    );
  });
  const csv = chunks.onClick(exportButton("Chunks as CSV"), (found) =>
    downloadCsv(`${name()}.csv`, [Object.keys(found[0]), ...found.map(Object.values)]),
  );
  csv.className = "quiet";
  const head = el("div", { class: "row" }, summary, el("div", { class: "push" }, exact));
  const foot = el("div", { class: "row" }, csv, csvCaveat());
  return el("div", { class: "stack" }, chunks.feedback.element, head, viewport, foot);
}

/**
 * @param {string} text
 * @param {[start: number, end: number, tokens: number][]} rows
 */
function withTexts(text, rows) {
  const offsets = new Offsets(text, rows.at(-1)?.[1] ?? 0);
  return rows.map(([start, end, tokens]) => {
    return { start, end, tokens, text: text.slice(offsets.toUnit(start), offsets.toUnit(end)) };
  });
}

/**
 * What a chunk repeats of the one before is grey. The middle of a long one is left out.
 * @param {Chunk[]} chunks
 * @param {number} index
 * @param {number} limit
 */
function drawChunk(chunks, index, limit) {
  const { text, start, end, tokens } = chunks[index];
  const characters = [...text];
  const omitted = characters.length - 2 * SHOWN_AT_EACH_END;
  const tail = omitted > SHOWN_AT_EACH_END && characters.splice(SHOWN_AT_EACH_END).slice(omitted);
  const repeated = characters.splice(0, (chunks[index - 1]?.end ?? 0) - start);
  const facts = ` · ${plural(tokens, "token")} · offsets ${formatNumber(start)}–${formatNumber(end)}`;
  return el(
    "div",
    { class: "chunk" },
    el("p", { class: "muted" }, el("strong", {}, `Chunk ${formatNumber(index + 1)}`), facts),
    bar(Math.min(1, tokens / limit)),
    el(
      "p",
      { class: "mono" },
      repeated.length > 0 && el("mark", {}, repeated.join("")),
      characters.join(""),
      tail && [
        el("i", { class: "muted" }, ` … ${formatNumber(omitted)} more characters … `),
        tail.join(""),
      ],
    ),
  );
}
