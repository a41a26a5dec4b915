import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { sum } from 'es-toolkit';
import type { Config } from '#lib/platform/config';
import { countOf, messageOf, ProbativeError } from '#lib/domain/events';
import type { MovedShard } from '#lib/write/kafka';
import type { OpenDatabase } from '#lib/write/ledger';
import type { CliCommand } from '../command.js';
import { claimFolder } from '../folder-server.js';
import { EXIT, progress, warn } from '../output.js';

export function addMove(program: CliCommand): void {
  program
    .command('move')
    .description('move a ledger into the empty cluster that DATABASE_URL and KAFKA_BROKERS name')
    .requiredOption('--from <source>', 'a data folder or a postgres:// URL; it takes no writes afterwards')
    .examples('move --from .probative', 'move --from postgres://localhost/probative')
    .action(run);
}

async function run({ from }: { from: string }, command: CliCommand): Promise<void> {
  const config = command.localConfig();
  if (config.mode !== 'cluster') {
    const unset =
      config.mode === 'embedded' ? 'DATABASE_URL and KAFKA_BROKERS' : 'KAFKA_BROKERS as well as DATABASE_URL';
    throw new ProbativeError('MISCONFIGURED', `There is no cluster to move to. Set ${unset}.`);
  }
  const source = await openSource(from);
  const shards = await moveInto(config, source).finally(source.close);
  const equal = shards.every(({ sourceRoot, targetRoot }) => sourceRoot === targetRoot);
  if (!equal) process.exitCode = EXIT.checkFailed;
  command.printResult(
    { equal, shards },
    ...shards.map(describeShard),
    equal
      ? `Moved ${countOf(sum(shards.map(({ size }) => size)), 'event')} to the topic "${config.kafkaTopic}". Every root is the same.`
      : 'The roots differ. Keep the source, and do not use the target. See docs/operations.md#move-to-kafka.',
  );
  if (equal) for (const note of leftBehind(from, config)) warn(note);
}

function describeShard({ shard, size, sourceRoot, targetRoot }: MovedShard): string {
  const verdict = sourceRoot === targetRoot ? 'same' : `DIFFERS: the target has ${targetRoot ?? 'fewer events'}`;
  return `shard ${shard}  ${sourceRoot}  ${countOf(size, 'event')}  ${verdict}`;
}

/** A move carries only events and their data keys. These lines say what else the source has and the target lacks. */
export function leftBehind(from: string, config: Config): string[] {
  const keys = [
    ['signing key', 'signing.key', config.signingKeyFile, 'PROBATIVE_SIGNING_KEY_FILE to the copy for the api service'],
    ['master key', 'speech.key', config.speechKeyFile, 'PROBATIVE_SPEECH_KEY_FILE to the copy for every service'],
  ] as const;
  return keys
    .filter(([, file, own]) => existsSync(join(from, file)) && (own === undefined || !existsSync(own)))
    .map(([name, file, , setting]) => `The ${name} is not moved. Copy ${resolve(from, file)}, and set ${setting}.`);
}

async function openSource(from: string): Promise<OpenDatabase> {
  const { openEmbedded, openPostgres } = await import('#lib/write/ledger');
  if (/^postgres(ql)?:\/\//.test(from)) {
    return openPostgres({ url: from, connections: 2 }).catch((error: unknown) => {
      const cause = messageOf((error as Error).cause ?? error);
      throw new ProbativeError('UNAVAILABLE', `Cannot use the source database: ${cause}. Check --from.`);
    });
  }
  // The value is left out of the message: a mistyped URL may hold a password.
  if (!existsSync(join(from, 'postgres'))) {
    throw new ProbativeError('NOT_FOUND', '--from names neither a data folder nor a postgres:// URL.');
  }
  const { lock, server } = await claimFolder(from);
  if (!lock) throw new ProbativeError('CONFLICT', `The server at ${server.url} is using ${from}. Stop it first.`);
  return openEmbedded(lock);
}

async function moveInto(config: Config, source: OpenDatabase): Promise<MovedShard[]> {
  const { openDatabase } = await import('#app/server');
  const { createLogger } = await import('#lib/platform/telemetry');
  const { Broker, moveLedger } = await import('#lib/write/kafka');
  const { migrate } = await import('#lib/write/ledger');
  const broker = new Broker(config, createLogger(config).child({}, { level: 'warn' }));
  const target = await openDatabase(config, null);
  try {
    await migrate(source.db);
    await migrate(target.db);
    await broker.connect();
    return await moveLedger({ source: source.db, target: target.db, broker, config, onProgress: progress });
  } finally {
    await broker.close();
    await target.close();
  }
}
