/**
 * One observable value: a piece of the page's state.
 * @template Value
 */
export class Field {
  /** @type {Set<(value: Value) => void>} */
  #watchers = new Set();
  #value;

  /** @param {Value} value */
  constructor(value) {
    this.#value = value;
  }

  get value() {
    return this.#value;
  }

  /** @param {Value} value */
  set(value) {
    if (value === this.#value) return;
    this.#value = value;
    for (const watcher of this.#watchers) watcher(this.#value);
  }

  /**
   * Call `watcher` after each change.
   * @param {(value: Value) => void} watcher
   */
  onChange(watcher) {
    this.#watchers.add(watcher);
  }

  /**
   * Call `watcher` now, and after each change.
   * @param {(value: Value) => void} watcher
   */
  watch(watcher) {
    this.onChange(watcher);
    watcher(this.#value);
  }
}
