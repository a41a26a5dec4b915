import { compact } from 'es-toolkit';
import { countOf } from '#lib/domain/events';
import { gql } from '#lib/domain/graphql';
import type { Config } from '#lib/platform/config';
import type { SealedTopic } from '#lib/write/kafka';
import type { CliCommand } from '../command.js';
import { progress } from '../output.js';
import { withStore } from '../with-store.js';

export function addSeal(program: CliCommand): void {
  program
    .command('seal')
    .description('encrypt the speech that was stored in the clear; no root changes, and it can be run again')
    .examples('seal')
    .action(run);
}

async function sealCluster(config: Config): Promise<SealedTopic> {
  const { openDatabase } = await import('#app/server');
  const { createLogger } = await import('#lib/platform/telemetry');
  const { Broker, sealIntoTopic } = await import('#lib/write/kafka');
  const { migrate } = await import('#lib/write/ledger');
  const broker = new Broker(config, createLogger(config).child({}, { level: 'warn' }));
  const { db, close } = await openDatabase(config, null);
  try {
    await migrate(db);
    await broker.connect();
    return await sealIntoTopic(db, broker, config);
  } finally {
    await broker.close();
    await close();
  }
}

async function run(_: unknown, command: CliCommand): Promise<void> {
  progress('Sealing');
  const config = command.url ? null : command.config();
  const { events, earlierTopic } =
    config?.mode === 'cluster'
      ? await sealCluster(config)
      : {
          earlierTopic: null,
          ...(await withStore(command, (api) => api.query(gql('mutation { events: sealStoredSpeech }')))),
        };
  command.printResult(
    { events, earlierTopic },
    ...compact([
      `Sealed ${countOf(events, 'event')}. The ledger now holds no speech in the clear.`,
      events > 0 &&
        "Earlier backups still do, and so may a PostgreSQL server's own files. See docs/privacy.md#seal-an-earlier-store.",
      earlierTopic !== null &&
        `Start the services with this KAFKA_TOPIC. The topic "${earlierTopic}" still holds speech in the clear, and is now yours to delete.`,
    ]),
  );
}
