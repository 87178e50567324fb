/** The reason for an abort when newer work takes over. A string costs less than an exception. */
export const OVERTAKEN = "overtaken";

/**
 * Rejects with the signal's reason as soon as it is aborted, even if the work cannot stop at once.
 * @template T
 * @param {T | Promise<T>} work
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
export function abortable(work, signal) {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => signal?.removeEventListener("abort", abort));
  });
}
