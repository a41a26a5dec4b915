import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import kafkajs, { type Kafka, type KafkaConfig } from 'kafkajs';
import type { Logger } from 'pino';
import type { Config } from '#lib/platform/config';
import { messageOf, ProbativeError } from '#lib/domain/events';
import { assertIntact } from './check-batch.js';
import { decompressors } from './decompress.js';

// This folder is the only place that knows which Kafka client is used.

interface RequestQueue {
  pending: unknown[];
  throttledUntil: number;
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
}

interface Runner {
  running: boolean;
  fetchManager: { stop: () => Promise<void> };
  fetch: (this: Runner, nodeId: string) => Promise<unknown[]>;
}

const require = createRequire(import.meta.url);

// No public interface shows a batch's bytes. kafkajs loads its fetch response at the first fetch, and so gets this.
const BATCH_DECODER = require.resolve('kafkajs/src/protocol/recordBatch/v0/decoder');
const decodeBatch = require(BATCH_DECODER) as (decoder: object) => Promise<object>;
Object.assign(require.cache[BATCH_DECODER] ?? {}, {
  exports(decoder: { buffer: Buffer; offset: number }): Promise<object> {
    assertIntact(decoder.buffer, decoder.offset);
    return decodeBatch(decoder);
  },
});

// As shipped, an idle connection schedules a check of its empty queue about 900 times a second: 3% of a core.
const queue = (require('kafkajs/src/network/requestQueue') as { prototype: RequestQueue }).prototype;
const scheduleCheck = queue.scheduleCheckPendingRequests;
queue.scheduleCheckPendingRequests = function () {
  if (this.pending.length > 0 || this.throttledUntil > Date.now()) scheduleCheck.call(this);
};

// A consumer that is stopped while a broker comes or goes starts new fetchers, which spin and starve the process.
const runner = (require('kafkajs/src/consumer/runner') as { prototype: Runner }).prototype;
const { fetch } = runner;
runner.fetch = function (nodeId) {
  if (!this.running) void this.fetchManager.stop();
  return fetch.call(this, nodeId);
};

// Other producers may compress with these, and a batch that cannot be read would stop its partition.
const codecs: Record<number, () => unknown> = kafkajs.CompressionCodecs;
for (const name of ['Snappy', 'LZ4', 'ZSTD'] as const) {
  codecs[kafkajs.CompressionTypes[name]] = () => ({
    decompress: (batch: Buffer) =>
      decompressors[name](batch).catch((cause: unknown) => {
        throw new ProbativeError('UNAVAILABLE', `Cannot decompress a ${name} batch: ${messageOf(cause)}.`, { cause });
      }),
  });
}

function readPem(path: string | undefined): Buffer | undefined {
  try {
    return path === undefined ? undefined : readFileSync(path);
  } catch (cause) {
    throw new ProbativeError('MISCONFIGURED', `Cannot read a KAFKA_TLS file: ${messageOf(cause)}.`, { cause });
  }
}

function security(config: Config): Pick<KafkaConfig, 'ssl' | 'sasl'> {
  const { kafkaSaslMechanism: mechanism, kafkaSaslUsername: username, kafkaSaslPassword: password } = config;
  if ([mechanism, username, password].filter(Boolean).length % 3 !== 0) {
    throw new ProbativeError(
      'MISCONFIGURED',
      'Set KAFKA_SASL_MECHANISM, KAFKA_SASL_USERNAME and KAFKA_SASL_PASSWORD together.',
    );
  }
  const files = {
    ca: readPem(config.kafkaTlsCaFile),
    cert: readPem(config.kafkaTlsCertFile),
    key: readPem(config.kafkaTlsKeyFile),
  };
  return {
    ssl: config.kafkaTls || Object.values(files).some(Boolean) ? files : false,
    sasl: mechanism && ({ mechanism, username, password } as KafkaConfig['sasl']),
  };
}

export function createKafka(config: Config, logger: Logger): Kafka {
  return new kafkajs.Kafka({
    clientId: 'probative',
    brokers: config.kafkaBrokers ?? [],
    ...security(config),
    connectionTimeout: 5000,
    retry: { initialRetryTime: 100, maxRetryTime: 2000, retries: 5 },
    // The client logs each retry as an error. What really fails is reported by its caller.
    logLevel: kafkajs.logLevel.WARN,
    logCreator: () => (entry) =>
      logger.debug({ kafka: entry.namespace, cause: entry.log.error as unknown }, entry.log.message),
  });
}
