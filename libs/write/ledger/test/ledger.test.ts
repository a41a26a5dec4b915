import * as fs from 'node:fs';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import { sql } from 'kysely';
import { leafHashOf } from '#lib/domain/events';
import { admit } from '#lib/write/intake';
import { hashChildren, rootOfLeaves, sha256, verifyConsistency, verifyInclusion } from '#lib/domain/proofs';

// The real fsync still runs. This only notes which files it was called for.
const syncedInodes = new Set();
jest.unstable_mockModule('node:fs', () => ({
  ...fs,
  fsyncSync(descriptor) {
    syncedInodes.add(fs.fstatSync(descriptor).ino);
    fs.fsyncSync(descriptor);
  },
}));
const { ensureShards, Ledger, migrate, openDurablePglite, openEmbedded, record, TreeReader, tryLockFolder } =
  await import('#lib/write/ledger');
const { createStore } = await import('../../../../test/support/store.js');
const { copyTemplate } = await import('../../../../test/support/template.js');

const SHARDS = 3;
let store, opened, db, ledger;

beforeAll(async () => {
  store = await createStore('embedded');
  opened = await openEmbedded(tryLockFolder(store.env.PROBATIVE_DATA_DIR));
  db = opened.db;
  ledger = new Ledger(db);
  await migrate(db);
  await ensureShards(db, SHARDS);
  for (const size of [1, 2, 40, 7, 100])
    await append(Array.from({ length: size }, (_, i) => aDraft(`s/${i % 7}`, `${size}-${i}`)));
});
afterAll(async () => {
  await opened.close();
  await store.remove();
});

const aDraft = (stream, identity) => ({
  type: 'test.noted',
  stream,
  identity,
  occurredAt: null,
  details: { file: 'é.json', line: 1 },
  data: Buffer.from('{}'),
});
const append = (drafts) => record({ db, shards: SHARDS }, admit(drafts, 'test'));

async function eventsOf(shard) {
  const events = [];
  for await (const batch of ledger.scan(shard, (await ledger.cursor())[shard])) events.push(...batch);
  return events;
}

/** RFC 6962's own recursive definition, which shares nothing with the way that the ledger grows its trees. */
function treeHash(leaves) {
  if (leaves.length <= 1) return leaves[0] ?? sha256('');
  const split = 2 ** Math.ceil(Math.log2(leaves.length) - 1);
  return hashChildren(treeHash(leaves.slice(0, split)), treeHash(leaves.slice(split)));
}

test.each([
  "update ledger_events set data = ''",
  'delete from ledger_events',
  'truncate ledger_events',
  "update ledger_nodes set hash = ''",
  'delete from ledger_nodes',
  'truncate ledger_nodes',
  'update ledger_shards set size = 0',
  "update ledger_shards set frontier = ''",
  'delete from ledger_shards',
  'truncate ledger_shards',
])('the database refuses: %s', async (statement) => {
  await expect(sql.raw(statement).execute(db)).rejects.toThrow('append-only');
});

test('roots and stored nodes equal a tree recomputed from the events', async () => {
  const nodes = await db.selectFrom('ledger_nodes').selectAll().execute();
  expect(nodes.length).toBeGreaterThan(0);
  for (const { shard, root } of await ledger.roots()) {
    const leaves = (await eventsOf(shard)).map(leafHashOf);
    expect(root.toString('hex')).toBe(treeHash(leaves).toString('hex'));
    for (const { level, index, hash } of nodes.filter((node) => node.shard === shard)) {
      expect(hash.toString('hex')).toBe(
        rootOfLeaves(leaves.slice(index * 2 ** level, (index + 1) * 2 ** level)).toString('hex'),
      );
    }
  }
});

test.each([null, 's/3'])('the feed of stream %s gives each event once, and resumes', async (stream) => {
  const seen = [];
  let page = { endCursor: null, hasNextPage: true, events: [] };
  while (page.hasNextPage) {
    page = await ledger.feed({ first: 11, after: page.endCursor, stream });
    expect(page.events.length).toBeLessThanOrEqual(11);
    seen.push(...page.events);
  }
  for (let shard = 0; shard < SHARDS; shard++) {
    const wanted = (await eventsOf(shard)).filter((event) => stream === null || event.stream === stream);
    expect(seen.filter((event) => event.shard === shard).map(({ id }) => id)).toEqual(wanted.map(({ id }) => id));
  }
  await append([aDraft('s/3', `after ${stream}`)]);
  expect((await ledger.feed({ first: 11, after: page.endCursor, stream })).events).toMatchObject([
    { identity: `after ${stream}` },
  ]);
});

test('a commit syncs the write-ahead log', async () => {
  expect((await sql`show fsync`.execute(db)).rows).toEqual([{ fsync: 'on' }]);

  // The store's own PGlite is on another thread, where its calls cannot be watched.
  const folder = join(store.env.PROBATIVE_DATA_DIR, 'watched');
  fs.mkdirSync(folder);
  await copyTemplate(folder);
  const pglite = await openDurablePglite(join(folder, 'postgres'));
  syncedInodes.clear();
  await pglite.exec('create table durable ()');
  const wal = join(folder, 'postgres', 'pg_wal');
  const segments = fs.readdirSync(wal).filter((name) => /^[0-9A-F]{24}$/.test(name));
  expect(segments.some((name) => syncedInodes.has(fs.statSync(join(wal, name)).ino))).toBe(true);
  await pglite.close();
});

describe('TreeReader', () => {
  const leavesOf = async (shard) => (await eventsOf(shard)).map(leafHashOf);

  test('gives the root and proofs that hold at every size that a tree has had', async () => {
    const trees = new TreeReader(db);
    const leaves = await leavesOf(0);
    expect(leaves.length).toBeGreaterThan(16);
    for (let size = 1; size <= leaves.length; size++) {
      const root = treeHash(leaves.slice(0, size));
      expect(await trees.rootsAt([size, 0])).toEqual([root, sha256('')]);
      const proofs = await trees.inclusionProofs(
        leaves.slice(0, size).map((_, position) => ({ shard: 0, position, size })),
      );
      expect(
        proofs.map((proof, index) => verifyInclusion({ index, size, root, proof, leafHash: leaves[index] })),
      ).toEqual(Array(size).fill(true));
      const proof = await trees.consistencyProof(0, size, leaves.length);
      expect(
        verifyConsistency({ oldSize: size, oldRoot: root, newSize: leaves.length, newRoot: treeHash(leaves), proof }),
      ).toBe(true);
    }
  });

  test('refuses a size that the tree has not reached, and finds a wrong node', async () => {
    const trees = new TreeReader(db);
    const leaves = await leavesOf(0);
    await expect(trees.rootsAt([leaves.length + 1])).rejects.toThrow('lacks a hash');
    const node = { level: 4, index: 0, hash: treeHash(leaves.slice(0, 16)) };
    expect(await trees.firstWrongNode(0, [node])).toBeUndefined();
    expect(await trees.firstWrongNode(0, [{ ...node, hash: sha256('') }])).toMatchObject({ level: 4, index: 0 });
  });
});
