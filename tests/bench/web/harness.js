// The page's side of the benchmark. tokplay runs through Engine.live(), just as on the screen.

const FIRST_TEXT = "Hello world";
const SETTLE_MS = 300;
const OPTIONS = { addSpecialTokens: false };

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export async function startPeer(library, name) {
  const worker = new Worker(new URL("peer.js", import.meta.url), { type: "module" });
  const ask = (message) =>
    new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => (data.error ? reject(data.error) : resolve(data.value));
      worker.postMessage(message);
    });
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
  } else if (library === "tokplay, public API") {
    await startEngine(site, true);
    encode = async (text) => (await window.tokplay.encode(name, text, OPTIONS)).ids;
  } else {
    const ask = await startPeer(library, name);
    encode = (text) => ask({ text });
  }
  await encode(FIRST_TEXT);
  return encode;
}

export async function timed(task, ...args) {
  const began = performance.now();
  const value = await task(...args);
  return { ms: performance.now() - began, value };
}

export const stockPyodide = async () => (await timed(startPeer, "pyodide")).ms;

/** The time to load a library, and then to encode each text, with a short pause before each. */
export async function run(library, site, name, texts) {
  const { ms, value: encode } = await timed(open, library, site, name);
  const times = [ms];
  const digests = [];
  for (const text of texts) {
    await sleep(SETTLE_MS);
    const { ms, value: ids } = await timed(encode, text);
    times.push(ms);
    digests.push(await digest(ids));
  }
  return { times, digests };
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
