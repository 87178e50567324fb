// Keeps a worker running, has it load what each job needs, and decides what a fault means.

import { boot } from "./boot.js";
import { messageOf, RetryableError, WorkerFault } from "./errors.js";
import { Session } from "./session.js";

/** @import { Assets } from "./assets.js" */
/** @import { EmbeddedAssets } from "./embedded.js" */
/** @import { Bytes, Info, Manifest, Status } from "./types.js" */

/**
 * @template T
 * @typedef {object} Job
 * @property {string[]} tokenizers loaded first, and kept until the job ends
 * @property {(session: Session, infos: Info[]) => Promise<T>} steps run again after a restart
 * @property {unknown[]} [input] tells the job from others: one that hung is not run twice
 * @property {boolean} [jinja]
 * @property {boolean} [onScreen] the visitor has moved on to this tokenizer
 * @property {AbortSignal} [signal]
 */

/** Crashes with no finished job between them, after which only `retry` starts a worker. */
const MAX_CRASHES = 4;

export class Supervisor {
  #manifest;
  #assets;
  #read;
  #onChange;
  /** @type {Promise<Session> | undefined} */
  #booting;
  /** @type {Session | undefined} */
  #session;
  /** @type {Set<Job<unknown>>} */
  #jobs = new Set();
  /** @type {{input: unknown[], fault: WorkerFault}[]} */
  #fatalInputs = [];
  /** @type {{id?: string, message: string} | undefined} */
  #failure;
  /** @type {WorkerFault | undefined} */
  #lastFault;
  #crashes = 0;
  #patience = 1;

  /**
   * @param {Manifest} manifest
   * @param {Assets | EmbeddedAssets} assets
   * @param {(id: string) => Promise<Bytes>} read gives a tokenizer's export
   * @param {() => void} onChange the status may have changed
   */
  constructor(manifest, assets, read, onChange) {
    this.#manifest = manifest;
    this.#assets = assets;
    this.#read = read;
    this.#onChange = onChange;
  }

  /** @returns {Status} */
  get status() {
    if (this.#failure) return { phase: "failed", ...this.#failure };
    const id = this.#inUse().findLast((name) => !this.#session?.holds(name));
    if (this.#session) {
      return id ? { phase: "loading", id, ...this.#assets.progress } : { phase: "ready" };
    }
    if (this.#lastFault) return { phase: "restarting", message: this.#lastFault.message };
    return { phase: "booting", id, ...this.#assets.progress };
  }

  /** The running worker, if there is one. */
  get session() {
    return this.#session;
  }

  /** Forgets all that failed, and gives a job that hung twice the time. */
  forgive() {
    if (this.#failure && !this.#failure.id) this.#booting = undefined;
    if (this.#fatalInputs.some(({ fault }) => fault.kind === "stuck")) this.#patience *= 2;
    this.#fatalInputs = [];
    this.#failure = undefined;
    this.#lastFault = undefined;
    this.#crashes = 0;
  }

  /**
   * @template T
   * @param {Job<T>} job
   * @returns {Promise<T | null>} null if the job's signal was aborted in time
   */
  async run(job) {
    const known = this.#fatalInputs.find(({ input }) => sameItems(input, job.input));
    if (known) throw known.fault;
    if (job.onScreen && this.#failure?.id) this.#failure = undefined;
    this.#jobs.add(job);
    try {
      for (let crashed = false; ; ) {
        try {
          return await this.#attempt(job);
        } catch (error) {
          if (!(error instanceof WorkerFault)) throw error;
          if (error.kind === "bystander") continue;
          // One crash may be chance. A second is the job's own doing.
          if (error.kind === "stuck" || crashed) {
            // An overtaken job had less time than its due, so it may get another chance.
            if (job.input && !job.signal?.aborted)
              this.#fatalInputs.push({ input: job.input, fault: error });
            throw error;
          }
          crashed = true;
        }
      }
    } finally {
      this.#jobs.delete(job);
      this.#onChange();
    }
  }

  /**
   * @template T
   * @param {Job<T>} job
   */
  async #attempt(job) {
    const booting = this.#boot();
    const jinja = job.jinja ? this.#assets.bytes(this.#manifest.runtime.jinja) : undefined;
    const loads = job.tokenizers.map((id) => this.#load(id, booting, job));
    this.#onChange();
    const [session, zip, ...infos] = await Promise.all([booting, jinja, ...loads]);
    this.#onChange();
    if (job.signal?.aborted) return null;
    if (zip) await session.loadJinja(zip);
    const result = await job.steps(session, /** @type {Info[]} */ (infos));
    this.#crashes = 0;
    return result;
  }

  /**
   * @param {string} id
   * @param {Promise<Session>} booting
   * @param {Job<unknown>} job
   */
  async #load(id, booting, { signal, onScreen }) {
    try {
      const bytes = this.#session?.holds(id) ? undefined : await this.#read(id);
      const session = await booting;
      if (signal?.aborted) return undefined;
      const read = async () => bytes ?? this.#read(id);
      return await session.load(id, read, () => this.#inUse());
    } catch (error) {
      const downloadFailed = error instanceof RetryableError && !(error instanceof WorkerFault);
      if (downloadFailed && onScreen && !signal?.aborted) {
        this.#failure ??= { id, message: error.message };
      }
      throw error;
    }
  }

  #inUse() {
    return [...this.#jobs].flatMap((job) => job.tokenizers);
  }

  #boot() {
    this.#booting ??= this.#settle(
      boot(this.#manifest, this.#assets, (fault) => this.#restart(fault)).then(
        (booted) => new Session(booted, () => this.#patience),
      ),
    );
    return this.#booting;
  }

  /** @param {Promise<Session>} booting */
  #settle(booting) {
    booting
      .then(
        (session) => {
          this.#session = session;
        },
        (error) => {
          this.#failure = { message: messageOf(error) };
        },
      )
      .then(this.#onChange);
    return booting;
  }

  /** @param {WorkerFault} fault */
  #restart(fault) {
    this.#session = undefined;
    this.#booting = undefined;
    this.#lastFault = fault;
    if (fault.kind === "crashed" && ++this.#crashes >= MAX_CRASHES) {
      this.#booting = this.#settle(Promise.reject(new RetryableError(fault.message)));
    }
    this.#boot();
    this.#onChange();
  }
}

/**
 * @param {unknown[]} items
 * @param {unknown[]} [others]
 */
function sameItems(items, others) {
  return items.length === others?.length && items.every((item, n) => item === others[n]);
}
