// Keeps one whole version of the site, so that it works with no network. The builder puts the
// listing in front of this script and publishes it as sw.js. It is a classic script, since not
// every browser has module service workers.
//
// Versions cannot mix: a page names only hashed files, and a saved page is replaced only together
// with its cache.

/** @typedef {import("./types.js").ListedFile} ListedFile */
/** @typedef {import("./types.js").Listing} Listing */

const worker = /** @type {ServiceWorkerGlobalScope & {site: Listing}} */ (
  /** @type {unknown} */ (self)
);
const { site } = worker;
const { scope } = worker.registration;

// Other sites on this origin share the cache storage. No URL holds a space.
const CACHE_PREFIX = `tokplay ${scope} `;
const CACHE = CACHE_PREFIX + site.build;
const LISTING_URL = `${scope}sw.js`;
const HASHED_PATH = /[./][0-9a-f]{12}[./]/;
const NETWORK_WAIT_MS = 4000;
/** @type {import("./types.js").SaveProgress} */
const OUTDATED = { saved: 0, total: 1, done: true, outdated: true, error: "the site was updated" };
const filesByUrl = new Map(site.files.map((file) => [urlOf(file), file]));

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("message", (event) => {
  if (event.data === "take over") worker.skipWaiting();
  else event.waitUntil(answer(event));
});
worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const url = origin + pathname;
  if (event.request.method !== "GET" || !url.startsWith(scope)) return;
  const file = filesByUrl.get(url === scope ? `${scope}index.html` : url);
  if (file && !file.sha256) {
    event.respondWith(networkFirst(event.request, file));
  } else if (HASHED_PATH.test(url.slice(scope.length)) && event.request.cache !== "reload") {
    event.respondWith(cacheFirst(event.request));
  }
});

/** @param {ListedFile} file */
function urlOf(file) {
  return new URL(file.path, scope).href;
}

async function install() {
  const wanted = await savedBefore();
  await Promise.all(
    site.files.map(async (file) => {
      if (file.essential || wanted(file) || (await caches.match(urlOf(file)))) await save(file);
    }),
  );
  await (await caches.open(CACHE)).put(LISTING_URL, new Response(JSON.stringify(site)));
  await worker.skipWaiting();
}

async function activate() {
  // An open tab may still need the last version. It goes when a page finds itself alone.
  const last = await lastVersion();
  await deleteOldCaches(last?.name);
  await worker.clients.claim();
}

/**
 * What the visitor had of the last version, they get of this one.
 * @returns {Promise<(file: ListedFile) => boolean>}
 */
async function savedBefore() {
  const last = await lastVersion();
  if (!last) return () => false;
  const saved = await savedFiles(last.name, last.listing);
  const names = new Set(saved.map((file) => file.name));
  return (file) => saved.length === last.listing.files.length || names.has(file.name);
}

async function lastVersion() {
  for (const name of (await oldCaches()).reverse()) {
    const stored = await caches.match(LISTING_URL, { cacheName: name });
    if (stored) return { name, listing: /** @type {Listing} */ (await stored.json()) };
  }
}

async function oldCaches() {
  return (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE);
}

/** @param {string} [except] */
async function deleteOldCaches(except) {
  for (const name of await oldCaches()) {
    if (name !== except) await caches.delete(name);
  }
}

/**
 * @param {string} cacheName
 * @param {Listing} listing
 */
async function savedFiles(cacheName, listing) {
  const urls = new Set((await (await caches.open(cacheName)).keys()).map(({ url }) => url));
  return listing.files.filter((file) => urls.has(urlOf(file)));
}

/**
 * @param {Request} request
 * @param {ListedFile} file
 */
async function networkFirst(request, file) {
  // The browser's own copy may be minutes old, and name files that a redeploy has removed.
  const fresh = fetch(request, { cache: "no-cache" });
  const usable = fresh.then((response) => response.status < 500 && response).catch(() => null);
  const late = new Promise((resolve) => setTimeout(resolve, NETWORK_WAIT_MS));
  return (
    (await Promise.race([usable, late])) ||
    (await caches.match(urlOf(file), { cacheName: CACHE })) ||
    fresh
  );
}

/** @param {Request} request */
async function cacheFirst(request) {
  return (await caches.match(request.url)) ?? fetch(request).catch(() => Response.error());
}

/** @param {ListedFile} file */
async function save(file) {
  const cache = await caches.open(CACHE);
  const url = urlOf(file);
  if (await cache.match(url)) return;
  // A hashed file comes from an older version or from the page's own download, where it can.
  const response =
    (file.sha256 && (await checked(file, await caches.match(url)))) ||
    (await checked(file, await fetch(url, { cache: file.sha256 ? "force-cache" : "no-cache" }))) ||
    (await checked(file, await fetch(url, { cache: "reload" })));
  if (!response) throw new Error(`${file.name} is missing or damaged on the server`);
  await cache.put(url, response);
}

/**
 * A plain copy of the response, if it is this version's file.
 * @param {ListedFile} file
 * @param {Response} [response]
 */
async function checked(file, response) {
  if (!response?.ok) return null;
  const body = await response.arrayBuffer();
  if (file.sha256 && (await sha256(body)) !== file.sha256) return null;
  // Hosts may add to a page, so it has no sum.
  const isPage = file.path === "index.html";
  if (isPage && !new TextDecoder().decode(body).includes(site.version)) return null;
  const type = response.headers.get("Content-Type") ?? "application/octet-stream";
  return new Response(body, { headers: { "Content-Type": type } });
}

/** @param {ArrayBuffer} data */
async function sha256(data) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", data));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {ExtendableMessageEvent} event */
async function answer({ data, ports: [port] }) {
  const { version, keep } = /** @type {import("./types.js").SaveRequest} */ (data);
  if (version !== site.version) {
    // A newer page asks again when its own worker takes over. It offers no button until then.
    if (keep === "all") port.postMessage(OUTDATED);
    return;
  }
  const size = (/** @type {ListedFile[]} */ files) => files.reduce((n, f) => n + f.bytes, 0);
  const report = async (/** @type {{done: boolean, error?: string}} */ state) => {
    const saved = size(await savedFiles(CACHE, site));
    port.postMessage({ saved, total: size(site.files), ...state });
  };
  try {
    const saved = await savedFiles(CACHE, site);
    for (const file of site.files) {
      if (saved.includes(file) || !(keep === "all" || keep.includes(urlOf(file)))) continue;
      await save(file);
      await report({ done: false });
    }
    if (await isAlone()) await deleteOldCaches();
    await report({ done: true });
  } catch (error) {
    if (await isRedeployed()) port.postMessage(OUTDATED);
    else await report({ done: true, error: reason(error) });
  }
}

/** Whether the server has another version by now, and so lacks this one's files. */
async function isRedeployed() {
  try {
    const signal = AbortSignal.timeout(NETWORK_WAIT_MS);
    const response = await fetch(`${scope}index.html`, { cache: "no-cache", signal });
    return response.ok && !(await response.text()).includes(site.version);
  } catch {
    return false;
  }
}

/** Whether the asking page is the only one open, with no newer version on its way. */
async function isAlone() {
  const { installing, waiting } = worker.registration;
  return !installing && !waiting && (await worker.clients.matchAll()).length <= 1;
}

/** @param {unknown} error */
function reason(error) {
  if (!(error instanceof Error)) return String(error);
  if (error.name === "QuotaExceededError") return "this browser is out of storage space";
  return error instanceof TypeError ? "the connection failed" : error.message;
}
