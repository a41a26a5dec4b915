import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs from 'kafkajs';
import { chunksOf } from '#lib/domain/events';
import { campaignsOfTurns, turnLines } from '../data.js';
import { compared, figure, millisecondsOf, quantile, rateOf, rounds } from '../figures.js';
import { post } from '../http.js';
import { copyRate, ingestRate, warmUp } from '../turns.js';

const PARTITIONS = 8;

async function bareRates(brokers, topic, lines) {
  const kafka = new kafkajs.Kafka({ brokers: brokers.split(','), logLevel: kafkajs.logLevel.NOTHING });
  const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
  const [admin, consumer] = [kafka.admin(), kafka.consumer({ groupId: topic, maxWaitTimeInMs: 100 })];
  await Promise.all([admin, producer, consumer].map((client) => client.connect()));
  await admin.createTopics({ topics: [{ topic, numPartitions: PARTITIONS }], waitForLeaders: false });
  await producer.send({ topic, messages: [{ value: 'waits for the leaders' }] });

  const batches = [...chunksOf(lines, 800)].map((chunk, i) =>
    chunk.map((value) => ({ value, partition: i % PARTITIONS })),
  );
  const produce = await rateOf(lines.length, async () => {
    for (const messages of batches) await producer.send({ topic, messages, acks: -1 });
  });
  await consumer.subscribe({ topic, fromBeginning: true });
  const joined = new Promise((resolve) => consumer.on(consumer.events.GROUP_JOIN, resolve));
  let left = lines.length + 1;
  const consumed = new Promise((resolve) => {
    void consumer.run({ eachBatch: ({ batch }) => void ((left -= batch.messages.length) <= 0 && resolve()) });
  });
  await joined;
  const consume = await rateOf(lines.length, () => consumed);
  await Promise.all([admin, producer, consumer].map((client) => client.disconnect()));
  return { produce, consume };
}

/** From the 202 for one turn until the ledger shows it, on an otherwise idle cluster. */
async function latencies(ingest, db) {
  const size = async () => (await db.query('select sum(size) from ledger_shards')).rows[0].sum;
  const times = [];
  for (const line of turnLines(200_000).slice(0, 100)) {
    const before = await size();
    await post(`${ingest.url}/v1/evidence`, line);
    times.push(
      await millisecondsOf(async () => {
        while ((await size()) === before) await sleep(1);
      }),
    );
  }
  return { p50: quantile(times, 0.5), p95: quantile(times, 0.95) };
}

async function recordedBy({ url }) {
  const metrics = await (await fetch(`${url}/metrics`)).text();
  return [...metrics.matchAll(/^probative_events_total\S* (\d+)$/gm)].reduce((all, [, n]) => all + Number(n), 0);
}

async function twoProjectors({ db, serve }, lines) {
  const [ingest, ...projectors] = await Promise.all(['ingest', 'projector', 'projector'].map((role) => serve(role)));
  await warmUp(ingest, db, lines.length);
  const before = await Promise.all(projectors.map(recordedBy));
  const rate = await ingestRate(ingest, db, lines);
  const shares = (await Promise.all(projectors.map(recordedBy))).map((count, i) => (count - before[i]) / lines.length);
  if (Math.abs(shares[0] + shares[1] - 1) > 1e-9) throw new Error(`The projectors' counts do not add up: ${shares}.`);
  return { rate, share: Math.max(...shares) * 100 };
}

export async function measure(bench) {
  const { turns, repeats } = bench.sizes;
  const lines = campaignsOfTurns(turns).flat();
  const one = await rounds(repeats, () =>
    bench.withStore('cluster', async ({ env, db, serve }) => {
      const copy = await copyRate(db, lines);
      const bare = await bareRates(env.KAFKA_BROKERS, `bare-${env.KAFKA_TOPIC}`, lines);
      const [ingest] = await Promise.all([serve('ingest'), serve('projector')]);
      await warmUp(ingest, db, turns);
      return { copy, ...bare, rate: await ingestRate(ingest, db, lines), ...(await latencies(ingest, db)) };
    }),
  );
  const two = await rounds(repeats, () => bench.withStore('cluster', (store) => twoProjectors(store, lines)));
  return [
    compared('Turns over HTTP until queryable, through Kafka', 'a second', one.rate, 'COPY', one.copy, {
      atLeast: 0.15,
    }),
    figure('Bare kafkajs, producing', 'a second', one.produce),
    figure('Bare kafkajs, consuming', 'a second', one.consume),
    figure('Acknowledged to queryable, median', 'ms', one.p50),
    figure('Acknowledged to queryable, p95', 'ms', one.p95),
    figure('Turns through Kafka with two projectors', 'a second', two.rate),
    figure("The busier projector's share", '%', two.share),
  ];
}
