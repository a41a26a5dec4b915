import { createRequire } from 'node:module';
import '../src/client/kafkajs.js';

const RequestQueue = createRequire(import.meta.url)('kafkajs/src/network/requestQueue');

test('a connection sets a timer only while a request waits or it is throttled', () => {
  const setsTimer = (state) => {
    const queue = Object.assign(new RequestQueue({}), state);
    queue.scheduleCheckPendingRequests();
    clearTimeout(queue.throttleCheckTimeoutId);
    return queue.throttleCheckTimeoutId !== null;
  };
  expect([{}, { pending: [{}] }, { throttledUntil: Date.now() + 60_000 }].map(setsTimer)).toEqual([false, true, true]);
});
