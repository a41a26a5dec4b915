import { withTimeout } from 'es-toolkit';
import { connect, useMasterKeys } from '#lib/write/ledger';
import { startBrokers } from './brokers.js';
import { copyBuild } from './build.js';
import { checkAnswers } from './check-answers.js';
import { checkHistory } from './check-history.js';
import { checkLedger } from './check-ledger.js';
import { Cluster, untilCaughtUp } from './cluster.js';
import { Databases } from './databases.js';
import { plan } from './plan.js';
import { Service } from './service.js';
import { startWriters } from './writers.js';

/** The servers that check are given the whole run at once. */
const PATIENT = { PROBATIVE_READ_WAIT_MS: '120000' };
const STEP_TIMEOUT_MS = 240_000;

/** A second database that is filled from what the brokers still hold. */
async function refill(cluster) {
  const env = { ...PATIENT, DATABASE_URL: await cluster.databases.create('refilled'), KAFKA_GROUP: 'refill' };
  const service = cluster.create('projector,api', env);
  await service.start();
  await untilCaughtUp(service);
  return service;
}

async function startReference(command, cluster) {
  const env = {
    ...PATIENT,
    DATABASE_URL: await cluster.databases.create('reference'),
    PROBATIVE_SPEECH_KEY_FILE: cluster.path('reference.key'),
  };
  await cluster.cli(['keys', 'rotate-speech'], env);
  const service = new Service(command, 'ingest,api', env);
  await service.start();
  return service;
}

/** Resolves to what the run found wrong. */
export async function runFaults({ count, sabotage, ...options }) {
  const [build, intact] = [await copyBuild(sabotage), await copyBuild()];
  const [databases, kafka] = await Promise.all([Databases.start(options), startBrokers(options)]);
  const cluster = new Cluster(build, databases, kafka);
  await cluster.start();

  const started = Date.now();
  const seconds = () => Math.round((Date.now() - started) / 1000);
  const writers = startWriters(cluster, options.seed);
  await cluster.untilLedgerGrows();
  let inflicted = 0;
  for (const { names, inflict } of plan(count, options)) {
    console.log(`${seconds()} s: up to fault ${(inflicted += names.length)} of ${count}: ${names.join('; ')}`);
    await withTimeout(() => inflict(cluster), STEP_TIMEOUT_MS);
    await Promise.all([kafka.untilInSync(), databases.untilReplicated(), cluster.untilLedgerGrows()]);
    await cluster.pin();
  }
  const written = await writers.stop();
  await untilCaughtUp(cluster.api);

  console.log(`Seed ${options.seed}: ${count} faults in ${seconds()} s, and ${written.retries} requests sent again.`);
  useMasterKeys(cluster.path('speech.key'));
  const failures = [
    ...written.unexpected,
    ...(await checkLedger(connect({ connectionString: databases.primary.url }), written.evidence)),
  ];
  const [refilled, reference] = await Promise.all([refill(cluster), startReference(intact, cluster)]);
  failures.push(...(await checkAnswers({ 'The cluster': cluster.api, 'A refill': refilled }, reference, written)));
  failures.push(...(await checkHistory(cluster)));
  return [...cluster.crashes(), ...failures];
}
