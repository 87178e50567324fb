/** What the page opens with: a link, the work before a reload, or the entry that Back went to. */

import { messageOf } from "../ui/format.js";
import { readFragment } from "./link.js";
import { withLink } from "./link-keys.js";
import { readSession } from "./session.js";

/**
 * @import { Manifest } from "../engine/types.js"
 * @import { Entry, Trail, Work } from "./trail.js"
 *
 * @typedef {object} Opening
 * @property {Work} work
 * @property {Trail} trail
 * @property {string} [problem] why the link could not be opened
 * @property {Work} [replaced] the work that the link has replaced
 */

/** @returns {Entry | undefined} the browser's current one, if the page has seen it before */
export const knownEntry = () => (history.state?.tokplay ? history.state : undefined);

export const hasLink = () => location.hash.includes("=");

export const addressWithoutLink = () => location.href.split("#")[0];

/** Once the screen differs from the link, a reload must bring back the screen. */
export function dropLink() {
  if (hasLink()) history.replaceState(history.state, "", addressWithoutLink());
}

/**
 * @param {Manifest} manifest
 * @returns {Promise<Opening>}
 */
export async function readOpening({ tools }) {
  const { draft, trail, isNew } = readSession(tools);
  const entry = knownEntry();
  if (entry && !isNew && JSON.stringify(entry) !== JSON.stringify(trail.entry)) {
    dropLink();
    return { work: trail.travel(entry, draft), trail };
  }
  /** @type {Opening} */
  const opening = { work: draft, trail };
  try {
    const link = hasLink() && (await readFragment(location.hash));
    if (link) opening.work = { ...draft, ...withLink(draft, link, tools) };
  } catch (error) {
    opening.problem = messageOf(error);
  }
  if (entry) return opening;
  trail.branch(draft, opening.work);
  return { ...opening, replaced: draft };
}
