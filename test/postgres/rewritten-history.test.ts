import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { leafHashOf } from '#lib/domain/events';
import { Ledger, openPostgres, TreeReader } from '#lib/write/ledger';
import { EMPTY_TREE, extendTree, parseCheckpoint, splitNotes } from '#lib/domain/proofs';
import { aRun, CAMPAIGN } from '../../libs/domain/campaigns/test/builders.js';
import { exportOf, textAt } from '../support/bundle.js';
import { runCli } from '../support/cli.js';
import { startServer } from '../support/server.js';
import { createStore, runSql } from '../support/store.js';

// The tests run in order: each does more harm to the same ledger.

let store, server, key, pinned, victim;

const query = (text, values = []) => runSql(store.env.DATABASE_URL, text, values);
const ledgerFault = async () =>
  (await server.ask('mutation { verifyLedger { fault { code message } } }')).verifyLedger.fault;

async function saved(name) {
  writeFileSync(join(store.folder, name), await textAt(server, `/v1/${name}`));
  return join(store.folder, name);
}

/** Makes every stored hash of a shard agree with its events again. */
async function rebuildTree(shard) {
  const { db, close } = await openPostgres({ url: store.env.DATABASE_URL, connections: 1 });
  try {
    const ledger = new Ledger(db);
    const leaves = [];
    for await (const events of ledger.scan(shard, (await ledger.cursor())[shard]))
      leaves.push(...events.map(leafHashOf));
    const { tree, completed } = extendTree(EMPTY_TREE, leaves);
    for (const [position, leaf_hash] of leaves.entries())
      await db
        .updateTable('ledger_events')
        .set({ leaf_hash })
        .where('shard', '=', shard)
        .where('position', '=', position)
        .execute();
    for (const { level, index, hash } of completed)
      await query('update ledger_nodes set hash = $1 where (shard, level, index) = ($2, $3, $4)', [
        hash,
        shard,
        level,
        index,
      ]);
    await query('update ledger_shards set frontier = $1 where shard = $2', [Buffer.concat(tree.hashes), shard]);
  } finally {
    await close();
  }
}

async function withPresentRoots(pins) {
  const { db, close } = await openPostgres({ url: store.env.DATABASE_URL, connections: 1 });
  const notes = splitNotes(pins);
  const roots = await new TreeReader(db).rootsOf(notes.map(parseCheckpoint)).finally(close);
  return notes.map((note, i) => note.split('\n').with(2, roots[i].toString('base64')).join('\n')).join('');
}

beforeAll(async () => {
  store = await createStore('postgres');
  const env = { ...store.env, PROBATIVE_SIGNING_KEY_FILE: join(store.folder, 'signing.key') };
  await runCli(['keys', 'rotate'], { env });
  server = await startServer({ store, env });
  await server.send([1, 2, 3, 4, 5, 6, 7].map((run_index) => aRun({ run_index })));
  [key, pinned] = [await saved('signing-keys'), await saved('checkpoints')];
  await server.send(aRun({ run_index: 8 }));
  [victim] = (
    await query('select id, shard from ledger_events where stream = $1 and stream_position = 1', [
      `campaign/${CAMPAIGN}`,
    ])
  ).rows;
  for (const table of ['ledger_events', 'ledger_nodes', 'ledger_shards'])
    await query(`alter table ${table} disable trigger user`);
});
afterAll(async () => {
  await server?.stop();
  await store.remove();
});

test('an untouched ledger extends its pins', async () => {
  expect(await server.cli('verify', '--ledger', '--key', key, '--since', pinned)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('extend your'),
  });
});

test('a changed payload is named', async () => {
  await query("update ledger_events set data = data || ' ' where id = $1", [victim.id]);
  const { code, stdout } = await server.cli('verify', '--ledger');
  expect([code, stdout]).toEqual([1, expect.stringContaining(`(EVENT_CHANGED)\n  Event ${victim.id}`)]);
});

test('once the trees are rebuilt to match, the signer refuses, and so does the check of the ledger', async () => {
  await rebuildTree(victim.shard);
  expect(JSON.parse(await textAt(server, '/v1/checkpoints'))).toMatchObject({
    status: 409,
    detail: expect.stringContaining(`signs nothing: shard ${victim.shard} `),
  });
  expect(await ledgerFault()).toMatchObject({ code: 'HISTORY_REWRITTEN' });
});

test('signed again, it fails only against a pinned checkpoint', async () => {
  await query('delete from signed_checkpoints');
  expect(await ledgerFault()).toMatchObject({ code: 'HISTORY_REWRITTEN' });
  rmSync(join(store.folder, 'signed-checkpoints'), { recursive: true });
  expect(await ledgerFault()).toBeNull();
  const rewritten = { code: 1, stdout: expect.stringMatching(`HISTORY_REWRITTEN.*\n.*shard ${victim.shard} `) };
  expect(await server.cli('verify', '--ledger', '--since', pinned)).toMatchObject(rewritten);
  // The server refuses the true pins, so an operator who lies gives it their sizes with the new roots.
  const since = JSON.stringify(await withPresentRoots(readFileSync(pinned, 'utf8')));
  for (const scope of ['all: true', `campaign: "${CAMPAIGN}", since: ${since}`]) {
    const { zip } = await exportOf(server, scope);
    expect((await runCli(['verify', zip, '--key', key])).code).toBe(0);
    expect(await runCli(['verify', zip, '--key', key, '--since', pinned])).toMatchObject(rewritten);
  }
});

test('a changed node is named', async () => {
  await query("update ledger_nodes set hash = sha256('') where shard = $1", [victim.shard]);
  expect(await ledgerFault()).toEqual({ code: 'NOT_IN_TREE', message: expect.stringContaining('Node 0 at level 4') });
});

test('a removed row is named', async () => {
  await query('delete from ledger_events where id = $1', [victim.id]);
  expect(await server.cli('verify', '--ledger')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(`(LEDGER_INCOMPLETE)\n  Shard ${victim.shard} has a gap`),
  });
});
