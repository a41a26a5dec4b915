import { Worker } from 'node:worker_threads';
import type { Config } from '#lib/platform/config';
import type { Following } from '#lib/read/projections';

/** Less than V8's default, which the process would otherwise pay twice. */
const YOUNG_HEAP_MIB = 32;

/** Folding can hold a thread for a second, and a live call must not wait for it. If that thread fails, so does the process. */
export function followInThread(config: Config): Following {
  const thread = new Worker(new URL('follower-thread.js', import.meta.url), {
    workerData: config,
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MIB },
  });
  const ended = new Promise<void>((resolve) => thread.once('exit', () => resolve()));
  return {
    wake: () => thread.postMessage('wake'),
    stop: () => {
      thread.postMessage('stop');
      return ended;
    },
  };
}
