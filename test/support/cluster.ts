import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs from 'kafkajs';
import { aRun, aSummary, CAMPAIGN } from '../../libs/domain/campaigns/test/builders.js';
import { startServer } from './server.js';
import { createStore } from './store.js';

export async function until(check) {
  for (const deadline = Date.now() + 120_000; !(await check()); await sleep(100)) {
    if (Date.now() > deadline) throw new Error(`This never came true: ${check}`);
  }
}

/** Stores and servers that are removed after each test. */
export function useCluster() {
  const cleanUps = [];
  afterEach(async () => {
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  });
  async function newStore(mode = 'cluster') {
    const store = await createStore(mode);
    cleanUps.push(store.remove);
    return store;
  }
  async function serve(store, { only = undefined, env = {} } = {}) {
    const server = await startServer({ store, env, args: only ? ['--only', only] : [] });
    cleanUps.push(() => server.stop());
    return server;
  }
  return { newStore, serve };
}

async function withClient(store, open, work) {
  const brokers = store.env.KAFKA_BROKERS.split(',');
  const client = open(new kafkajs.Kafka({ brokers, logLevel: kafkajs.logLevel.NOTHING }));
  await client.connect();
  return work(client).finally(() => client.disconnect());
}

export const withAdmin = (store, work) => withClient(store, (kafka) => kafka.admin(), work);

export async function createTopic(store, settings, numPartitions = 8) {
  const topic = store.env.KAFKA_TOPIC;
  const configEntries = Object.entries(settings).map(([name, value]) => ({ name, value }));
  await withAdmin(store, async (admin) => {
    await admin.createTopics({ waitForLeaders: false, topics: [{ topic, numPartitions, configEntries }] });
    await until(() => admin.fetchTopicOffsets(topic).catch(() => false));
  });
}

/** Writes to the event topic as a foreign client would. */
export const produce = (store, messages) =>
  withClient(
    store,
    (kafka) => kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner }),
    (producer) => producer.send({ topic: store.env.KAFKA_TOPIC, messages }),
  );

export const lagOf = async (server) => (await server.ask('{ ledger { lag { events byShard } } }')).ledger.lag;

export const untilReady = (server) => until(async () => (await fetch(`${server.url}/readyz`)).ok);

export async function untilCaughtUp(server) {
  await untilReady(server);
  await until(async () => (await lagOf(server)).events === 0);
}

/** Evidence in several shards, with a duplicate, a conflict and a rejection. */
export async function sendMixedEvidence(server) {
  const others = ['b', 'c', 'd', 'e'].map((campaign_id) => aRun({ campaign_id }));
  await server.send([aRun(), aRun({ control_arm: 'cold' }), aSummary(), ...others]);
  const receipt = await server.send([aRun(), aRun({ wall_seconds: 31 }), aRun({ run_index: 'none' })]);
  expect(receipt).toMatchObject({ accepted: 0, conflicts: 1 });
  expect(receipt.rejected).toBeGreaterThan(0);
}

/** The roots, the events and the figures. A leaf's hash stands for its payload, since reading that can add an event. */
export async function answersOf(server) {
  const answers = await server.ask(`{
    ledger { origin shards { size root } }
    events(first: 500) { nodes { id stream shard position leafHash conflictsWith { id } } }
    campaigns { nodes { id eventCount } }
    campaign(id: "${CAMPAIGN}") { cells { scenario arm n excluded groundingRate { mean } } }
  }`);
  expect(answers.campaign.cells).not.toEqual([]);
  return answers;
}

/** The first record of the event topic that passes the check, as a foreign client would read it. */
export const consume = (store, check) =>
  withClient(
    store,
    (kafka) => kafka.consumer({ groupId: `${store.env.KAFKA_TOPIC}-reader`, maxWaitTimeInMs: 100 }),
    async (consumer) => {
      const messages = [];
      await consumer.subscribe({ topic: store.env.KAFKA_TOPIC, fromBeginning: true });
      await consumer.run({ eachMessage: async ({ message }) => messages.push(message) });
      await until(() => messages.some(check));
      return messages.find(check);
    },
  );
