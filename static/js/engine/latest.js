/** A line of calls in which each overtakes the one before. */
export class Latest {
  #controller = new AbortController();

  /**
   * @template T
   * @param {(signal: AbortSignal) => Promise<T>} task
   * @returns {Promise<T | null>} null as soon as it is overtaken
   */
  run(task) {
    this.cancel();
    this.#controller = new AbortController();
    const { signal } = this.#controller;
    return new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => resolve(null));
      task(signal).then(resolve, reject);
    });
  }

  cancel() {
    // With a reason, the browser need not build an exception for every keystroke.
    this.#controller.abort("overtaken");
  }
}
