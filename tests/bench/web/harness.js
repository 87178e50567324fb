// The page's side of the benchmark. tokplay runs through Engine.live(), just as on the screen.

const FIRST_TEXT = "Hello world";
const GIVE_UP_MS = 30_000;
const SETTLE_MS = 1000;
const OPTIONS = { addSpecialTokens: false };

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export async function startPeer(library, name) {
  const worker = new Worker(new URL("peer.js", import.meta.url), { type: "module" });
  const ask = (message) =>
    new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => (data.error ? reject(data.error) : resolve(data.value));
      worker.postMessage(message);
    });
  ask.terminate = () => worker.terminate();
  await ask({ load: library, name });
  return ask;
}

async function startEngine(site, withApi = false) {
  const html = await (await fetch(site)).text();
  const json = new DOMParser().parseFromString(html, "text/html").querySelector("#site").text;
  const manifest = JSON.parse(json);
  const { Engine } = await import(`${site}${manifest.assets}js/engine/engine.js`);
  const engine = new Engine(manifest, site);
  if (withApi) (await import(`${site}${manifest.assets}js/api.js`)).installApi(engine);
  return engine;
}

/** Gives a function from text to ids, which has answered one short text. */
export async function open(library, site, name) {
  let encode;
  if (library === "tokplay") {
    const live = (await startEngine(site)).live();
    encode = async (text) => (await live.encode(name, text, OPTIONS)).ids;
  } else if (library === "tokplay-api") {
    await startEngine(site, true);
    encode = async (text) => (await window.tokplay.encode(name, text, OPTIONS)).ids;
  } else {
    const ask = await startPeer(library, name);
    encode = Object.assign((text) => ask({ text }), { terminate: ask.terminate });
  }
  await encode(FIRST_TEXT);
  return encode;
}

export async function timed(task, ...args) {
  const began = performance.now();
  const value = await task(...args);
  return { ms: performance.now() - began, value };
}

export const timeToReady = async (...args) => (await timed(open, ...args)).ms;
export const stockPyodide = async () => (await timed(startPeer, "pyodide")).ms;

/** The libraries start together, off the clock. Then each encodes while the others are idle. */
export async function firstEncodes(libraries, site, name, text) {
  const encoders = await Promise.all(libraries.map((library) => open(library, site, name)));
  const results = {};
  for (const [n, encode] of encoders.entries()) {
    await sleep(SETTLE_MS);
    const run = await Promise.race([timed(encode, text), sleep(GIVE_UP_MS)]);
    results[libraries[n]] = run ? { ms: run.ms, digest: await digest(run.value) } : null;
    encode.terminate?.();
  }
  return results;
}

async function digest(ids) {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", Int32Array.from(ids))).toHex();
}

export async function openEditor(site, name, text) {
  const live = (await startEngine(site)).live();
  await live.encode(name, text);
  return {
    /** Each edit makes a new word somewhere else in the text. */
    async edit(count) {
      for (let n = 0; n < count; n++) {
        const at = (n * 104_729) % text.length;
        text = text.slice(0, at) + (n % 36).toString(36) + text.slice(at + 1);
        await live.encode(name, text);
      }
    },
    async switchThrough(names) {
      for (const other of names) await live.encode(other, text);
    },
  };
}
