import { join } from 'node:path';
import kafkajs from 'kafkajs';
import { runCli, spawnCli } from '../support/cli.js';
import { produce, until, untilCaughtUp, useCluster, withAdmin } from '../support/cluster.js';
import { eventually } from '../support/eventually.js';
import { ledgerState } from '../support/feed.js';
import * as speech from '../support/speech.js';
import { runSql } from '../support/store.js';

const { aCall, figuresOf, holds, KEPT, MARKER, postgresTool, textOf } = speech;
const { newStore, serve } = useCluster();

async function recordsOf(store, topic) {
  const ends = await withAdmin(store, (admin) => admin.fetchTopicOffsets(topic));
  const kafka = new kafkajs.Kafka({ brokers: store.env.KAFKA_BROKERS.split(','), logLevel: kafkajs.logLevel.NOTHING });
  const consumer = kafka.consumer({ groupId: `${topic}-reader`, maxWaitTimeInMs: 100 });
  const records = [];
  await consumer.connect();
  await consumer.subscribe({ topic, fromBeginning: true });
  await consumer.run({ eachMessage: async ({ message }) => records.push(message) });
  await until(() => records.length >= ends.reduce((total, { high }) => total + Number(high), 0));
  await consumer.disconnect();
  return records;
}

const bytesOf = (records) =>
  Buffer.concat(records.flatMap(({ value, headers }) => [value ?? [], Object.values(headers)].flat()));

async function refilled(store, backup = null) {
  const { DATABASE_URL } = (await newStore('postgres')).env;
  if (backup) postgresTool('pg_restore', '--exit-on-error', `--dbname=${DATABASE_URL}`, backup);
  return { ...store, env: { ...store.env, DATABASE_URL } };
}

test('Kafka holds no speech, and after erasure and rotation neither a refill nor an earlier backup gives any', async () => {
  const store = speech.sealing(await newStore());
  const first = await serve(store);
  const { subject, stray } = await speech.sendMarked(first);
  await first.send(aCall('kept', KEPT));
  const inbox = { env: { ...store.env, KAFKA_TOPIC: `${store.env.KAFKA_TOPIC}.inbox` } };
  await produce(inbox, [{ value: JSON.stringify(aCall('inbox', MARKER, { subject_ref: subject })) }]);
  const replica = await serve(store, { only: 'api' });
  await eventually(async () => expect((await textOf(replica, 'inbox'))[0]).toContain(MARKER));
  const before = await figuresOf(first);
  const backup = join(store.folder, 'backup');
  postgresTool('pg_dump', '--format=custom', `--file=${backup}`, store.env.DATABASE_URL);
  const oldMaster = speech.copyOfMaster(store);
  await first.ask(`mutation { a: erase(subject: "${subject}", reason: "Asked") { dryRun }
    b: erase(rejections: ["${stray}"], reason: "Asked") { dryRun } rotateSpeechKey { keys } }`);
  expect([await textOf(replica, 'inbox'), await figuresOf(replica)]).toEqual([[null, null], before]);
  expect((await textOf(replica, 'kept'))[0]).toContain(KEPT);
  await untilCaughtUp(first);
  const state = await ledgerState(first);
  await Promise.all([first.stop(), replica.stop()]);

  const [events, keys] = await Promise.all(
    ['', '.keys'].map((suffix) => recordsOf(store, store.env.KAFKA_TOPIC + suffix)),
  );
  expect(['session/call', MARKER, KEPT, subject].map((word) => holds(bytesOf(events), word))).toEqual([
    true,
    false,
    false,
    false,
  ]);
  expect(keys.filter(({ value }) => value === null)).toHaveLength(9);

  const empty = await refilled(store);
  for (const file of [oldMaster, undefined]) {
    const { code, stderr } = await runCli(['calls'], { env: { ...empty.env, PROBATIVE_SPEECH_KEY_FILE: file } });
    expect([code, stderr]).toEqual([2, expect.stringContaining('master key')]);
  }
  const second = await serve(empty);
  await untilCaughtUp(second);
  expect([await ledgerState(second), await figuresOf(second)]).toEqual([state, before]);
  expect((await second.ask('{ erasures { nodes { final } } }')).erasures.nodes).toEqual(Array(9).fill({ final: true }));
  expect(await second.send(aCall('call', MARKER))).toMatchObject({ problems: [{ kind: 'erased' }] });
  await second.stop();

  // With no projector, this database never learns of the erasures' own events.
  const restored = await serve(await refilled(store, backup), { only: 'api' });
  expect([await textOf(restored, 'call'), (await textOf(restored, 'kept'))[0]]).toEqual([
    [null, null],
    expect.stringContaining(KEPT),
  ]);
});

test('a cluster from before sealing is sealed into a new topic, with the same roots', async () => {
  const store = await newStore();
  const clear = await serve(store);
  expect(clear.output.stderr).toContain('probative keys rotate-speech');
  await speech.sendMarked(clear);
  const before = await figuresOf(clear);
  expect((await clear.cli('erase', '--session', 'call', '--reason', 'Asked')).stderr).toContain('has no master key');
  await clear.stop();

  const mixed = await serve(speech.sealing(store), { env: { PROBATIVE_SPEECH_RETENTION_DAYS: '30' } });
  await until(() => mixed.output.stderr.includes('Retention cannot erase the speech'));
  expect(await mixed.send(aCall('call', MARKER))).toMatchObject({ accepted: 0, duplicates: 2 });
  await mixed.send(aCall('new', KEPT));
  expect((await mixed.cli('erase', '--session', 'call', '--reason', 'Asked')).stderr).toContain('probative seal');
  await mixed.cli('erase', '--session', 'new', '--reason', 'Asked');
  const state = await ledgerState(mixed);
  await mixed.stop();

  expect((await runCli(['seal'], { env: store.env })).stderr).toContain('KAFKA_TOPIC set to a new name');
  const earlierTopic = store.env.KAFKA_TOPIC;
  store.env.KAFKA_TOPIC += '-sealed';
  const killed = spawnCli(['seal'], { env: store.env });
  const isUnderWay = async () =>
    (await runSql(store.env.DATABASE_URL, "select from ledger_shards where topic like '%while%'")).rowCount > 0;
  while (killed.child.exitCode === null && !(await isUnderWay()));
  killed.child.kill('SIGKILL');
  await killed.finished;
  await expect(serve(store)).rejects.toThrow('probative seal');
  expect(JSON.parse((await runCli(['seal', '--json'], { env: store.env })).stdout)).toMatchObject({ earlierTopic });
  const topic = bytesOf(await recordsOf(store, store.env.KAFKA_TOPIC));
  expect([topic, speech.storedBytes(store)].map((bytes) => holds(bytes, MARKER))).toEqual([false, false]);

  const refill = await serve(await refilled(store));
  await untilCaughtUp(refill);
  expect(await ledgerState(refill)).toEqual(state);
  await refill.stop();
  const sealed = await serve(store);
  expect(await sealed.send(aCall('call', MARKER))).toMatchObject({ accepted: 0, duplicates: 2 });
  expect(await sealed.cli('erase', '--session', 'call', '--reason', 'Asked')).toMatchObject({ code: 0 });
  expect((await sealed.cli('erasures')).stdout).toMatch(/session\/call .*backups from before sealing/);
  expect((await figuresOf(sealed)).sessions.nodes.filter(({ id }) => id !== 'new')).toEqual(before.sessions.nodes);
});
