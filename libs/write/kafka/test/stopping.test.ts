import { createRequire } from 'node:module';
import { setImmediate as nextTurn } from 'node:timers/promises';
import '../src/client/kafkajs.js';

const Runner = createRequire(import.meta.url)('kafkajs/src/consumer/runner');
const ignore = () => undefined;
const logger = { namespace: () => logger, debug: ignore, info: ignore };

// Real brokers give this order of events only by chance.
test('a consumer that is stopped just after a broker has gone does stop', async () => {
  let [nodes, asked] = [['1', '2'], 0];
  const fetches = [];
  const consumerGroup = {
    // Without this limit, a spin would hang the test.
    getNodeIds: () => (++asked > 100 ? null : nodes),
    fetch: () => new Promise((answer) => fetches.push(answer)),
    ...Object.fromEntries(['connect', 'joinAndSync', 'heartbeat', 'leave'].map((name) => [name, ignore])),
  };
  const instrumentationEmitter = { emit: ignore };
  const runner = new Runner({ logger, consumerGroup, instrumentationEmitter, concurrency: 1, onCrash: ignore });
  await runner.start();

  nodes = ['2'];
  fetches[0]([]);
  await nextTurn();
  const stopped = runner.stop();
  fetches[1]([]);
  await stopped;
  expect(asked).toBeLessThan(10);
});
