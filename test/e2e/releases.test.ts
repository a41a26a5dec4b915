// What a released version stored opens whole. CONTRIBUTING.md says what to do if this fails.
import { generateKeyPairSync } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { PATHS } from '#lib/domain/verifier';
import { groupBy } from '#lib/domain/events';
import { eventTopicSettings, KEY_TOPIC_SETTINGS } from '#lib/write/kafka';
import { rootOfLeaves } from '#lib/domain/proofs';
import { sql } from 'kysely';
import { openZip } from '../../apps/cli/src/verify/zip-archive.js';
import { aRun } from '../../libs/domain/campaigns/test/builders.js';
import { definitionsOf } from '../../scripts/freeze/sql-dump.js';
import { runCli } from '../support/cli.js';
import { createTopic, produce, untilCaughtUp } from '../support/cluster.js';
import { eventually } from '../support/eventually.js';
import { ledgerState, readEvents } from '../support/feed.js';
import { changesIn, releases } from '../support/releases.js';
import { bearer, startServer } from '../support/server.js';
import { figuresOf, storedBytes } from '../support/speech.js';
import { createStore, MODE, openStore } from '../support/store.js';

/** A cluster is given the topic alone, and fills its database from that. */
const FROM_TOPIC = MODE === 'cluster';

const SPOKEN = 'I am calling for Example Clinic';

async function withDatabase(store, work) {
  const { db, close } = await openStore(store);
  return work(db).finally(close);
}

async function restore(release, store) {
  if (release.masterKey) {
    store.env.PROBATIVE_SPEECH_KEY_FILE = join(store.folder, 'speech.key');
    writeFileSync(store.env.PROBATIVE_SPEECH_KEY_FILE, release.masterKey);
  }
  if (!FROM_TOPIC) return withDatabase(store, (db) => sql.raw(release.text('database.sql')).execute(db));
  await createTopic(store, eventTopicSettings(2 ** 20), release.shards.length);
  await produce(store, release.records('kafka-records.ndjson'));
  if (!release.masterKey) return;
  const keys = { env: { ...store.env, KAFKA_TOPIC: `${store.env.KAFKA_TOPIC}.keys` } };
  await createTopic(keys, KEY_TOPIC_SETTINGS, 1);
  await produce(keys, release.records('kafka-keys.ndjson'));
}

const bytesOf = (text, encoding) => text && Buffer.from(text, encoding.toLowerCase()).toString('latin1');

/** Null if it is erased. */
const payloadOf = ({ value, opensTo }) =>
  opensTo === undefined ? value.toString('latin1') : opensTo && bytesOf(opensTo.value, opensTo.encoding);

/** The private key was not kept, so this is the file that a rotation would leave. */
function rotatedKeyFile(release, { folder }) {
  const pem = generateKeyPairSync('ed25519').privateKey.export({ format: 'pem', type: 'pkcs8' });
  writeFileSync(join(folder, 'signing.key'), pem + release.text('operator.pem'));
  return join(folder, 'signing.key');
}

const eventsIn = async (zip) => (await buffer((await openZip(zip)).read(PATHS.events))).toString();

describe.each(releases)(`the ${FROM_TOPIC ? 'topic' : 'database'} of $version`, (release) => {
  // The topic of 0.1.0 holds no keys.
  const hasKeys = !FROM_TOPIC || release.records('kafka-records.ndjson').some((record) => record.key === 'keys');
  const key = hasKeys ? release.apiKeys.working : undefined;
  let store, server;
  const cli = (args) =>
    runCli([...args, '--url', server.url], { env: { PROBATIVE_API_KEY: key }, cwd: release.path('inputs') });

  async function answerTo({ query, args }) {
    if (query) return server.ask(query);
    const { code, stdout, stderr } = await cli(args);
    return { code, output: stdout ? JSON.parse(stdout) : stderr };
  }

  async function changedAnswers() {
    const changes = [];
    for (const asked of release.lines('answers.ndjson'))
      changes.push(...changesIn(asked.answer, await answerTo(asked), asked.name));
    // A listed figure that has not changed fails too, so that the list excuses nothing more than it must.
    const listed = release.corrections.filter((path) => !path.includes('.zip '));
    return [
      ...changes.filter(({ path }) => !listed.includes(path)),
      ...listed.filter((path) => !changes.some((change) => change.path === path)),
    ];
  }

  beforeAll(async () => {
    store = await createStore();
    await restore(release, store);
    const env = { PROBATIVE_SIGNING_KEY_FILE: rotatedKeyFile(release, store), PROBATIVE_DECISION_TIMEOUT_MS: '10000' };
    server = await startServer({ store, key, env });
    if (FROM_TOPIC) await untilCaughtUp(server);
  });
  afterAll(async () => {
    await server?.stop();
    await store.remove();
  });

  test('has every event, byte for byte, and the same roots', async () => {
    const { events } = await readEvents(server, { fields: 'id type stream shard payload payloadEncoding leafHash' });
    const [stored, records] = [
      groupBy(events, ({ shard }) => shard),
      release.records('kafka-records.ndjson').filter(({ dropped }) => !dropped),
    ];
    for (const [shard, { size, root }] of release.shards.entries()) {
      const frozen = stored.get(shard).slice(0, size);
      expect(
        frozen.map(({ id, type, stream, payload, payloadEncoding }) => [
          [id, type, stream],
          bytesOf(payload, payloadEncoding),
        ]),
      ).toEqual(
        records
          .filter(({ partition }) => partition === shard)
          .map((record) => [[record.headers.ce_id, record.headers.ce_type, record.key], payloadOf(record)]),
      );
      expect(rootOfLeaves(frozen.map(({ leafHash }) => Buffer.from(leafHash, 'base64'))).toString('hex')).toBe(root);
      // Only the built-in profiles and policies of a later version may follow, keys that were in a table, and this read.
      const later = stored.get(shard).slice(size);
      expect(later.filter(({ type }) => !/^probative\.(profile|policy|read|key\.\w+)$/.test(type))).toEqual([]);
    }
  });

  test('gives the same answers and replays', async () => {
    expect(await changedAnswers()).toEqual([]);
  });

  test('gives them again after a rebuild', async () => {
    expect(await cli(['rebuild'])).toMatchObject({ code: 0 });
    expect(await changedAnswers()).toEqual([]);
  });

  test(hasKeys ? 'takes its API key, and no other' : 'holds no API key', async () => {
    const statusWith = async (secret) =>
      (await server.post('/graphql', { query: '{ ledger { origin } }' }, bearer(secret))).status;
    expect(await statusWith(release.apiKeys.working)).toBe(hasKeys ? 200 : 401);
    expect(await statusWith(release.apiKeys.revoked)).toBe(401);
  });

  test('knows its evidence when that is sent again', async () => {
    const before = await ledgerState(server);
    for (const { args, code } of release.imports) expect(await cli(args)).toMatchObject({ code });
    expect(await ledgerState(server)).toEqual(before);
  });

  test('still serves the export that it recorded', async () => {
    const response = await fetch(`${server.url}/v1/exports/${release.exportId}`, { headers: bearer(key) });
    expect(response.status).toBe(200);
    const zip = join(store.folder, 'again.zip');
    writeFileSync(zip, Buffer.from(await response.arrayBuffer()));
    expect(await eventsIn(zip)).toBe(await eventsIn(release.path('full.zip')));
  });

  if (MODE === 'embedded' && !release.masterKey) {
    test('is sealed in place, with the same roots and answers', async () => {
      const before = await ledgerState(server);
      const liesInTheFolder = () => storedBytes(store).includes(SPOKEN);
      expect(liesInTheFolder()).toBe(true);
      expect(JSON.parse((await cli(['seal', '--json'])).stdout).events).toBeGreaterThan(0);
      expect(liesInTheFolder()).toBe(false);
      expect(await ledgerState(server)).toEqual(before);
      expect(await changedAnswers()).toEqual([]);
    });

    test('keeps nothing in its folder of calls that are erased before any sealing', async () => {
      const other = await createStore();
      await restore(release, other);
      const { calls } = JSON.parse((await runCli(['calls', '--json'], other)).stdout);
      const sessions = calls.flatMap(({ id }) => ['--session', id]);
      expect(storedBytes(other).includes(SPOKEN)).toBe(true);
      expect(await runCli(['erase', ...sessions, '--reason', 'Asked'], other)).toMatchObject({ code: 0 });
      expect(storedBytes(other).includes(SPOKEN)).toBe(false);
      await other.remove();
    });
  }

  test('takes new events, which extend its signed checkpoints', async () => {
    expect(await server.send(aRun())).toMatchObject({ accepted: 3 });
    const turn = { session_id: 'synthetic-live', request_id: 'later', speaker: 'agent', text: 'One moment.' };
    expect((await server.post('/v1/decisions', turn)).status).toBe(200);
    const { replay } = await server.ask('{ replay(sessionId: "synthetic-live") { status evaluated } }');
    expect(replay).toEqual({ status: 'MATCH', evaluated: 3 });

    const pins = ['--key', release.path('operator.key'), '--since', release.path('final.checkpoints')];
    const { stdout } = await cli(['verify', '--ledger', ...pins, '--json']);
    expect(JSON.parse(stdout)).toMatchObject({ ok: true, pinned: release.shards.length });
  });

  if (MODE === 'embedded' && !release.masterKey) {
    test('loses the speech that is past its retention, and no figure', async () => {
      const before = await figuresOf(server);
      await server.stop();
      server = await startServer({ store, key, env: { PROBATIVE_SPEECH_RETENTION_DAYS: '1' } });
      await eventually(async () => {
        const { sessions } = await server.ask('{ sessions { nodes { id erased } } }');
        expect(sessions.nodes.filter(({ erased }) => !erased).map(({ id }) => id)).toEqual(['synthetic-live']);
      });
      expect(await figuresOf(server)).toEqual(before);
    });
  }
});

// It fails when a released migration is edited, or a read model's tables change while its version does not.
if (!FROM_TOPIC) {
  test.each(releases)('the database of $version is migrated to the tables that a new one gets', async (release) => {
    const [old, fresh] = [await createStore(), await createStore()];
    async function definitionsAfterStart(store) {
      const started = await runCli(['query', '{ releases { nodes { id } } }'], { env: store.env });
      expect(started).toMatchObject({ code: 0 });
      // PostgreSQL names a view's unnamed literal once that view has been dumped and restored.
      return (await withDatabase(store, definitionsOf)).map((text) => text.replaceAll('::text AS text', '::text'));
    }
    try {
      await restore(release, old);
      const [migrated, made] = await Promise.all([old, fresh].map(definitionsAfterStart));
      expect(migrated).toEqual(made);
    } finally {
      await Promise.all([old.remove(), fresh.remove()]);
    }
  });
}
