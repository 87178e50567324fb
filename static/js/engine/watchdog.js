const TICK_MS = 250;

/**
 * Calls `bark` once more than `allowed()` seconds have passed. It counts ticks and does not read
 * the clock, so a sleeping laptop or a frozen tab is not mistaken for a fault.
 * @param {() => number} allowed
 * @param {(seconds: number) => void} bark
 */
export function watchdog(allowed, bark) {
  let seconds = 0;
  const stop = () => clearInterval(timer);
  const timer = setInterval(() => {
    seconds += TICK_MS / 1000;
    if (seconds <= allowed()) return;
    stop();
    bark(seconds);
  }, TICK_MS);
  const reset = () => {
    seconds = 0;
  };
  return { stop, reset };
}
