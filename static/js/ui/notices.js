import { el, fill } from "./dom.js";

/** Quiet remarks on a result. The list takes no room while it is empty. */
export function noticeList() {
  const element = el("ul", { class: "stack notices", "aria-label": "Notices" });
  return {
    element,
    /** @param {(string | false | null | undefined | 0)[]} notices those that are text are shown */
    show(notices) {
      const items = notices.filter(Boolean).map((notice) => el("li", { class: "notice" }, notice));
      fill(element, items);
    },
  };
}
