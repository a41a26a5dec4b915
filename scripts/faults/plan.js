import { setTimeout as sleep } from 'node:timers/promises';
import { draw } from '../examples/seeded.js';
import { SESSION_TIMEOUT_MS, TOPIC } from './cluster.js';

const MOST_PROJECTORS = 3;
/** Longer than any session, so that the others act on the loss. */
const OUTAGE_MS = SESSION_TIMEOUT_MS * 1.5;
const BLIP_MS = 1500;

async function crash(service, aim = (strike) => strike()) {
  await aim(() => service.stop('SIGKILL'));
  await service.startWhenPossible();
}

async function fill(disk) {
  disk.fill();
  await sleep(OUTAGE_MS);
  disk.free();
}

/** By the part that they strike. `pick` chooses from a list, and `aim` strikes at once or in the middle of a batch. */
const FAULTS = {
  services: {
    'kill ingest': ({ ingests }, { pick }) => crash(pick(ingests)),
    'kill a projector': ({ projectors }, { pick, aim }) => crash(pick(projectors), aim),
    'kill the API': ({ api }) => crash(api),
    'kill the witness': ({ witness }) => crash(witness),
    async 'pause a projector'({ projectors }, { pick, aim }) {
      const { child } = pick(projectors);
      await aim(() => child.kill('SIGSTOP'));
      await sleep(OUTAGE_MS);
      child.kill('SIGCONT');
    },
    async 'add or remove a projector'(cluster) {
      const { projectors } = cluster;
      if (projectors.length === MOST_PROJECTORS) return projectors.shift().stop('SIGTERM');
      projectors.push(cluster.create('projector'));
      await projectors.at(-1).startWhenPossible();
    },
  },
  kafka: {
    async "kill a partition's leader"({ kafka }, { pick }) {
      const leader = pick(await kafka.leaders(TOPIC));
      await leader.kill();
      await sleep(OUTAGE_MS);
      await leader.restart();
    },
    async "lose a broker's disk"({ kafka }, { pick }) {
      const leader = pick(await kafka.leaders(TOPIC));
      await leader.loseDisk();
      await leader.restart();
    },
    async "fill a broker's disk"({ kafka }, { pick }) {
      const node = pick(kafka.nodes);
      await fill(node.disk);
      await node.restart();
    },
    'cut the connections to Kafka': ({ kafka }) => Promise.all(kafka.nodes.map(({ proxy }) => proxy.cut(BLIP_MS))),
    'stall the connections to a broker': async ({ kafka }, { pick }) =>
      pick(await kafka.leaders(TOPIC)).proxy.stall(OUTAGE_MS),
  },
  database: {
    async 'kill the primary'({ databases: { primary } }, { aim }) {
      await aim(primary.kill);
      await primary.restart();
    },
    async 'promote the standby'({ databases }, { aim }) {
      await aim(databases.primary.kill);
      await databases.failOver(() => sleep(BLIP_MS * 2));
    },
    'kill the standby': ({ databases }) => databases.standby.restart(),
    'kill PgBouncer': ({ databases }, { aim }) => aim(databases.pooler.restart),
    async "fill the primary's disk"({ databases: { primary } }) {
      await fill(primary.disk);
      await primary.restart();
    },
    'cut the connections to the database': ({ databases }) => databases.proxy.cut(BLIP_MS),
    'stall the connections to the database': ({ databases }) => databases.proxy.stall(OUTAGE_MS),
  },
};

/** Each part's faults come round in a seeded order. */
function faultOf(part, turn, { seed, fullDisks }) {
  const names = Object.keys(FAULTS[part]).filter((name) => fullDisks || !name.startsWith('fill'));
  const rank = (name) => draw(`${seed}/${Math.floor(turn / names.length)}/${name}`, 0, 1e9);
  return names.toSorted((a, b) => rank(a) - rank(b))[turn % names.length];
}

/**
 * Steps of faults that overlap, one in each part, and after every three such steps one fault alone, which is aimed at a
 * batch. The seed fixes what is done; timing stays the machine's.
 */
export function plan(count, options) {
  const parts = Object.keys(FAULTS);
  const turns = Object.fromEntries(parts.map((part) => [part, 0]));
  const steps = [];
  for (let planned = 0; planned < count; planned += steps.at(-1).names.length) {
    const step = steps.length;
    const isAlone = step % 4 === 1;
    const struck = (isAlone ? [step % 8 === 1 ? 'services' : 'database'] : parts).slice(0, count - planned);
    const faults = struck.map((part) => ({ part, name: faultOf(part, turns[part]++, options) }));
    const inflictOne = async (cluster, { part, name }) => {
      const key = `${options.seed}/${step}/${part}`;
      await sleep(draw(`${key}/delay`, 0, 2000));
      await FAULTS[part][name](cluster, {
        pick: (list) => list[draw(`${key}/victim`, 0, list.length - 1)],
        aim: (strike) => (isAlone ? cluster.midBatch(strike) : strike()),
      });
    };
    steps.push({
      names: faults.map(({ name }) => name),
      inflict: (cluster) => Promise.all(faults.map((fault) => inflictOne(cluster, fault))),
    });
  }
  return steps;
}
