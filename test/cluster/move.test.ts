import { toBinaryEvent } from '#lib/domain/events';
import { eventTopicSettings } from '#lib/write/kafka';
import { handOverToTopic, Ledger, openPostgres } from '#lib/write/ledger';
import { aRun } from '../../libs/domain/campaigns/test/builders.js';
import { runCli } from '../support/cli.js';
import { answersOf, createTopic, produce, sendMixedEvidence, useCluster, withAdmin } from '../support/cluster.js';
import { masterFileOf } from '../support/speech.js';
import { runSql } from '../support/store.js';

const { newStore, serve } = useCluster();
const SHARDS = 3;

async function aSource(mode) {
  const store = await newStore(mode);
  const server = await serve(store, { env: { PROBATIVE_SHARDS: String(SHARDS) } });
  await sendMixedEvidence(server);
  const from = store.env.DATABASE_URL ?? store.env.PROBATIVE_DATA_DIR;
  return { store, server, from, answers: await answersOf(server) };
}

const move = (from, { env }, ...args) => runCli(['move', '--from', from, ...args], { env });
const refusal = (reason) => ({ code: 2, stderr: expect.stringContaining(reason) });
const anEventTopic = (store) => createTopic(store, eventTopicSettings(2 ** 20), SHARDS);

async function withDatabase(url, work) {
  const { db, close } = await openPostgres({ url, connections: 2 });
  return work(db).finally(close);
}

test('an embedded ledger keeps its answers and roots, and its folder takes no more writes', async () => {
  const { store, server, from, answers } = await aSource('embedded');
  const target = await newStore();
  expect(await move(from, target)).toMatchObject(refusal('Stop it first'));
  await server.stop();

  const { code, stdout } = await move(from, target);
  expect(code).toBe(0);
  for (const { root } of answers.ledger.shards) expect(stdout).toContain(root);
  await expect(serve(target)).rejects.toThrow('master key is missing');
  const moved = await serve(target, { env: { PROBATIVE_SPEECH_KEY_FILE: masterFileOf(store) } });
  expect(await answersOf(moved)).toEqual(answers);
  await expect(serve(store)).rejects.toThrow('refuses direct writes');

  expect((await moved.send(aRun({ run_index: 9 }))).accepted).toBeGreaterThan(0);
  await moved.ask('mutation { rotateSpeechKey { keys } }');
  const grown = await answersOf(moved);
  const keyRecords = () => withAdmin(target, (admin) => admin.fetchTopicOffsets(`${target.env.KAFKA_TOPIC}.keys`));
  const published = await keyRecords();
  expect(await move(from, target)).toMatchObject({ code: 0, stdout });
  expect([await answersOf(moved), await keyRecords()]).toEqual([grown, published]);
});

test('an interrupted move goes on, and a server still running on the source is refused', async () => {
  const { server, from, answers } = await aSource('postgres');
  const target = await newStore();
  await anEventTopic(target);
  await withDatabase(from, async (db) => {
    await handOverToTopic(db, target.env.KAFKA_TOPIC);
    for await (const events of new Ledger(db).scan(0, 2)) {
      await produce(
        target,
        [...events, ...events].map((event) => ({ ...toBinaryEvent(event), partition: 0 })),
      );
    }
  });
  expect((await server.send(aRun({ run_index: 9 }))).detail).toContain('refuses direct writes');

  const { code, stdout } = await move(from, target, '--json');
  expect([code, JSON.parse(stdout).equal]).toEqual([0, true]);
  expect(await answersOf(await serve(target))).toEqual(answers);
});

test('a used topic or target is refused, and the source goes on taking writes', async () => {
  const { server, from } = await aSource('postgres');
  const target = await newStore();
  const withTarget = (DATABASE_URL) => ({ env: { ...target.env, DATABASE_URL } });
  expect(await move(from, withTarget(from))).toMatchObject(refusal('the target database is not empty'));
  expect(await move(target.folder, target)).toMatchObject(refusal('neither a data folder'));
  await anEventTopic(target);
  await produce(target, [{ partition: 0, value: 'of another system' }]);
  expect(await move(from, target)).toMatchObject(refusal('holds other records'));
  expect((await server.send(aRun({ run_index: 9 }))).accepted).toBeGreaterThan(0);

  await withDatabase(from, (db) => handOverToTopic(db, target.env.KAFKA_TOPIC));
  expect(await move(from, target)).toMatchObject(refusal('holds other records'));
  expect((await runSql(target.env.DATABASE_URL, 'select from ledger_events')).rowCount).toBe(0);
  const other = await aSource('cluster');
  for (const url of [from, other.from]) {
    expect(await move(from, withTarget(url))).toMatchObject(refusal('holds another ledger'));
  }
});

test('a source whose rows were altered exits 1 and names the shard', async () => {
  const { from } = await aSource('postgres');
  await runSql(
    from,
    `alter table ledger_events disable trigger append_only;
     update ledger_events set submitter = 'altered' where shard = 0 and position = 0`,
  );
  const { code, stdout } = await move(from, await newStore());
  expect(code).toBe(1);
  expect(stdout.match(/^shard \d(?=.*DIFFERS)/gm)).toEqual(['shard 0']);
});

test('a database whose topic is gone fills a new one', async () => {
  const { store, server, from, answers } = await aSource('cluster');
  await server.stop();
  const target = await newStore();
  await produce(store, [{ partition: 0, value: 'not recorded yet' }]);
  expect(await move(from, target)).toMatchObject(refusal('has not recorded 1'));
  await withAdmin(store, (admin) => admin.deleteTopics({ topics: [store.env.KAFKA_TOPIC] }));
  expect(await move(from, target)).toMatchObject({ code: 0 });
  expect(await answersOf(await serve(target))).toEqual(answers);
});
