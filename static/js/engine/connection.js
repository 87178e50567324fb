// One worker, from its start to its end. Requests queue here and go over one at a time, so it is
// always known which of them hung or crashed it.

import { WorkerFault } from "./errors.js";
import { watchdog } from "./watchdog.js";

/** @import { Reply, Request } from "./types.js" */

/**
 * @typedef {object} Pending
 * @property {Request | string[]} message
 * @property {() => number} allowed seconds
 * @property {AbortSignal} [signal]
 * @property {(value: any) => void} resolve
 * @property {(error: Error) => void} reject
 */

/** The worker's first script. With a static import, Firefox would bypass the service worker. */
export const STUB = `onmessage = ({ data }) => {
  postMessage({ started: true });
  Promise.all(data.map((url) => import(url))).then(
    ([worker, ...pyodide]) => worker.serve(...pyodide),
    () => postMessage({ crash: "its scripts did not load" }),
  );
};`;

/** The answer of a generator that has had its slice of time and has more to do. */
export class Unfinished {
  /** @param {{job: number, progress: number | null}} state */
  constructor({ job, progress }) {
    this.job = job;
    this.progress = progress ?? undefined;
  }
}

/** A worker that dies while idle sends no event. It shows by not picking up the next request. */
const PICK_UP_SECONDS = 5;

export class Connection {
  #worker;
  #onFault;
  /** @type {Pending[]} */
  #queue = [];
  /** @type {Pending & {started: boolean, watch: {stop(): void}} | undefined} */
  #current;
  /** @type {WorkerFault | undefined} */
  #ended;

  /**
   * @param {string} stubUrl
   * @param {(fault: WorkerFault) => void} onFault called once, after the worker has been ended
   */
  constructor(stubUrl, onFault) {
    this.#onFault = onFault;
    this.#worker = new Worker(stubUrl, { type: "module", name: "tokplay" });
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onmessageerror = () => this.#crash("a message was lost");
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#crash(event.message || "the browser refused to start it");
    };
  }

  /**
   * @param {Request | string[]} message a request or, first of all, the scripts to import
   * @param {() => number} allowed seconds after which the worker counts as stuck
   * @param {AbortSignal} [signal] once aborted, a request that is still queued resolves to null
   * @returns {Promise<any>}
   */
  request(message, allowed, signal) {
    if (this.#ended) return Promise.reject(this.#ended);
    return new Promise((resolve, reject) => {
      this.#queue.push({ message, allowed, signal, resolve, reject });
      this.#sendNext();
    });
  }

  /** @param {WorkerFault} [fault] for the request in progress */
  end(fault) {
    this.#ended ??= new WorkerFault("bystander", fault?.message ?? "Python was restarted.");
    this.#worker.terminate();
    this.#current?.watch.stop();
    this.#current?.reject(fault ?? this.#ended);
    this.#current = undefined;
    for (const pending of this.#queue.splice(0)) pending.reject(this.#ended);
  }

  #sendNext() {
    while (!this.#current && this.#queue.length) {
      const pending = /** @type {Pending} */ (this.#queue.shift());
      if (pending.signal?.aborted) pending.resolve(null);
      else this.#send(pending);
    }
  }

  /** @param {Pending} pending */
  #send(pending) {
    const starting = Array.isArray(pending.message);
    const watch = watchdog(
      () => (current.started || starting ? pending.allowed() : PICK_UP_SECONDS),
      (seconds) => (current.started ? this.#stuck(seconds) : this.#crash("it stopped answering")),
    );
    const current = { ...pending, started: false, watch };
    this.#current = current;
    this.#worker.postMessage(pending.message);
  }

  /** @param {Reply} reply */
  #receive(reply) {
    const current = this.#current;
    if (!current) return;
    if (reply.started) {
      current.started = true;
      return;
    }
    const { value, unfinished, error, crash } = reply.json ? JSON.parse(reply.json) : reply;
    if (crash) return this.#crash(crash);
    current.watch.stop();
    this.#current = undefined;
    if (unfinished) current.resolve(new Unfinished(unfinished));
    else if (error === undefined) current.resolve(reply.columns ?? reply.bytes ?? value);
    else current.reject(new Error(error));
    this.#sendNext();
  }

  /** @param {number} seconds */
  #stuck(seconds) {
    const message =
      `Python gave no answer for ${Math.floor(seconds)} seconds and was stopped. ` +
      "The tokenizer's chat template may never finish on this input. " +
      "Change the input or the tokenizer, or retry to give it longer.";
    this.#fail(new WorkerFault("stuck", message));
  }

  /** @param {string} cause */
  #crash(cause) {
    const message = `Python crashed (${cause}). Retry, with a shorter input if it happens again.`;
    this.#fail(Object.assign(new WorkerFault("crashed", message), { cause }));
  }

  /** @param {WorkerFault} fault */
  #fail(fault) {
    if (this.#ended) return;
    this.end(fault);
    this.#onFault(fault);
  }
}
