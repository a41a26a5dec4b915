// Needs no Docker: the commands and settings in the files run as plain processes, with loopback addresses put in.
import { spawnSync } from 'node:child_process';
import { createPublicKey } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { mapValues } from 'es-toolkit';
import { parse } from 'yaml';
import { aTurn } from '../../libs/domain/campaigns/test/builders.js';
import { freePort } from '../../scripts/services/free-port.js';
import { start as startKafka } from '../../scripts/services/kafka.js';
import { runCli } from '../support/cli.js';
import { eventually } from '../support/eventually.js';
import { startServer } from '../support/server.js';
import { createStore } from '../support/store.js';

const read = (name) => readFileSync(new URL(`../../${name}`, import.meta.url), 'utf8');
const { services } = parse(read('docker-compose.yml'), { merge: true });
const dockerfile = read('Dockerfile');

function isHealthy(url) {
  const [, ...args] = JSON.parse(/^HEALTHCHECK[^[]*(.*)/m.exec(dockerfile)[1]);
  return spawnSync(process.execPath, args, { env: { PROBATIVE_PORT: new URL(url).port } }).status === 0;
}

/** Gives a function that moves the broker's addresses to free loopback ports. */
async function relocation() {
  const ports = {};
  for (const port of services.kafka.environment.KAFKA_LISTENERS.match(/\d+/g)) ports[port] = await freePort();
  return (text) => text.replace(/[\w.]*:(\d+)/g, (_, port) => `127.0.0.1:${ports[port]}`);
}

/** The image turns KAFKA_NODE_ID into node.id, and so on. */
function brokerSettings(relocate) {
  const { KAFKA_LOG_DIRS, ...variables } = services.kafka.environment;
  const propertyOf = (name) => name.replace('KAFKA_', '').toLowerCase().replaceAll('_', '.');
  return Object.fromEntries(Object.entries(variables).map(([name, value]) => [propertyOf(name), relocate(value)]));
}

const volume = mkdtempSync(join(tmpdir(), 'probative-signing-'));
afterAll(() => rmSync(volume, { recursive: true }));

/** A service's settings, with a temporary folder for the keys' volumes. */
const onVolume = (environment) =>
  mapValues(environment, (value) =>
    value.replace(/^\/(data|speech|checkpoints)/, volume).replace(/\$\{\w+:-(.*?)\}/g, '$1'),
  );

async function createSigningKey() {
  const env = onVolume(services['signing-key'].environment);
  expect((await runCli(services['signing-key'].command, { env })).code).toBe(0);
  return readFileSync(env.PROBATIVE_SIGNING_KEY_FILE, 'utf8');
}

test('the signing key is on a volume, is made before the API starts, and is the same at the next start', async () => {
  expect([services['signing-key'].volumes, services.api.volumes]).toEqual([
    ['signing:/data'],
    ['signing:/data:ro', 'speech:/speech:ro', 'checkpoints:/checkpoints'],
  ]);
  expect(services.api.depends_on['signing-key'].condition).toBe('service_completed_successfully');
  expect(await createSigningKey()).toBe(await createSigningKey());
});

test('ports are published on loopback only, and the image does not run as root', () => {
  const hosts = Object.values(services).flatMap(({ ports = [] }) => ports.map((port) => port.split(':')[0]));
  expect(new Set(hosts)).toEqual(new Set(['127.0.0.1']));
  expect(dockerfile.split(/^FROM /m).at(-1)).toMatch(/^USER [1-9]/m);
});

test('the broker keeps its log on a volume', () => {
  expect(services.kafka.volumes).toContain(`kafka:${services.kafka.environment.KAFKA_LOG_DIRS}`);
});

test('every service waits for the key, which waits for the master key, the database and the broker', () => {
  for (const name of ['ingest', 'projector', 'api'])
    expect(services[name].depends_on.key).toEqual({ condition: 'service_completed_successfully' });
  expect(Object.keys(services.key.depends_on)).toEqual(['speech-key']);
  expect(Object.keys(services['speech-key'].depends_on)).toEqual(['postgres', 'kafka']);
  for (const name of ['key', 'ingest', 'projector'])
    expect(services[name].volumes).toEqual(['speech:/speech:ro', 'checkpoints:/checkpoints:ro']);
  expect(services.key.restart).toBe('no');
});

test('the services get one key, become healthy, carry evidence from ingest to the API, and stop cleanly', async () => {
  const relocate = await relocation();
  const kafka = await startKafka({ settings: brokerSettings(relocate) });
  const store = await createStore('postgres');
  const servers = {};
  const envOf = ({ environment }) => ({
    ...onVolume(environment),
    ...store.env,
    KAFKA_BROKERS: relocate(environment.KAFKA_BROKERS),
  });
  const runKeyService = () => runCli(services.key.command, { env: envOf(services.key) });
  try {
    await createSigningKey();
    const { command } = services['speech-key'];
    expect(await runCli(command, { env: envOf(services['speech-key']) })).toMatchObject({ code: 0 });
    const first = await runKeyService();
    expect(first).toMatchObject({ code: 0, stdout: expect.stringMatching(/^pbk_\S+\n$/) });
    expect(await runKeyService()).toMatchObject({ code: 0, stdout: '' });

    for (const name of ['ingest', 'projector', 'api']) {
      const [verb, ...args] = services[name].command;
      expect(verb).toBe('serve');
      servers[name] = await startServer({ store, env: envOf(services[name]), args, key: first.stdout.trim() });
    }
    expect((await fetch(`${servers.api.url}/graphql?query={__typename}`)).status).toBe(401);
    for (const { url } of Object.values(servers)) await eventually(() => expect(isHealthy(url)).toBe(true));
    expect(await servers.ingest.send(aTurn())).toMatchObject({ accepted: 1 });
    expect((await servers.api.ask('{ turns { nodes { __typename } } }')).turns.nodes).toHaveLength(1);
    await servers.ingest.send({ id: 'call', turns: [{ speaker: 'agent', text: 'Hello.' }] });
    expect(await servers.api.cli('erase', '--session', 'call', '--reason', 'Asked')).toMatchObject({ code: 0 });
    const [{ pem }] = (await servers.api.ask('{ signingKeys { pem } checkpoints { note } }')).signingKeys;
    expect(pem).toBe(createPublicKey(await createSigningKey()).export({ format: 'pem', type: 'spki' }));

    for (const server of Object.values(servers)) {
      expect((await server.stop()).code).toBe(0);
      expect(isHealthy(server.url)).toBe(false);
    }
  } finally {
    await Promise.all(Object.values(servers).map((server) => server.stop('SIGKILL')));
    await Promise.all([kafka.stop(), store.remove()]);
  }
});
