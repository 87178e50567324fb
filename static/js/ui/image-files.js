/** Pictures that a visitor opens or pastes. They stay on the device. */

import { formatNumber } from "./format.js";

/**
 * @import { Engine } from "../engine/engine.js"
 * @import { Task } from "../engine/types.js"
 * @typedef {{width: number, height: number}} Size
 */

/** @param {Size} size */
export const formatPixels = ({ width, height }) =>
  `${formatNumber(width)} × ${formatNumber(height)}`;

/**
 * From the file's header, so that an enormous picture is refused before it is decoded.
 * @param {Engine} engine
 * @param {File} file
 * @param {Task} task
 * @returns {Promise<Size>}
 */
export const measurePicture = (engine, file, task) =>
  engine.tool("vision.measure", [], { files: [file] }, task);

/**
 * @param {ClipboardEvent} event is used up if it holds a picture
 * @returns {File | undefined}
 */
export function pastedPicture(event) {
  const { files = [], types = [] } = event.clipboardData ?? {};
  // Office programs copy text together with a picture of it.
  const isText = event.target instanceof HTMLTextAreaElement && types.includes("text/rtf");
  const file = isText ? undefined : [...files].find(({ type }) => type.startsWith("image/"));
  if (file) event.preventDefault();
  return file;
}
