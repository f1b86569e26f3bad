/** Timers would do, but browsers delay them, by a second each in a hidden tab. */
function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(0);
  });
}

/**
 * Gives a function to await before each long piece of work. Each caller goes on in a task of its own, so that the page
 * can paint and take a click between them. It rejects once `signal` is aborted.
 */
export function taskQueue(signal: AbortSignal): () => Promise<void> {
  let last = Promise.resolve();
  return async () => {
    last = last.then(() => (signal.aborted ? undefined : nextTask()));
    await last;
    signal.throwIfAborted();
  };
}
