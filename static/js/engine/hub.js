// A tokenizer's files from a model hub: the page's only request to another origin.

import { checkSize } from "./arguments.js";
import { download } from "./download.js";
import { messageOf, RetryableError } from "./errors.js";

/** @import { Limits } from "./boot.js" */

const HUB_ID = /^(?<repository>\w[\w.-]*(?:\/\w[\w.-]*)?)(?:@(?<revision>\w[\w./-]*))?$/;
const DROP_INSTEAD = "download its tokenizer.json and drop that here";

class Refusal extends Error {
  /** @param {number} status */
  constructor(status) {
    super(`it answered ${status}`);
    this.status = status;
  }
}

/**
 * @param {string} hub
 * @param {string} hubId "owner/name", with "@revision" if wanted
 * @param {Limits} limits
 * @param {(loaded: number) => void} onProgress
 * @returns {Promise<File[]>}
 */
export async function fetchFromHub(hub, hubId, limits, onProgress) {
  const { repository, revision = "main" } = HUB_ID.exec(hubId)?.groups ?? {};
  if (!repository) {
    throw new Error(`"${hubId}" is not a hub id. Write it like openai-community/gpt2.`);
  }
  const folder = `${hub.replace(/\/$/, "")}/${repository}/resolve/${encodeURIComponent(revision)}/`;

  /** @param {string} name */
  async function fetchFile(name) {
    const bytes = await download(
      new URL(name, folder),
      { credentials: "omit", referrerPolicy: "no-referrer" },
      {
        onResponse: (response) => {
          if (!response.ok) throw new Refusal(response.status);
          checkSize(name, Number(response.headers.get("content-length")), limits);
        },
        onProgress: (loaded) => {
          checkSize(name, loaded, limits);
          if (name === "tokenizer.json") onProgress(loaded);
        },
      },
    );
    return new File([bytes], name);
  }

  /** @param {string} name */
  const fetchIfThere = (name) =>
    fetchFile(name).catch((error) => {
      if (error instanceof Refusal && error.status === 404) return [];
      throw error;
    });

  try {
    const tokenizer = await fetchFile("tokenizer.json");
    const others = ["tokenizer_config.json", "chat_template.jinja"].map(fetchIfThere);
    return [tokenizer, ...(await Promise.all(others)).flat()];
  } catch (error) {
    throw explain(error, hubId, new URL(hub).host);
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
