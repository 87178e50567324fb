// A classic script, because it must run before the first paint, on file:// where modules cannot, and
// when they have failed to download.
{
  const root = document.documentElement;
  const typedKey = `tokplay:${location.pathname}#typed`;
  const textBox = () => /** @type {HTMLTextAreaElement | null} */ (document.querySelector("#text"));
  let started = false;

  /** @param {() => void} use */
  const withStorage = (use) => {
    try {
      use();
    } catch {
      // Storage is blocked or full, and the page works without it.
    }
  };

  /** The first example's tokens are in the HTML. Until Tokenize runs, nothing else removes them. */
  const blankFirstResult = () => {
    const panel = document.querySelector("#panel-tokenize:not([aria-busy])");
    for (const figure of panel?.querySelectorAll("[data-stat]") ?? []) figure.textContent = "–";
    for (const pane of panel?.querySelectorAll("#tokens, #decoded") ?? []) pane.replaceChildren();
  };

  const offerReload = () => {
    const notice = Object.assign(document.createElement("p"), { className: "notice error" });
    const message = document.createElement("span");
    const reload = Object.assign(document.createElement("button"), { className: "button" });
    notice.role = "alert";
    message.textContent = "Part of this page could not be downloaded. Check your connection.";
    reload.textContent = "Reload";
    reload.onclick = () => location.reload();
    notice.append(message, reload);
    document.querySelector("#page-feedback")?.replaceChildren(notice);
    document.querySelector("#status")?.setAttribute("hidden", "");
  };

  /** What is typed before the page has started must also survive a reload. */
  const keepTyped = () => {
    const box = textBox();
    if (!started && box && box.value !== box.defaultValue)
      sessionStorage.setItem(typedKey, box.value);
  };

  const restoreTyped = () => {
    const [box, typed] = [textBox(), sessionStorage.getItem(typedKey)];
    if (!box || typed === null) return;
    sessionStorage.removeItem(typedKey);
    box.value = typed;
    blankFirstResult();
  };

  if (location.protocol === "file:") root.dataset.protocol = "file";
  withStorage(() => {
    const theme = localStorage.getItem("tokplay:theme");
    if (theme) root.dataset.theme = theme;
  });

  document.addEventListener("readystatechange", () => withStorage(restoreTyped), { once: true });
  addEventListener("pagehide", () => withStorage(keepTyped));
  addEventListener("tokplay-started", () => {
    started = true;
  });
  addEventListener("tokplay-outdated", blankFirstResult);
  addEventListener("input", ({ target }) => {
    if (target instanceof Element && target.closest("#input, #tokenizer")) blankFirstResult();
  });
  addEventListener("tokplay-script-failed", offerReload);
  /** @param {Event} event */
  const onError = ({ target }) => {
    const isMain = target instanceof HTMLScriptElement && target.src.endsWith("js/main.js");
    if (isMain && location.protocol !== "file:") offerReload();
  };
  addEventListener("error", onError, { capture: true });
}
