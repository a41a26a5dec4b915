import type { Logger } from 'pino';
import { ApiKeys, Authenticator, carryEarlierKeys, KeyWatch } from '#lib/platform/access';
import { unknownVariables, type Config } from '#lib/platform/config';
import { Readiness } from '#lib/platform/http';
import { admit } from '#lib/write/intake';
import { Broker, joinTopic, KafkaLog, openKeyPartition, openKeyTopic } from '#lib/write/kafka';
import {
  assertFedBy,
  DirectLog,
  ensureShards,
  feedPositions,
  Ledger,
  migrate,
  Recording,
  type Database,
  type OpenDatabase,
} from '#lib/write/ledger';
import { holdsUnsealed, MAKE_MASTER_KEY, openVault, SealingLog, type Vault } from '#lib/write/privacy';
import { Follower, projections, Projector } from '#lib/read/projections';
import { createLogger, Metrics, startTracing } from '#lib/platform/telemetry';
import { readRouting, type Routing } from '#lib/deliver/trackers';
import { HaltingLog, Notary, SignedHistory } from '#lib/deliver/exports';
import { Witnesses } from '#lib/deliver/witness';
import { builtInDrafts } from './built-ins.js';
import { followInThread } from './follow-in-thread.js';
import { openDatabase } from './open-database.js';

/** The store and the log, opened, with no HTTP yet. */
export interface Runtime {
  config: Config;
  logger: Logger;
  metrics: Metrics;
  db: Database;
  ledger: Ledger;
  projector: Projector;
  recording: Recording;
  /** Only in cluster mode. */
  broker?: Broker;
  log: SealingLog;
  halting: HaltingLog;
  signed: SignedHistory;
  notary: Notary;
  witnesses: Witnesses;
  /** Null with no master key. */
  vault: Vault | null;
  readiness: Readiness;
  apiKeys: ApiKeys;
  authenticator: Authenticator;
  routing: Routing;
  close: () => Promise<void>;
}

async function directShards(db: Database, config: Config): Promise<number> {
  for (const { topic } of await feedPositions(db)) assertFedBy(topic, null);
  return ensureShards(db, config.shards);
}

async function warnOfClearSpeech(db: Database, vault: Vault | null, logger: Logger): Promise<void> {
  if (!vault) logger.warn(`Speech is stored in the clear, and cannot be erased. ${MAKE_MASTER_KEY}`);
  else if (await holdsUnsealed(db))
    logger.warn('Speech from before sealing is still in the clear. Run `probative seal`.');
}

/** Most connections stay free for readers. Embedded mode has only one. */
const bulkLanes = ({ mode, databaseConnections }: Config): number =>
  mode === 'embedded' ? 0 : Math.min(Math.floor(databaseConnections * 0.4), 4);

/** A command has nobody else to serve, so it builds the read models itself and waits for as long as that takes. */
export async function openRuntime(
  config: Config,
  embedded: OpenDatabase | undefined,
  user: 'server' | 'command',
): Promise<Runtime> {
  const logger = createLogger(config);
  for (const variable of unknownVariables(process.env))
    logger.warn({ variable }, 'Unknown setting, ignored. See docs/reference.md#settings.');
  const routing = readRouting(config.trackersFile, process.env);
  const metrics = new Metrics();
  const broker = config.mode === 'cluster' ? new Broker(config, logger) : undefined;
  // PGlite has one connection. The other thread's connection comes out of the process's share.
  const hasThread = user === 'server' && config.mode !== 'embedded';
  const connections = config.databaseConnections - Number(hasThread);
  const { db, close } =
    embedded ?? (await openDatabase(config, null, { connections, statementMs: config.statementTimeoutMs }));
  let stopWatchingKeys = (): Promise<void> => Promise.resolve();
  try {
    await migrate(db);
    await broker?.connect();
    const shards = broker ? await joinTopic(db, broker, config) : await directShards(db, config);
    const vault = await openVault(db, config, broker ? await openKeyTopic(broker, config) : null);
    if (user === 'server') await warnOfClearSpeech(db, vault, logger);
    const projector = new Projector(db, projections, {
      waitMs: user === 'command' ? Infinity : config.readWaitMs,
      startFollower: () => (hasThread ? followInThread(config) : new Follower(db, projections, logger)),
    });
    const building = await projector.prepare();
    if (building.length > 0) logger.info({ projections: building }, 'Building read models');

    const ledger = new Ledger(db);
    const recording = new Recording(db, shards, broker && config.kafkaTopic, (outcomes) =>
      metrics.countRecorded(outcomes),
    );
    const inner = broker ? new KafkaLog(db, broker, config, shards) : new DirectLog(recording, bulkLanes(config));
    const signed = new SignedHistory(ledger, inner, config);
    const halting = new HaltingLog(inner, signed, logger);
    const log = new SealingLog(halting, db, vault);

    // What start-up writes goes to the log itself, so that a halted ledger can still be opened, read and resumed.
    await carryEarlierKeys(db, inner);
    const keyPartition = broker ? openKeyPartition(config, logger, shards) : null;
    const keys = new KeyWatch(db, keyPartition, (err) => logger.warn({ err }, 'Cannot read the API keys'));
    stopWatchingKeys = () => keys.stop();
    const authenticator = new Authenticator(config, keys);
    await authenticator.assertSafeToListen();

    const builtIns = builtInDrafts(shards, config.origin);
    await inner.append(admit(await ledger.withoutStored(builtIns), 'probative'), { wait: false });
    await halting.check();
    const notary = new Notary(ledger, signed, config);
    const witnesses = new Witnesses({ config, ledger, log, logger, sign: (at) => notary.checkpointsForWitnesses(at) });

    const readiness = new Readiness();
    readiness.require(
      'database with its first events',
      async () => (await ledger.withoutStored(builtIns)).length === 0,
    );
    readiness.require('API keys', () => keys.recent().then(Boolean));
    if (broker) readiness.require('Kafka', async () => (await broker.ranges(config.kafkaTopic)).length === shards);
    const stopTracing = await startTracing(config, logger);
    // With Kafka, a server leaves this to its service `projector`.
    if (!broker || user === 'command') projector.follow();
    return {
      config,
      logger,
      metrics,
      db,
      ledger,
      projector,
      recording,
      broker,
      log,
      halting,
      signed,
      notary,
      witnesses,
      vault,
      readiness,
      apiKeys: new ApiKeys(keys, log),
      authenticator,
      routing,
      close: () => Promise.all([keys.stop(), log.close(), projector.stop()]).then(close).finally(stopTracing),
    };
  } catch (error) {
    await stopWatchingKeys();
    await broker?.close();
    await close();
    throw error;
  }
}
