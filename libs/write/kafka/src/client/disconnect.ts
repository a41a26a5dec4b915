const PATIENCE_MS = 10_000;

/**
 * kafkajs disconnects only once every request is answered, and from then on lets none time out or fail. So it waits for
 * ever if the broker dies meanwhile. Giving up loses nothing: offsets are stored with their events.
 */
export function disconnected(...closing: Promise<unknown>[]): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, PATIENCE_MS);
    void Promise.allSettled(closing).then(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}
