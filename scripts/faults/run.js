import { start as startKafka } from '../services/kafka.js';
import { start as startPostgres } from '../services/postgres.js';
import { copyBuild } from './build.js';
import { checkAnswers } from './check-answers.js';
import { checkLedger } from './check-ledger.js';
import { Cluster } from './cluster.js';
import { plan } from './plan.js';
import { Service } from './service.js';
import { startWriters } from './writers.js';

/** Resolves to what the run found wrong. */
export async function runFaults({ count, seed, sabotage }) {
  const [build, intact] = [await copyBuild(sabotage), await copyBuild()];
  const [postgres, kafka] = await Promise.all([startPostgres(), startKafka()]);
  const cluster = new Cluster(build, postgres, kafka);
  await cluster.start();

  const started = Date.now();
  const seconds = () => Math.round((Date.now() - started) / 1000);
  const writers = startWriters(cluster.ingests, seed);
  const tally = {};
  for (const [i, { name, inflict }] of plan(count, seed).entries()) {
    await cluster.untilLedgerGrows();
    console.log(`${seconds()} s: fault ${i + 1} of ${count}: ${name}`);
    await inflict(cluster);
    tally[name] = (tally[name] ?? 0) + 1;
  }
  await cluster.untilLedgerGrows();
  const { acknowledged, retries } = await writers.stop();
  await cluster.untilCaughtUp();

  console.log(`Seed ${seed}: ${count} faults in ${seconds()} s.`, tally);
  console.log(`${acknowledged.length} requests acknowledged, after ${retries} retries.`);
  const reference = new Service(intact, 'ingest,api', { DATABASE_URL: await cluster.createDatabase('reference') });
  await reference.start();
  return [
    ...cluster.crashes(),
    ...(await checkLedger(cluster.db, acknowledged)),
    ...(await checkAnswers(cluster.api, reference, acknowledged)),
  ];
}
