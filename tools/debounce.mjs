/**
 * Returns a function that asks for a run of `task`. Requests within `delayMs` of each other share one run, since an
 * editor often writes a file in several steps. Runs never overlap: a request during a run leads to one more after it.
 * @param {() => Promise<void>} task must not reject
 * @param {number} delayMs
 * @returns {() => void}
 */
export function debounce(task, delayMs) {
  let timer;
  let isRunning = false;
  let isRequested = false;

  async function runWhileRequested() {
    isRequested = true;
    if (isRunning) return;
    isRunning = true;
    while (isRequested) {
      isRequested = false;
      await task();
    }
    isRunning = false;
  }

  return () => {
    clearTimeout(timer);
    timer = setTimeout(runWhileRequested, delayMs);
  };
}
