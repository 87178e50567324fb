// "Save for offline", and the page's side of the service worker.

import { collectDownloads } from "./handover.js";

/** @import { SaveProgress, SaveRequest } from "./types.js" */

const UNAVAILABLE = "Saving for offline needs https, and storage allowed for this site.";

/**
 * Call this before the engine starts, or its first downloads are missed and fetched again.
 * @param {HTMLElement} container
 * @param {{singleFile: boolean, version: string}} manifest
 * @param {{ready: Promise<unknown>} & EventTarget} engine
 */
export function mountOffline(container, manifest, engine) {
  if (manifest.singleFile) return;
  const view = new OfflineView(container);
  const handOver = collectDownloads(engine);
  // Not before Python runs, so that the first visit has the line to itself.
  whenLive(engine)
    .then(handOver)
    .then(() => connect(view, manifest.version))
    .catch(() => view.showUnavailable(UNAVAILABLE));
}

/** @param {{ready: Promise<unknown>} & EventTarget} engine */
function whenLive(engine) {
  return new Promise((resolve) => {
    const check = () => engine.ready.then(resolve, () => {});
    engine.addEventListener("status", check); // A retry after a failed start has a new promise.
    check();
  });
}

/**
 * @param {OfflineView} view
 * @param {string} version
 */
async function connect(view, version) {
  const workers = navigator.serviceWorker;
  const registration = await workers.register("sw.js");
  if (!registration) throw new Error("Service workers are turned off.");
  /** @type {Set<string>} */
  const used = new Set();
  let answered = false;

  /** @param {SaveRequest["keep"]} keep */
  const save = (keep) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = (/** @type {MessageEvent<SaveProgress>} */ { data }) => {
      answered = true;
      if (data.done) port1.close();
      if (data.outdated) view.showOutdated();
      else if (keep === "all") view.showSaving(data);
      else if (data.done) view.showSaved(data);
    };
    registration.active?.postMessage({ version, keep }, [port2]);
  };
  const saveUsed = () => save([...used]);

  new PerformanceObserver((entries) => {
    for (const { name } of entries.getEntries()) used.add(name);
    saveUsed();
  }).observe({ type: "resource", buffered: true });
  workers.addEventListener("controllerchange", () => (view.saving ? save("all") : saveUsed()));

  followInstalls(registration, () => {
    // With no worker of this version, the button would wait for ever.
    if (!answered) view.showUnavailable("Could not save for offline. Reload to try again.");
  });
  view.button.addEventListener("click", () => {
    view.startSaving();
    navigator.storage?.persist?.().catch(() => {});
    save("all");
  });
}

/**
 * @param {ServiceWorkerRegistration} registration
 * @param {() => void} onFailure
 */
function followInstalls(registration, onFailure) {
  // Chromium can leave a new worker waiting for minutes, although it asked to take over.
  const remind = () => setTimeout(() => registration.waiting?.postMessage("take over"), 1500);
  const follow = () => {
    const worker = registration.installing;
    /** The first change of state tells how the install went. */
    const settle = () => (worker?.state === "redundant" ? onFailure() : remind());
    worker?.addEventListener("statechange", settle, { once: true });
  };
  registration.addEventListener("updatefound", follow);
  follow();
  remind();
}

class OfflineView {
  button = document.createElement("button");
  saving = false;
  #outdated = false;
  #status = document.createElement("span");
  #progress = document.createElement("progress");

  /** @param {HTMLElement} container */
  constructor(container) {
    Object.assign(this.button, { type: "button", className: "button", disabled: true });
    this.button.textContent = "Save for offline";
    Object.assign(this.#status, { className: "offline-status", role: "status" });
    Object.assign(this.#progress, { hidden: true, ariaLabel: "Saved for offline" });
    container.append(this.button, this.#progress, this.#status);
  }

  /** @param {string} message */
  showUnavailable(message) {
    this.button.hidden = true;
    this.#status.textContent = message;
  }

  showOutdated() {
    this.#outdated = this.#progress.hidden = true;
    this.saving = false;
    this.showUnavailable("This site has been updated. Reload the page to save the new version.");
  }

  /** @param {SaveProgress} progress */
  showSaved({ saved, total }) {
    if (this.saving || this.#outdated) return;
    this.button.disabled = false;
    this.button.hidden = saved === total;
    this.button.textContent = `Save for offline (${megabytes(total - saved)})`;
    if (saved === total) this.#status.textContent = `Ready offline (${megabytes(total)})`;
  }

  startSaving() {
    this.saving = true;
    this.button.disabled = true;
    this.#status.textContent = "Saving…";
  }

  /** @param {SaveProgress} progress */
  showSaving(progress) {
    if (this.#outdated) return;
    const { saved, total, done, error } = progress;
    Object.assign(this.#progress, { max: total, value: saved, hidden: done });
    this.saving = !done;
    if (error) this.#status.textContent = `Not saved: ${error}. Try again.`;
    this.showSaved(progress);
  }
}

/** @param {number} bytes */
function megabytes(bytes) {
  return `${Math.max(bytes / 1e6, 0.1).toFixed(1)} MB`;
}
