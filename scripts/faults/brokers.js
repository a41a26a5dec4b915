import kafkajs from 'kafkajs';
import { freePort } from '../services/free-port.js';
import { newClusterId, start } from '../services/kafka.js';
import { mountDisk } from './disk.js';
import { startProxy } from './proxy.js';
import { until } from './until.js';

const NODES = [1, 2, 3];
const DISK_MIB = 512;

async function planNode(id, hasOwnDisk) {
  const ports = { PLAINTEXT: await freePort(), INTERNAL: await freePort(), CONTROLLER: await freePort() };
  const addresses = Object.fromEntries(Object.entries(ports).map(([name, port]) => [name, `127.0.0.1:${port}`]));
  return {
    id,
    addresses,
    proxy: await startProxy(ports.PLAINTEXT),
    disk: hasOwnDisk ? mountDisk(DISK_MIB) : undefined,
  };
}

/** Three KRaft nodes, each a broker and a controller. Clients reach each through a proxy, and the nodes each other directly. */
export async function startBrokers({ fullDisks }) {
  const planned = [];
  for (const id of NODES) planned.push(await planNode(id, fullDisks));
  const clusterId = newClusterId();
  const nodes = await Promise.all(
    planned.map(async (node) => {
      const { id, addresses, proxy, disk } = node;
      const settings = {
        'node.id': id,
        'controller.quorum.voters': planned.map((each) => `${each.id}@${each.addresses.CONTROLLER}`).join(','),
        'advertised.listeners': `PLAINTEXT://127.0.0.1:${proxy.port},INTERNAL://${addresses.INTERNAL}`,
        'inter.broker.listener.name': 'INTERNAL',
        'offsets.topic.replication.factor': NODES.length,
        'replica.lag.time.max.ms': 5000,
      };
      const options = {
        settings,
        listeners: { INTERNAL: 'PLAINTEXT' },
        fixed: { addresses, id: clusterId },
        within: disk?.path,
      };
      return { ...(await start(options)), ...node };
    }),
  );
  const brokers = nodes.map(({ proxy }) => `127.0.0.1:${proxy.port}`);

  async function partitions() {
    const admin = new kafkajs.Kafka({ brokers, logLevel: kafkajs.logLevel.NOTHING, retry: { retries: 0 } }).admin();
    try {
      await admin.connect();
      const { topics } = await admin.fetchTopicMetadata();
      return topics.flatMap(({ name, partitions: own }) => own.map((partition) => ({ topic: name, ...partition })));
    } finally {
      await admin.disconnect();
    }
  }

  /** Kafka promises nothing if a second copy goes before the first is back, so each fault of a broker ends with this. */
  async function untilInSync() {
    let all;
    await until('three replicas of every partition to be in sync', async () =>
      (all = await partitions()).every(({ isr }) => isr.length === NODES.length),
    );
    return all;
  }

  return {
    nodes,
    brokers: brokers.join(','),
    untilInSync,
    /** One node for each partition of the topic, so that a choice among them is a choice of a leader. */
    leaders: async (name) =>
      (await untilInSync()).flatMap(({ topic, leader }) => (topic === name ? [nodes[leader - 1]] : [])),
  };
}
