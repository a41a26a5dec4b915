import { withTimeout } from 'es-toolkit';

const PATIENCE_MS = 10_000;

/**
 * kafkajs disconnects only once every request is answered, and from then on lets none time out or fail. So it waits for
 * ever if the broker dies meanwhile. Giving up loses nothing: offsets are stored with their events.
 */
export async function disconnected(...closing: Promise<unknown>[]): Promise<void> {
  await withTimeout(() => Promise.allSettled(closing), PATIENCE_MS).catch(() => undefined);
}
