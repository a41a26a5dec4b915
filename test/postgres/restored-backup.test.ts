import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtInProfile } from '#lib/domain/campaigns';
import { History, openPostgres } from '#lib/write/ledger';
import { parseCheckpoint, splitNotes } from '#lib/domain/proofs';
import { aRun, CAMPAIGN } from '../../libs/domain/campaigns/test/builders.js';
import { REQUEST_EXPORT, textAt } from '../support/bundle.js';
import { runCli } from '../support/cli.js';
import { ledgerState, readEvents } from '../support/feed.js';
import { startServer } from '../support/server.js';
import { createStore, runSql } from '../support/store.js';

// The tests run in order. `server` is on a backup, and `lost` is what clients saw of the events that came after it.

let original, backup, server, kept, lost;

const runs = (...indexes) => indexes.map((run_index) => aRun({ run_index }));
const nameOf = ({ env }) => new URL(env.DATABASE_URL).pathname.slice(1);

async function seenOf(from) {
  const { ledger } = await from.ask('{ ledger { cursor } }');
  const { requestExport } = await from.ask('mutation { requestExport(all: true) { cursor } }');
  const cursors = [(await readEvents(from)).cursor, ledger.cursor, requestExport.cursor];
  return { cursors, pins: await textAt(from, '/v1/checkpoints') };
}

async function refusalOf(query, variables = {}) {
  const { status, body } = await server.post('/graphql', { query, variables });
  return `${status} ${body.errors?.[0].extensions.code} ${body.errors?.[0].message}`;
}

async function expectLostHistoryRefused() {
  const before = await ledgerState(server);
  for (const list of ['events', 'rejections', 'conflicts'])
    for (const cursor of lost.cursors)
      expect(await refusalOf(`{ ${list}(after: "${cursor}") { nodes { id } } }`)).toMatch(
        /^409 HISTORY_REWRITTEN .*older backup.*from the start/,
      );
  for (const pins of [lost.pins, kept.pins + lost.pins])
    expect(await refusalOf(REQUEST_EXPORT(`all: true, since: ${JSON.stringify(pins)}`))).toMatch(
      /^409 HISTORY_REWRITTEN .*pinned checkpoint.*#recovery/,
    );
  expect(await ledgerState(server)).toEqual(before);
}

beforeAll(async () => {
  [original, backup] = [await createStore('postgres'), await createStore('postgres')];
  const env = { PROBATIVE_SIGNING_KEY_FILE: join(original.folder, 'signing.key') };
  await runCli(['keys', 'rotate'], { env });
  // This server has lost its own checkpoints too, so only its clients can tell.
  const forgetful = { ...env, PROBATIVE_CHECKPOINTS_DIR: join(backup.folder, 'checkpoints') };
  const options = { env, args: ['--only', 'ingest,api'] };
  server = await startServer({ store: original, ...options });
  await server.send(runs(1, 2, 3, 4, 5, 6, 7));
  kept = await seenOf(server);

  const admin = (text) => runSql(process.env.PROBATIVE_TEST_DATABASE_URL, text);
  await admin(`drop database ${nameOf(backup)}`);
  await server.stop();
  await admin(`create database ${nameOf(backup)} template ${nameOf(original)}`);

  server = await startServer({ store: original, ...options });
  await server.send(runs(8, 9));
  lost = await seenOf(server);
  await server.stop();
  server = await startServer({ store: backup, ...options, env: forgetful });
});
afterAll(async () => {
  await server?.stop();
  await Promise.all([original.remove(), backup.remove()]);
});

test('cursors and pins from beyond the end of the backup are refused', expectLostHistoryRefused);

test('they are told to wait instead, while a topic holds enough to reach them', async () => {
  const { db, close } = await openPostgres({ url: backup.env.DATABASE_URL, connections: 1 });
  const head = (await ledgerState(server)).map(({ size }) => size);
  const pins = splitNotes(lost.pins).map(parseCheckpoint);
  async function codesWithLag(events) {
    const history = new History(db, { lag: async () => head.map(() => events) });
    const asked = [history.readCursor(lost.cursors[0], head), history.assertExtends(pins, pins[0].origin, head)];
    return (await Promise.allSettled(asked)).map(({ reason }) => reason.code);
  }
  try {
    expect(await codesWithLag(100)).toEqual(['UNAVAILABLE', 'UNAVAILABLE']);
    expect(await codesWithLag(1)).toEqual(['HISTORY_REWRITTEN', 'HISTORY_REWRITTEN']);
  } finally {
    await close();
  }
});

test('they are still refused once other events have taken those places', async () => {
  await server.send(runs(20, 21, 22, 23));
  await server.ask(REQUEST_EXPORT('all: true'));
  await expectLostHistoryRefused();

  const [since, zip] = [join(backup.folder, 'pinned.txt'), join(backup.folder, 'refused.zip')];
  writeFileSync(since, lost.pins);
  const { code, stderr } = await server.cli('export', '--campaign', CAMPAIGN, '--since', since, '-o', zip);
  expect([code, stderr, existsSync(zip)]).toEqual([2, expect.stringContaining('begins with other events'), false]);
});

test('cursors from before the backup go on, also as bare sizes, which are answered with a full cursor', async () => {
  const stream = `campaign/${CAMPAIGN}`;
  const { events, cursor } = await readEvents(server, { stream });
  const [first] = kept.cursors;
  for (const after of [...kept.cursors, /^[\d.]+/.exec(first)[0]])
    expect(await readEvents(server, { stream, after })).toEqual({ events: events.slice(7 * 3), cursor });
});

test('pins from before the backup hold, unless they name another ledger or shard', async () => {
  const since = (pins) => REQUEST_EXPORT(`all: true, since: ${JSON.stringify(pins)}`);
  await server.ask(since(kept.pins));
  for (const pins of [kept.pins.replaceAll('probative.local', 'example.org'), kept.pins.replace('/0\n', '/8\n')])
    expect(await refusalOf(since(pins))).toMatch(/^409 HISTORY_REWRITTEN .*this ledger is probative\.local/);
});

describe('an export with no evidence', () => {
  const day = (offset) => new Date(Date.now() + offset * 86_400_000).toISOString().slice(0, 10);

  test('is refused, and not recorded, though the window holds built-in events and earlier exports', async () => {
    const before = await ledgerState(server);
    for (const scope of ['from: "1999-01-01", to: "1999-12-31"', `from: "${day(-1)}", to: "${day(1)}"`])
      expect(await refusalOf(REQUEST_EXPORT(scope))).toMatch(/^404 NOT_FOUND There is nothing to export .*Widen it/);
    expect(await ledgerState(server)).toEqual(before);
  });

  test('exits 2 and writes no file', async () => {
    const zip = join(backup.folder, 'empty.zip');
    const { code, stderr } = await server.cli('export', '--from', '1999-01-01', '--to', '1999-12-31', '-o', zip);
    expect([code, stderr, existsSync(zip)]).toEqual([2, expect.stringContaining('nothing to export'), false]);
  });

  test('is refused by the console, for a release that has only a profile', async () => {
    const id = 'not-yet-tested';
    expect(await server.send({ ...builtInProfile, release: id })).toMatchObject({ accepted: 1 });
    const form = { 'content-type': 'application/x-www-form-urlencoded', origin: server.url };
    expect(await server.post('/export', String(new URLSearchParams({ scope: 'release', id })), form)).toMatchObject({
      status: 404,
      text: expect.stringContaining('a profile and no campaign'),
    });
  });
});
