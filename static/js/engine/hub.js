// A tokenizer's files from a model hub: the page's only request to another origin.

import { checkSize } from "./arguments.js";
import { download } from "./download.js";
import { messageOf, RetryableError } from "./errors.js";

/**
 * @import { Limits } from "./boot.js"
 * @import { Task } from "./types.js"
 * @typedef {object} Place
 * @property {string} name the model's
 * @property {string} folder the address of its files
 * @property {string} [gguf] the name of the one file there that is meant
 */

const PART = String.raw`\w[\w.-]*`;
const REPOSITORY = `(?<repository>${PART}(?:/${PART})?)`;
const AT_REVISION = `(?:@(?<revision>${PART}(?:/${PART})*))?`;
const HUB_ID = new RegExp(`^${REPOSITORY}${AT_REVISION}$`);
const GGUF_ID = new RegExp(
  `^(?<repository>${PART}/${PART})(?<folder>(?:/${PART})*)/(?<file>${PART}\\.gguf)${AT_REVISION}$`,
  "i",
);
const REVISION = `(?<revision>refs/pr/\\d+|${PART})`;
const FILE = String.raw`/(?<file>[\w.-]+\.\w+)`;
/** The path of a model's page, or of a folder or file in it. */
const HUB_PATH = new RegExp(
  `^${REPOSITORY}(?:/(?:tree|blob|resolve|raw)/${REVISION}(?<folder>(?:/${PART})*?)(?:${FILE})?)?/?$`,
);
const HUGGING_FACE = /^(https?:\/\/)?(www\.)?(huggingface|hf)\.co\//i;
const VOCABULARIES = ["tokenizer.json", "tekken.json"];
const SETTINGS = [
  "tokenizer_config.json",
  "config.json",
  "generation_config.json",
  "sentence_bert_config.json",
  "preprocessor_config.json",
  "processor_config.json",
  "chat_template.jinja",
  "chat_template.json",
];
const FIRST_RANGE_BYTES = 4 << 20;
/** @type {RequestInit} */
const ANONYMOUS = { credentials: "omit", referrerPolicy: "no-referrer" };

class Refusal extends Error {
  /** @param {number} status */
  constructor(status) {
    super(`it answered ${status}`);
    this.status = status;
  }
}

/**
 * Whatever the address says, the files are fetched only from the site's own choice of hub.
 * @param {string} hub
 * @param {string} model "owner/name" or "owner/name/file.gguf", with "@revision" if wanted, or the
 *   address of its page
 * @returns {Place}
 */
export function readHubAddress(hub, model) {
  const root = hub.replace(/\/?$/, "/");
  const given = model.trim();
  const path = given.startsWith(root) ? given.slice(root.length) : given.replace(HUGGING_FACE, "");
  const bare = path.replace(/[?#].*/, "").replace(/%2F/gi, "/");
  const found = path === given ? (GGUF_ID.exec(given) ?? HUB_ID.exec(given)) : HUB_PATH.exec(bare);
  if (!found?.groups) {
    throw new Error(
      `“${given.slice(0, 200)}” is not a hub id, or a model's address on ${new URL(hub).host}. ` +
        "Write it like openai-community/gpt2.",
    );
  }
  const { repository, revision = "main", folder = "", file = "" } = found.groups;
  const gguf = /\.gguf$/i.test(file) ? file : undefined;
  return {
    name: `${gguf ?? repository + folder}${revision === "main" ? "" : `@${revision}`}`,
    gguf,
    folder: `${root}${repository}/resolve/${encodeURIComponent(revision)}${folder}/`,
  };
}

/**
 * @param {Place} place
 * @param {Limits} limits
 * @param {Task} task
 * @returns {Promise<File[]>}
 */
export async function fetchFromHub(place, limits, { signal, onProgress }) {
  /** @param {string} name */
  async function fetchFile(name) {
    const bytes = await download(
      new URL(name, place.folder),
      { ...ANONYMOUS, signal },
      {
        onResponse: (response) => {
          if (!response.ok) throw new Refusal(response.status);
          checkSize(name, Number(response.headers.get("content-length")), limits);
        },
        onProgress: (loaded) => {
          checkSize(name, loaded, limits);
          if (VOCABULARIES.includes(name)) onProgress?.(undefined, megabytes(loaded));
        },
      },
    );
    return new File([bytes], name);
  }

  /** @param {string} name */
  const fetchIfThere = (name) =>
    fetchFile(name).catch((error) => {
      if (error instanceof Refusal && error.status === 404) return undefined;
      throw error;
    });

  try {
    const vocabulary = (await fetchIfThere(VOCABULARIES[0])) ?? (await fetchFile(VOCABULARIES[1]));
    const settings = await Promise.all(SETTINGS.map(fetchIfThere));
    return [vocabulary, ...settings.flatMap((file) => file ?? [])];
  } catch (error) {
    throw explain(error, place);
  }
}

/**
 * The header of a GGUF, without the weights behind it.
 * @param {Place} place
 * @param {(start: File) => Promise<number | null>} headerSize null if it goes on past `start`
 * @param {Task} task
 */
export async function fetchGguf(place, headerSize, task) {
  const name = place.gguf ?? "";
  let start = new File([], name);
  for (let end = FIRST_RANGE_BYTES; ; end *= 2) {
    start = await fetchUpTo(end, start, place, task).catch((error) => {
      throw explain(error, place);
    });
    const size = await headerSize(start);
    if (size !== null) return new File([start.slice(0, size)], name);
    if (start.size < end) return start; // Reading it will say that it is cut off.
  }
}

/**
 * @param {number} end
 * @param {File} start what has been fetched of it
 * @param {Place} place
 * @param {Task} task
 */
async function fetchUpTo(end, start, { folder }, { signal, onProgress }) {
  // A server that ignores ranges sends the file from its first byte.
  let before = new Blob();
  const rest = await download(
    new URL(start.name, folder),
    { ...ANONYMOUS, signal, headers: { Range: `bytes=${start.size}-${end - 1}` } },
    {
      onResponse: ({ ok, status }) => {
        if (!ok) throw new Refusal(status);
        if (status === 206) before = start;
      },
      onProgress: (loaded) => onProgress?.(undefined, megabytes(before.size + loaded)),
    },
    end,
  );
  return new File([before, rest], start.name);
}

/** @param {number} bytes */
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;

/**
 * @param {unknown} error
 * @param {Place} place
 */
function explain(error, { name: hubId, folder, gguf }) {
  const { host } = new URL(folder);
  const dropInstead = `download ${gguf ? "it" : "its tokenizer.json"} and drop that here`;
  const status = error instanceof Refusal ? error.status : 0;
  if (status === 401 || status === 403) {
    return new Error(
      `${hubId} is gated, private or misspelt. This page never signs in to ${host}: ` +
        `check the id, or ${dropInstead}.`,
    );
  }
  if (status === 404) {
    return new Error(
      gguf
        ? `${host} has no file ${hubId} there. Check its path and the revision.`
        : `${host} has no tokenizer.json for ${hubId}. Check the id and the revision. ` +
            "For a GGUF, write owner/model/file.gguf.",
    );
  }
  if (error instanceof RangeError) return error;
  const cause = error instanceof TypeError ? "the connection failed" : messageOf(error);
  return new RetryableError(
    `Could not get ${hubId} from ${host}: ${cause}. Try again, or ${dropInstead}.`,
  );
}
