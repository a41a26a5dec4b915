// What the thread of `followInThread` runs.
import { parentPort, workerData } from 'node:worker_threads';
import type { Config } from '#lib/platform/config';
import { createLogger } from '#lib/platform/telemetry';
import { Follower, projections } from '#lib/read/projections';
import { useMasterKeys } from '#lib/write/ledger';
import { openDatabase } from './open-database.js';

const config = workerData as Config;
if (config.speechKeyFile !== undefined) useMasterKeys(config.speechKeyFile);
const { db, close } = await openDatabase(config, null, { connections: 1 });
const follower = new Follower(db, projections, createLogger(config));

parentPort?.on('message', (message: 'wake' | 'stop') => {
  follower.wake();
  if (message === 'wake') return;
  parentPort?.close();
  void follower.stop().then(close);
});
