// A tokenizer's files from a model hub: the page's only request to another origin.

import { checkSize } from "./arguments.js";
import { download } from "./download.js";
import { messageOf, RetryableError } from "./errors.js";

/**
 * @import { Limits } from "./boot.js"
 * @import { Task } from "./types.js"
 * @typedef {{name: string, folder: string}} Place a model's name, and the address of its files
 */

const PART = String.raw`\w[\w.-]*`;
const REPOSITORY = `(?<repository>${PART}(?:/${PART})?)`;
const HUB_ID = new RegExp(`^${REPOSITORY}(?:@(?<revision>${PART}(?:/${PART})*))?$`);
const REVISION = `(?<revision>refs/pr/\\d+|${PART})`;
const FILE = String.raw`/[\w.-]+\.\w+`;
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
const DROP_INSTEAD = "download its tokenizer.json and drop that here";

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
 * @param {string} model "owner/name", with "@revision" if wanted, or the address of its page
 * @returns {Place}
 */
export function readHubAddress(hub, model) {
  const root = hub.replace(/\/?$/, "/");
  const given = model.trim();
  const path = given.startsWith(root) ? given.slice(root.length) : given.replace(HUGGING_FACE, "");
  const bare = path.replace(/[?#].*/, "").replace(/%2F/gi, "/");
  const found = path === given ? HUB_ID.exec(given) : HUB_PATH.exec(bare);
  if (!found?.groups) {
    throw new Error(
      `“${given.slice(0, 200)}” is not a hub id, or a model's address on ${new URL(hub).host}. ` +
        "Write it like openai-community/gpt2.",
    );
  }
  const { repository, revision = "main", folder = "" } = found.groups;
  return {
    name: `${repository}${folder}${revision === "main" ? "" : `@${revision}`}`,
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
      { credentials: "omit", referrerPolicy: "no-referrer", signal },
      {
        onResponse: (response) => {
          if (!response.ok) throw new Refusal(response.status);
          checkSize(name, Number(response.headers.get("content-length")), limits);
        },
        onProgress: (loaded) => {
          checkSize(name, loaded, limits);
          if (VOCABULARIES.includes(name))
            onProgress?.(undefined, `${(loaded / 1e6).toFixed(1)} MB`);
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
    throw explain(error, place.name, new URL(place.folder).host);
  }
}

/**
 * @param {unknown} error
 * @param {string} hubId
 * @param {string} host
 */
function explain(error, hubId, host) {
  const status = error instanceof Refusal ? error.status : 0;
  if (status === 401 || status === 403) {
    return new Error(
      `${hubId} is gated, private or misspelt. This page never signs in to ${host}: ` +
        `check the id, or ${DROP_INSTEAD}.`,
    );
  }
  if (status === 404) {
    return new Error(`${host} has no tokenizer.json for ${hubId}. Check the id and the revision.`);
  }
  if (error instanceof RangeError) return error;
  const cause = error instanceof TypeError ? "the connection failed" : messageOf(error);
  return new RetryableError(
    `Could not get ${hubId} from ${host}: ${cause}. Try again, or ${DROP_INSTEAD}.`,
  );
}
