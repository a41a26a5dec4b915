// What the thread of `followInThread` runs.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import type { Config } from '#lib/platform/config';
import { createLogger } from '#lib/platform/telemetry';
import { Follower, projections } from '#lib/read/projections';
import { useMasterKeys, type OpenDatabase } from '#lib/write/ledger';
import { openDatabase } from './open-database.js';

const RETRY_MS = 1000;

const config = workerData as Config;
const logger = createLogger(config);
const stopping = new AbortController();
let follower: Follower | undefined;

parentPort?.on('message', (message: 'wake' | 'stop') => {
  follower?.wake();
  if (message === 'wake') return;
  parentPort?.close();
  stopping.abort();
});

/** The process has just used the database, so a failure now is an outage, and no reason to end it. */
async function openWhenPossible(): Promise<OpenDatabase | null> {
  while (!stopping.signal.aborted) {
    try {
      return await openDatabase(config, null, { connections: 1 });
    } catch (err) {
      logger.warn({ err }, 'The read models wait for the database');
      await sleep(RETRY_MS);
    }
  }
  return null;
}

if (config.speechKeyFile !== undefined) useMasterKeys(config.speechKeyFile);
const stopped = once(stopping.signal, 'abort');
const database = await openWhenPossible();
if (database) {
  follower = new Follower(database.db, projections, logger);
  await stopped;
  await follower.stop();
  await database.close();
}
