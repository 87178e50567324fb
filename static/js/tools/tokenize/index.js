/** The Tokenize tab. Its markup is templates/tokenize.html, so that it shows before any script. */

import { showFigure } from "../../ui/counters.js";
import { embeddedJson, find } from "../../ui/dom.js";
import { formatCompression } from "../../ui/format.js";
import { withPrerendered } from "../../ui/tokens/prerendered.js";
import { tokensResult } from "./answer.js";
import { mountChunks } from "./chunks.js";
import { mountExports } from "./exports.js";
import { mountLimit } from "./limit.js";
import { mountOptions } from "./options.js";
import { mountPane } from "./pane.js";
import { mountReview } from "./review.js";

/**
 * @import { Context } from "../../shell/tools.js"
 * @import { Answer, FirstExample } from "./answer.js"
 */

/**
 * @param {HTMLElement} _panel
 * @param {Context} context
 */
export function mount(_panel, context) {
  /** @type {FirstExample} */
  const first = embeddedJson("#first-tokens");
  const answer = tokensResult(context, mountOptions(context), first);
  const limit = context.field("limit", 0);
  answer.watch(showCounts);
  const pane = mountPane(context, withPrerendered(context.engine, first), answer, limit);
  mountLimit(context, answer, limit, (index) => pane.reveal(index));
  mountChunks(context, limit);
  mountReview(context, answer);
  mountExports(context, answer);
}

/** @param {Answer | null} answer */
function showCounts(answer) {
  const tokens = answer?.layout.tokens.ids.length;
  const characters = answer?.characters;
  const compression = answer ? formatCompression(answer.characters, tokens ?? 0) : undefined;
  for (const [name, count] of Object.entries({ tokens, characters, compression })) {
    showFigure(find(`[data-stat=${name}]`), count);
  }
}
