// All that the page, its tools and the embeds ask of Python goes through here.

import { abortable } from "./abort.js";
import {
  checkSize,
  checkText,
  readBlobs,
  snakeCase,
  sortArguments,
  totalSize,
} from "./arguments.js";
import { Assets } from "./assets.js";
import { EmbeddedAssets } from "./embedded.js";
import { fetchFromHub, fetchGguf, readHubAddress } from "./hub.js";
import { Live } from "./live.js";
import { OwnTokenizers } from "./own.js";
import { OwnStore } from "./own-store.js";
import { Supervisor } from "./supervisor.js";

/** @import { Description, Entry, Info, Manifest, Status, Task } from "./types.js" */
/** @typedef {Task & {jinja?: boolean}} CallOptions `jinja` is for a tool outside `chat` that renders a template */

/** The time limit of one slice of a streamed file allows for a row of this length. */
const STREAMED_CHARACTERS = 2_000_000;

/**
 * Fires "status" and "list" when those change, and "download" with each file that arrived whole.
 * Errors carry a message that is fit for the screen.
 */
export class Engine extends EventTarget {
  /** @type {Status} */
  status = { phase: "booting" };
  #manifest;
  #assets;
  #own;
  #supervisor;
  /** @type {string | undefined} */
  #firstId;
  /** @type {Promise<void> | undefined} */
  #ready;
  /** @type {Map<string, Map<number, Description>>} */
  #descriptions = new Map();

  /**
   * @param {Manifest} manifest
   * @param {string | URL} baseUrl what the manifest's paths are relative to
   */
  constructor(manifest, baseUrl) {
    super();
    const report = () => this.#report();
    this.#manifest = manifest;
    this.#assets = manifest.singleFile
      ? new EmbeddedAssets()
      : new Assets(baseUrl, report, (file, bytes) => {
          this.dispatchEvent(new CustomEvent("download", { detail: { file, bytes } }));
        });
    this.#supervisor = new Supervisor(manifest, this.#assets, (id) => this.#read(id), report);
    const site = location.pathname.replace(/index\.html$/, "");
    this.#own = new OwnTokenizers(new OwnStore(site), this.#supervisor);
  }

  /**
   * Boots Python while fetching a tokenizer. Any other call boots it too.
   * @param {string} [id]
   */
  start(id = this.#manifest.default) {
    this.#firstId = id;
    this.#ready = this.load(id).then(() => {});
    this.#ready.catch(() => {}); // The status tells of a failure, whether or not anyone waits.
    return this.#ready;
  }

  /** Settles once the first tokenizer can encode. */
  get ready() {
    return this.#ready ?? this.start();
  }

  /** Tries again whatever failed. It never rejects: the status tells how it went. */
  async retry() {
    const { phase, id } = this.status;
    this.#supervisor.forgive();
    if (phase === "failed") await this.start(id ?? this.#firstId).catch(() => {});
  }

  list() {
    return [...this.#manifest.tokenizers, ...this.#own.list()];
  }

  /**
   * @param {string} id
   * @returns {Entry}
   */
  entry(id) {
    const entries = this.list();
    const entry = entries.find((one) => one.id === id);
    if (entry) return entry;
    const known = entries.map((one) => one.id).join(", ");
    throw new Error(`This site has no tokenizer "${id}". Choose one of: ${known}.`);
  }

  /** @param {string} id */
  #read(id) {
    const file = this.#manifest.tokenizers.find((entry) => entry.id === id)?.file;
    return file ? this.#assets.bytes(file) : this.#own.read(id);
  }

  /**
   * @param {string} id
   * @returns {Promise<Info>}
   */
  async load(id) {
    this.entry(id);
    const info = await this.#supervisor.run({
      tokenizers: [id],
      input: [id],
      onScreen: true,
      steps: async (_, [loaded]) => loaded,
    });
    if (info && this.#own.renew(id, info)) this.dispatchEvent(new Event("list"));
    return /** @type {Info} */ (info);
  }

  /** @param {{onScreen?: boolean}} [options] false for a tokenizer that is not the page's own */
  live({ onScreen = true } = {}) {
    return new Live(this.#supervisor, (id) => this.entry(id), onScreen);
  }

  /**
   * Calls a method of tokplay_core's Tokenizer. Names may be in camel case; those in `variables`
   * become keyword arguments as they are.
   * @param {string} id
   * @param {string} method
   * @param {object} [args]
   * @param {CallOptions} [options]
   */
  call(id, method, args = {}, options = {}) {
    const target = { name: id, method: snakeCase(method) };
    return this.#ask("call", target, [id], args, { ...options, jinja: method === "chat" });
  }

  /**
   * Calls `tokplay_core.page.<name>(*tokenizers, **args)`. A Blob or Uint8Array arrives as bytes,
   * and an array of Files, of any size, as a list of open binary files. The tool may be a generator
   * that yields its progress.
   * @param {string} name "module.function"
   * @param {string[]} ids
   * @param {object} [args]
   * @param {CallOptions} [options]
   */
  tool(name, ids, args = {}, options = {}) {
    const jinja = name.startsWith("chat.");
    return this.#ask("tool", { tool: name, names: ids }, ids, args, { jinja, ...options });
  }

  /**
   * @param {string} id
   * @param {Iterable<number>} ids
   * @returns {Promise<Description[]>}
   */
  async describe(id, ids) {
    const known = this.#descriptions.get(id) ?? new Map();
    this.#descriptions.set(id, known);
    const wanted = [...ids];
    const missing = [...new Set(wanted)].filter((n) => !known.has(n));
    if (missing.length) {
      const found = await this.#ask("describe", { name: id }, [id], { ids: missing }, {});
      for (const [index, n] of missing.entries()) known.set(n, found[index]);
    }
    return wanted.map((n) => known.get(n));
  }

  /**
   * What `describe` has already found.
   * @param {string} id
   * @param {number} n
   */
  described(id, n) {
    return this.#descriptions.get(id)?.get(n);
  }

  /**
   * Runs, in this browser, the cases that the build took from the reference library.
   * @param {string} id
   */
  async replay(id) {
    const cases = this.entry(id).proof?.replay ?? [];
    let passed = 0;
    for (const expected of cases) {
      const { ids, offsets } = await this.call(id, "encode", { text: expected.text });
      const decoded = await this.call(id, "decode", { ids });
      const wanted = [expected.ids, expected.offsets, expected.decoded];
      if (JSON.stringify([ids, offsets, decoded]) === JSON.stringify(wanted)) passed++;
    }
    return { passed, total: cases.length };
  }

  /** Lists the tokenizers that the visitor added on earlier visits. */
  restoreOwn() {
    return this.#changeList(this.#own.restore());
  }

  /**
   * Adds a visitor's tokenizer to the list, and keeps it for later visits.
   * @param {File[]} files
   * @param {Task & {pattern?: string, name?: string}} [options] `pattern` is for a ranks file
   * @returns {Promise<string>} its id
   */
  addOwn(files, options = {}) {
    return this.#changeList(this.#own.add(files, options, this.#siteNames()));
  }

  /**
   * @param {string} model its id on the hub, or its address
   * @param {Task} [task]
   * @returns {Promise<string>} its id
   */
  async addFromHub(model, task = {}) {
    const { hub } = this.#manifest;
    if (!hub) throw new Error("This site does not fetch from a hub. Drop the tokenizer's files.");
    const place = readHubAddress(hub, model);
    /** @param {File} data */
    const headerSize = (data) =>
      this.tool("own.header_size", [], { data, name: data.name }, { signal: task.signal });
    const files = place.gguf
      ? [await fetchGguf(place, headerSize, task)]
      : await this.#supervisor.run({
          tokenizers: [],
          signal: task.signal,
          steps: ({ limits }) => fetchFromHub(place, limits, task),
        });
    task.signal?.throwIfAborted();
    return this.addOwn(files ?? [], { ...task, name: place.name });
  }

  /**
   * What a visitor's tokenizer was made from.
   * @param {string} id
   */
  async ownFiles(id) {
    const { files, pattern } = await this.#own.source(id);
    return { files: files.map(({ name, data }) => new File([data], name)), pattern };
  }

  /**
   * @param {string} id
   * @param {string} name
   */
  renameOwn(id, name) {
    return this.#changeList(this.#own.rename(id, name, this.#siteNames()));
  }

  /** @param {string} id */
  async removeOwn(id) {
    const removal = this.#own.remove(id);
    // At once, so that nothing goes on using it while storage catches up.
    this.dispatchEvent(new Event("list"));
    await removal;
  }

  #siteNames() {
    return this.#manifest.tokenizers.map(({ name }) => name);
  }

  /**
   * @template T
   * @param {Promise<T>} change
   */
  async #changeList(change) {
    const answer = await change;
    this.dispatchEvent(new Event("list"));
    return answer;
  }

  /**
   * @param {string} name a key of the manifest's `data`
   * @returns {Promise<any>}
   */
  async data(name) {
    const file = this.#manifest.data[name];
    if (!file) throw new Error(`This site was built without the "${name}" data.`);
    return JSON.parse(new TextDecoder().decode(await this.#assets.bytes(file)));
  }

  /**
   * A link to one of the site's files that also works in a single-file site.
   * @param {string} path
   */
  fileUrl(path) {
    return this.#assets.url(path);
  }

  /**
   * @param {string} operation
   * @param {object} target
   * @param {string[]} ids
   * @param {object} args
   * @param {CallOptions} options
   * @returns {Promise<any>}
   */
  async #ask(operation, target, ids, args, { jinja, signal, onProgress }) {
    const tokenizerBytes = ids.reduce((sum, id) => sum + this.entry(id).file.bytes, 0);
    const { keywords, blobs, streams } = sortArguments(args);
    const json = JSON.stringify({ ...target, keywords });
    const size = json.length + totalSize(blobs) + (streams.length ? STREAMED_CHARACTERS : 0);
    const work = { characters: size * Math.max(ids.length, 1), tokenizerBytes, signal, onProgress };
    const answer = this.#supervisor.run({
      tokenizers: ids,
      input: [json, ...[...blobs, ...streams].flatMap(([, files]) => files)],
      jinja,
      signal,
      steps: async (session) => {
        checkText(keywords.text, session.limits);
        checkSize("The input", json.length, session.limits);
        const files = await readBlobs(blobs, session.limits);
        return session.request(operation, json, { files, streams, ...work });
      },
    });
    return abortable(answer, signal);
  }

  #report() {
    const { status } = this.#supervisor;
    if (JSON.stringify(status) === JSON.stringify(this.status)) return;
    this.status = status;
    // Even if the first tokenizer failed to arrive, another one has.
    if (status.phase === "ready") this.#ready = Promise.resolve();
    this.dispatchEvent(new Event("status"));
  }
}
