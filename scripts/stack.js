// `npm run stack`: PostgreSQL, Kafka and the services, in three processes as in docker-compose.yml, until Ctrl-C.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { COMMAND } from './lib/command.js';
import { main, onExit, ROOT } from './lib/lifecycle.js';
import { prepare } from './lib/prepare.js';
import { start as startKafka } from './services/kafka.js';
import { start as startPostgres } from './services/postgres.js';

const OPTIONS = {
  port: { type: 'string', default: '4000' },
  'ingest-port': { type: 'string', default: '4001' },
};

/** Settings meant for another cluster, such as its TLS and login, would not fit this broker. */
const ownEnvironment = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('KAFKA_')));

/** Resolves when the service listens. `failed` rejects if it ever stops. */
async function startService(name, port, env, only = name) {
  const args = [COMMAND, 'serve', '--only', only, '--port', port, '--json'];
  const child = spawn(process.execPath, args, { cwd: ROOT, env, stdio: ['ignore', 'pipe', 'pipe'] });
  // The data goes with the stack, so there is nothing for a service to finish.
  onExit(() => child.kill('SIGKILL'));
  createInterface(child.stderr).on('line', (line) => console.error(`${name.padEnd(9)} | ${line}`));
  const failed = once(child, 'close').then(([code, signal]) => {
    throw new Error(`The ${name} service stopped (${signal ?? `exit code ${code}`}), so the stack stops too.`);
  });
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), failed]);
  return { url: JSON.parse(line).url, failed };
}

await main(async () => {
  const { values } = parseArgs({ options: OPTIONS });
  await prepare();
  console.error('Starting PostgreSQL and Kafka...');
  const [postgres, kafka] = await Promise.all([startPostgres(), startKafka()]);
  const keys = mkdtempSync(join(tmpdir(), 'probative-stack-'));
  onExit(() => rmSync(keys, { recursive: true, force: true }));
  const env = {
    ...ownEnvironment,
    DATABASE_URL: postgres.url,
    KAFKA_BROKERS: kafka.brokers,
    PROBATIVE_SPEECH_KEY_FILE: join(keys, 'speech.key'),
  };
  execFileSync(process.execPath, [COMMAND, 'keys', 'rotate-speech'], { env });
  const [api, ingest, projector] = await Promise.all([
    startService('api', values.port, env),
    startService('ingest', values['ingest-port'], env),
    startService('projector', '0', env, 'projector,findings'),
  ]);
  console.log(`Probative is running in cluster mode. Ctrl-C stops it and deletes its data.

  Explore     ${api.url}/graphiql
  Import      npx probative import --url ${ingest.url} examples/campaigns
  Inbox       kcat -P -b ${kafka.brokers} -t probative.events.inbox -l FILE.jsonl

  API         ${api.url}
  Ingest      ${ingest.url}
  Projector   ${projector.url}
  Kafka       ${kafka.brokers}
  PostgreSQL  ${postgres.url}`);
  await Promise.race([api, ingest, projector].map(({ failed }) => failed));
});
