import { watchdog } from "./watchdog.js";

/** @import { Bytes } from "./types.js" */

const STALL_SECONDS = 30;

/**
 * Fetches a body piece by piece, and gives up when nothing arrives for a while.
 * @param {URL} url
 * @param {RequestInit} init
 * @param {object} hooks either may throw to end the download
 * @param {(response: Response) => void} hooks.onResponse
 * @param {(loaded: number) => void} hooks.onProgress
 * @param {number} [enough] after this many bytes, the rest is left
 * @returns {Promise<Bytes>}
 */
export async function download(url, init, { onResponse, onProgress }, enough = Infinity) {
  const controller = new AbortController();
  const stall = watchdog(
    () => STALL_SECONDS,
    () => controller.abort(new Error(`nothing arrived for ${STALL_SECONDS} seconds`)),
  );
  try {
    const signal = AbortSignal.any([controller.signal, init.signal ?? []].flat());
    const response = await fetch(url, { ...init, signal });
    onResponse(response);
    const chunks = [];
    let loaded = 0;
    for (const reader = response.body?.getReader(); reader; ) {
      const { value } = await reader.read();
      if (!value) break;
      stall.reset();
      chunks.push(value);
      loaded += value.length;
      onProgress(loaded);
      if (loaded >= enough) await reader.cancel();
    }
    return concatenate(chunks, loaded);
  } catch (error) {
    controller.abort(error);
    throw controller.signal.reason;
  } finally {
    stall.stop();
  }
}

/**
 * @param {Uint8Array[]} chunks
 * @param {number} length
 */
function concatenate(chunks, length) {
  const bytes = new Uint8Array(length);
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}
