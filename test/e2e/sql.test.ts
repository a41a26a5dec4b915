// The examples of docs/sql.md, run on the demo as the read-only role.
import { readFileSync } from 'node:fs';
import { sql } from 'kysely';
import { readPage } from '../docs/pages.js';
import { readEvents } from '../support/feed.js';
import { startServer } from '../support/server.js';
import { createStore, openStore } from '../support/store.js';

const examples = readPage('docs/sql.md').blocks.filter(({ language, notRun }) => language === 'sql' && !notRun);
let store, database, speech;

beforeAll(async () => {
  store = await createStore();
  const server = await startServer({ store, args: ['--demo'] });
  try {
    await server.ask('mutation { rebuildReadModels { events } }');
    const { events } = await readEvents(server, { fields: 'payload' });
    speech = events.flatMap(({ payload }) => /"input":\{.*?"text":"([^"\\]{20,})"/.exec(payload)?.[1] ?? []);
    await server.ask('{ releases { nodes { id } } }');
  } finally {
    await server.stop();
  }
  database = await openStore(store);
});
afterAll(async () => {
  await database?.close();
  await store.remove();
});

const asReader = (text) =>
  database.db.transaction().execute(async (tx) => {
    await sql`set local role probative_reader`.execute(tx);
    return (await sql.raw(text).execute(tx)).rows;
  });

async function relations() {
  const { rows } = await sql`
    select format('%I.%I', nspname, relname) as name, nspname = 'evidence' as public
    from pg_class c join pg_namespace n on n.oid = relnamespace
    where relkind in ('r', 'v') and nspname !~ '^(pg_|information_schema$)'`.execute(database.db);
  const named = (isPublic) => rows.filter((row) => row.public === isPublic).map(({ name }) => name);
  return { views: named(true), others: named(false) };
}

test.each(examples)('$place gives rows', async ({ text }) => {
  expect(await asReader(text)).not.toEqual([]);
});

test('the page lists every view with its columns, and the demo gives each some rows', async () => {
  const listed = [...readFileSync('docs/sql.md', 'utf8').matchAll(/^\| `(\w+)` .*\| (.*?) *\|$/gm)];
  const actual = {};
  for (const view of (await relations()).views)
    actual[view] = Object.keys((await asReader(`select * from ${view}`))[0]).sort();
  expect(
    Object.fromEntries(listed.map(([, name, columns]) => [`evidence.${name}`, columns.split(', ').sort()])),
  ).toEqual(actual);
});

test('no view holds speech', async () => {
  expect(speech.length).toBeGreaterThan(10);
  for (const view of (await relations()).views) {
    const rows = JSON.stringify(await asReader(`select * from ${view}`));
    expect([view, speech.filter((text) => rows.includes(text))]).toEqual([view, []]);
  }
});

test('the role reads nothing else, and changes nothing', async () => {
  const { views, others } = await relations();
  expect(others).toEqual(expect.arrayContaining(['public.ledger_events', 'read_models.issue_links']));
  for (const table of others) await expect(asReader(`select from ${table}`)).rejects.toThrow('permission denied');
  for (const name of [...views, ...others])
    await expect(asReader(`delete from ${name}`)).rejects.toThrow(/permission denied|cannot delete from view/);
  await expect(asReader('create table evidence.mine ()')).rejects.toThrow('permission denied');
});
