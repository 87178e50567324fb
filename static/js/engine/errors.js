// Every message here is fit for the screen.

/** A fault of the network or the browser, not of the input: `engine.retry()` may fix it. */
export class RetryableError extends Error {
  retryable = true;
}

/** The worker is gone. A request is a "bystander" when another one brought that about. */
export class WorkerFault extends RetryableError {
  /**
   * @param {"stuck" | "crashed" | "bystander"} kind
   * @param {string} message
   */
  constructor(kind, message) {
    super(message);
    this.kind = kind;
  }
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
