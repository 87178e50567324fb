/** The page's state in a URL fragment, which browsers send to no server. */

/** @typedef {Record<string, string>} Values */

const PACKED_KEY = "z";
/** It means nothing, and only follows an empty value. */
const END_KEY = "end";
const PACK_ABOVE = 400;
// Firefox refuses longer addresses.
const MAX_LINK_LENGTH = 1_000_000;
const MAX_UNPACKED_BYTES = 4_000_000;
const TOO_LONG = "The text is too long for a link. Send it as a file instead.";

/**
 * @param {Values} values
 * @returns {Promise<string>} the fragment, without its `#`
 */
export async function writeFragment(values) {
  const json = new Blob([JSON.stringify(values)]);
  if (json.size > MAX_UNPACKED_BYTES) throw new Error(TOO_LONG);
  const plain = new URLSearchParams(values).toString();
  if (plain.length <= PACK_ABOVE) return withFirmEnd(plain);
  const stream = json.stream().pipeThrough(new CompressionStream("deflate"));
  const packed = `${PACKED_KEY}=${toBase64Url(await new Response(stream).arrayBuffer())}`;
  const fragment = packed.length < plain.length ? packed : plain;
  if (fragment.length > MAX_LINK_LENGTH) throw new Error(TOO_LONG);
  return withFirmEnd(fragment);
}

/**
 * Chat and mail programs take punctuation at a link's end for part of the sentence.
 * @param {string} fragment
 */
function withFirmEnd(fragment) {
  if (fragment.endsWith("=")) return `${fragment}&${END_KEY}=1`;
  return fragment.replace(
    /[*+._-]$/,
    (mark) => `%${(mark === "+" ? " " : mark).charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

/**
 * @param {string} fragment with or without its `#`
 * @returns {Promise<Values>}
 */
export async function readFragment(fragment) {
  const parameters = new URLSearchParams(fragment.replace(/^#/, ""));
  parameters.delete(END_KEY);
  const { [PACKED_KEY]: packed, ...plain } = Object.fromEntries(parameters);
  return packed === undefined ? plain : { ...(await unpack(packed)), ...plain };
}

/**
 * @param {string} packed
 * @returns {Promise<Values>}
 */
async function unpack(packed) {
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MAX_UNPACKED_BYTES) throw new RangeError();
      controller.enqueue(chunk);
    },
  });
  try {
    const stream = fromBase64Url(packed).pipeThrough(new DecompressionStream("deflate"));
    const values = await new Response(stream.pipeThrough(limit)).json();
    const isRecord = Object.getPrototypeOf(values) === Object.prototype;
    if (isRecord && Object.values(values).every((value) => typeof value === "string"))
      return values;
  } catch {
    // Every way to fail gets one of the two messages below.
  }
  throw new Error(
    size > MAX_UNPACKED_BYTES
      ? `This link unpacks to more than ${MAX_UNPACKED_BYTES / 1e6} MB, so it was not opened. ` +
          "Ask for the text as a file."
      : "This link is damaged or cut off. Ask for it again, and copy all of it.",
  );
}

/** @param {ArrayBuffer} buffer */
function toBase64Url(buffer) {
  const binary = Array.from(new Uint8Array(buffer), (byte) => String.fromCharCode(byte)).join("");
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * In small chunks, since a decompressor inflates each one whole before its size can be checked.
 * @param {string} text
 */
function fromBase64Url(text) {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  let read = 0;
  return new ReadableStream({
    pull(controller) {
      const chunk = binary.slice(read, read + 4096);
      read += chunk.length;
      if (chunk) controller.enqueue(Uint8Array.from(chunk, (byte) => byte.charCodeAt(0)));
      else controller.close();
    },
  });
}
