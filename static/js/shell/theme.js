import { find } from "../ui/dom.js";

// early.js reads this before the first paint.
const KEY = "tokplay:theme";

/** The switch between light and dark. Choosing the system's theme follows the system again. */
export function mountTheme() {
  const button = find("#theme");
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (dataset.theme ? dataset.theme === "dark" : system.matches);
  const label = () => button.setAttribute("aria-pressed", String(isDark()));

  label();
  system.addEventListener("change", label);
  button.addEventListener("click", () => {
    const dark = !isDark();
    if (dark === system.matches) delete dataset.theme;
    else dataset.theme = dark ? "dark" : "light";
    label();
    try {
      localStorage.setItem(KEY, dataset.theme ?? "");
    } catch {
      // Storage is blocked: the choice lasts until the next load.
    }
  });
}
