// A real, throw-away Apache Kafka on loopback: one process that is both broker and KRaft controller.
import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { onExit } from '../lib/lifecycle.js';
import { freePort } from './free-port.js';
import { failure, findJava, kafkaClassPath } from './kafka-install.js';
import { end, untilLogged } from './process.js';

const JVM = [
  '-Xmx512m',
  '-XX:+UseSerialGC',
  '-XX:TieredStopAtLevel=1',
  '-XX:-UsePerfData',
  '-Dorg.slf4j.simpleLogger.defaultLogLevel=warn',
  '-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info',
];
const SETTINGS = {
  'process.roles': 'broker,controller',
  'node.id': 1,
  'controller.listener.names': 'CONTROLLER',
  'inter.broker.listener.name': 'PLAINTEXT',
  'auto.create.topics.enable': false,
  'offsets.topic.num.partitions': 2,
  'offsets.topic.replication.factor': 1,
  'transaction.state.log.num.partitions': 2,
  'transaction.state.log.replication.factor': 1,
  'transaction.state.log.min.isr': 1,
  'group.initial.rebalance.delay.ms': 0,
  'group.min.session.timeout.ms': 1000,
  // A killed broker may register again only when its old session has run out.
  'broker.heartbeat.interval.ms': 500,
  'broker.session.timeout.ms': 4000,
  'log.cleaner.dedupe.buffer.size': 8 * 1024 * 1024,
  'log.index.size.max.bytes': 1024 * 1024,
};

function listenerSettings(protocols, addresses, controller) {
  const list = (names, describe) => names.map(describe).join(',');
  const names = Object.keys(addresses);
  const urlOf = (name) => `${name}://${addresses[name]}`;
  return {
    listeners: list(names, urlOf),
    'advertised.listeners': list(names, urlOf),
    'listener.security.protocol.map': list(Object.keys(protocols), (name) => `${name}:${protocols[name]}`),
    'controller.quorum.voters': `1@${controller}`,
  };
}

export const newClusterId = () => randomBytes(16).toString('base64url');

const scramArguments = (users) =>
  Object.entries(users).flatMap(([name, password]) =>
    [256, 512].map((bits) => `--add-scram=SCRAM-SHA-${bits}=[name=${name},password=${password}]`),
  );

/**
 * Starts a broker in a temporary folder, which goes when this process does.
 *
 * Options: `settings` are more broker properties, `listeners` more listeners as `{ NAME: protocol }`, and
 * `scramUsers` accounts as `{ name: password }`. With `join`, the `cluster` of a running broker, it is one more broker of
 * that cluster, and the first stays the only controller. `fixed` gives its `addresses` and its cluster's `id` beforehand,
 * `within` the folder that its own goes in, and `plugins` more folders of classes.
 *
 * - `brokers` is the plain listener, as KAFKA_BROKERS takes it. `addresses` has every listener by name.
 * - `kill()` crashes the broker.
 * - `restart()` brings it back on the same ports and data, crashing it first if it runs.
 * - `loseDisk()` crashes it, and gives it an empty disk.
 * - `stop()` ends it and deletes its data.
 */
export async function start({
  settings = {},
  listeners = {},
  scramUsers = {},
  join: joined,
  fixed = {},
  within = tmpdir(),
  plugins = [],
} = {}) {
  const java = findJava();
  if (!java) throw failure('No suitable Java was found.');
  const jvm = [...JVM, '-cp', [kafkaClassPath(), ...plugins].join(delimiter)];
  const protocols = { PLAINTEXT: 'PLAINTEXT', CONTROLLER: 'PLAINTEXT', ...listeners };
  const addresses = {};
  for (const name of Object.keys(protocols))
    addresses[name] = fixed.addresses?.[name] ?? `127.0.0.1:${await freePort()}`;
  const cluster = joined ?? { id: fixed.id ?? newClusterId(), controller: addresses.CONTROLLER, nodes: 1 };
  const role = joined && { 'process.roles': 'broker', 'node.id': ++cluster.nodes };
  if (joined) delete addresses.CONTROLLER;
  const folder = mkdtempSync(join(within, 'probative-kafka-'));
  const file = join(folder, 'server.properties');
  let server;

  async function format() {
    const all = {
      ...SETTINGS,
      ...role,
      ...listenerSettings(protocols, addresses, cluster.controller),
      'log.dirs': join(folder, 'data'),
      ...settings,
    };
    const lines = Object.entries(all).map(([name, value]) => `${name}=${value}\n`);
    writeFileSync(file, lines.join(''));
    const args = [`--cluster-id=${cluster.id}`, `--config=${file}`];
    const tool = [...jvm, 'kafka.tools.StorageTool', 'format', ...args, ...scramArguments(scramUsers)];
    const formatting = promisify(execFile)(java, tool);
    server = formatting.child;
    await formatting.catch(({ stdout, stderr }) => {
      throw failure(`Kafka could not format its storage.\n${`${stdout}${stderr}`.trim()}`);
    });
  }

  const kill = () => end(server, 'SIGKILL');

  async function restart() {
    await kill();
    server = spawn(java, [...jvm, 'kafka.Kafka', file], { cwd: folder, stdio: ['ignore', 'ignore', 'pipe'] });
    await untilLogged(server, 'Kafka Server started', (what) => failure(`Kafka ${what}`));
  }

  async function loseDisk() {
    await kill();
    rmSync(join(folder, 'data'), { recursive: true });
    await format();
  }

  function remove() {
    server?.kill('SIGKILL');
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }

  const withdraw = onExit(remove);

  async function stop() {
    await kill();
    remove();
    withdraw();
  }

  try {
    await format();
    await restart();
  } catch (error) {
    await stop();
    throw error;
  }
  return { brokers: addresses.PLAINTEXT, addresses, cluster, stop, kill, restart, loseDisk };
}
