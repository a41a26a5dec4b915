import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { aRun, aSummary, CAMPAIGN } from '../../libs/domain/campaigns/test/builders.js';
import { REQUEST_EXPORT } from '../support/bundle.js';
import { runCli } from '../support/cli.js';
import { ledgerState } from '../support/feed.js';
import { sampleOf } from '../support/platforms.js';
import { everythingUnder, introspect, rootOperations } from '../support/schema.js';
import { bearer, startServer, withSigningKey } from '../support/server.js';
import { aCall, KEPT, MARKER } from '../support/speech.js';
import { createStore } from '../support/store.js';

const WIDE_LIMITS = {
  PROBATIVE_MAX_GRAPHQL_TOKENS: '20000',
  PROBATIVE_MAX_GRAPHQL_DEPTH: '100',
  PROBATIVE_MAX_GRAPHQL_ALIASES: '10000',
  PROBATIVE_MAX_GRAPHQL_COST: '1000000000',
};
const OPEN_TO_PARTIES = [
  ...['backtest', 'callRates', 'finding', 'findingFunnel', 'findings', 'policyDistribution', 'replay', 'replays'],
  ...['session', 'sessionCount', 'sessions'],
];
/** Whatever is the other party's or the operator's has one of these in it. */
const FOREIGN = new RegExp(`${MARKER}|rival|${CAMPAIGN}`);

let store, server, schema, acme, routes, theirs;

const ask = async (query, headers = acme) => (await server.post('/graphql', { query }, headers)).body;
const keyFor = async (...flags) => bearer((await server.cli('keys', 'create', 'vendor', ...flags)).stdout.trim());

beforeAll(async () => {
  store = await withSigningKey(await createStore());
  const key = (await runCli(['keys', 'create', 'all', '--scope', 'all'], { env: store.env })).stdout.trim();
  const ROUTES_FILE = join(store.folder, 'routes');
  const NODE_OPTIONS = `--import ${fileURLToPath(new URL('../support/list-routes.js', import.meta.url))}`;
  server = await startServer({ store, key, env: { ...WIDE_LIMITS, ROUTES_FILE, NODE_OPTIONS } });
  routes = readFileSync(ROUTES_FILE, 'utf8').trim().split('\n');
  acme = await keyFor('--scope', 'ingest,read,text,export', '--actor', 'acme');
  schema = await introspect(server);

  const shared = aCall('shared', KEPT);
  shared.turns.push({ speaker: 'agent', actor_id: 'rival', text: MARKER });
  const others = [aCall('of-rival', MARKER, { actor_id: 'rival' }), aCall('unnamed-rival', MARKER, { actor_id: null })];
  await server.send([aRun(), aSummary(), shared, ...others]);
  expect((await server.post('/v1/evidence?wait=true', aCall('own', KEPT), acme)).body).toMatchObject({ accepted: 2 });
  const { findings } = await server.ask('{ findings { nodes { fingerprint subject { actor } } } }');
  const { fingerprint } = findings.nodes.find(({ subject }) => subject.actor === 'rival');
  theirs = { fingerprint, ...(await server.ask(REQUEST_EXPORT('session: "of-rival"'))).requestExport };
});

afterAll(async () => {
  await server.stop();
  await store.remove();
});

test('every field of Query and Mutation is refused, but for those about calls', async () => {
  const open = [];
  for (const { name, query } of rootOperations(schema))
    if ((await ask(query)).errors?.[0].extensions.code !== 'FORBIDDEN') open.push(name);
  expect(open.filter((name) => name !== 'requestExport')).toEqual(OPEN_TO_PARTIES);
  for (const scope of ['all: true', `campaign: "${CAMPAIGN}"`, 'from: "2026-05-01", to: "2026-05-31"'])
    expect((await ask(REQUEST_EXPORT(scope))).errors[0].extensions.code).toBe('FORBIDDEN');
});

test("no field that it can reach gives anything of another's, whatever is asked for", async () => {
  const answers = [];
  for (const id of ['own', 'shared', 'of-rival', 'unnamed-rival']) {
    const [quoted, fingerprint] = [JSON.stringify(id), JSON.stringify(theirs.fingerprint)];
    const given = { id: quoted, sessionId: quoted, fingerprint, candidate: '"nhid-clinical-v1.3"', byActor: true };
    for (const name of OPEN_TO_PARTIES)
      answers.push(await ask(everythingUnder(schema.getQueryType().getFields()[name], given)));
  }
  // A field that is refused takes its parent with it, so findings are asked for again without those.
  const { data } = await ask(
    '{ findings { nodes { title subject { actor } latest { sessionId message } occurrences { nodes { sessionId } } } } }',
  );
  expect(new Set(data.findings.nodes.map(({ subject }) => subject.actor))).toEqual(new Set(['acme']));
  expect(JSON.stringify([answers, data]).match(FOREIGN)).toBeNull();
  expect(JSON.stringify(answers)).toContain(KEPT);
  expect((await ask('{ sessions { nodes { id } } sessionCount(filter: { actor: "rival" }) }')).data).toEqual({
    sessions: { nodes: [{ id: 'own' }] },
    sessionCount: 0,
  });
  expect((await ask('{ callRates(actor: "rival") { nodes { judged } } }')).errors[0].extensions.code).toBe('FORBIDDEN');
});

test("another's session is answered as one that does not exist is", async () => {
  async function answersAbout(id) {
    const page = await fetch(`${server.url}/session?id=${id}`, { headers: acme });
    const asked = [
      `{ session(id: "${id}") { id } replay(sessionId: "${id}") { status } }`,
      REQUEST_EXPORT(`session: "${id}"`),
    ];
    return JSON.stringify([page.status, await ask(asked[0]), await ask(asked[1])]).replaceAll(id, 'ID');
  }
  for (const id of ['of-rival', 'shared'])
    expect(await answersAbout(id)).toEqual(await answersAbout('x'.repeat(id.length)));
  const { path } = (await ask(REQUEST_EXPORT('session: "own"'))).data.requestExport;
  const statuses = [path, theirs.path].map(async (each) => (await fetch(server.url + each, { headers: acme })).status);
  expect(await Promise.all(statuses)).toEqual([200, 404]);
});

test("no route gives anything of another's, and only those about calls answer", async () => {
  const query = new URLSearchParams({
    id: 'own',
    release: 'r',
    calls: 'of-rival',
    event: theirs.id,
    shard: '0',
    oldSize: '1',
  });
  const answered = [];
  for (const [method, url] of routes.map((route) => route.split(' ')).filter(([each]) => each !== 'HEAD')) {
    if (/^\/(graphiql|healthz|readyz|openapi|sign-)/.test(url)) continue;
    const path = url
      .replace(':id', theirs.id)
      .replace(':fingerprint', theirs.fingerprint)
      .replace(':platform', 'retell');
    const response = await fetch(`${server.url}${path}?${query}`, { method, headers: acme, redirect: 'manual' });
    // A form repeats the address that was asked for.
    const text = (await response.text()).replace(/ action="[^"]*"/g, '');
    expect([url, text.match(FOREIGN)]).toEqual([url, null]);
    if (response.ok) answered.push(url);
  }
  expect(answered.sort()).toEqual([
    '/',
    '/calls',
    '/calls.csv',
    '/import',
    '/rates.csv',
    '/search',
    '/session',
    '/v1/limits',
  ]);
});

test('it sends only calls of its own actors, by every way in', async () => {
  const state = await ledgerState(server);
  const turn = { session_id: 'new', request_id: '1', text: KEPT };
  const recorded = { session_id: 'new', event_type: 'INGEST' };
  for (const [path, body] of [
    ['/v1/evidence', aCall('new', KEPT, { actor_id: 'rival' })],
    ['/v1/evidence?actor=rival', aCall('new', KEPT)],
    ['/v1/evidence', aCall('new', KEPT, { actor_id: null })],
    ['/v1/evidence', aCall('of-rival', KEPT)],
    ['/v1/evidence', aCall('of-rival', KEPT, { turns: 'none' })],
    ['/v1/evidence', { ...recorded, actor_id: 'rival' }],
    ['/v1/evidence', aRun({ run_index: 9 })],
    ['/v1/evidence', { kind: 'probative.policy', name: 'lax', extends: 'nhid-clinical-v1.3' }],
    ['/v1/evidence', 'not evidence'],
    ['/v1/calls/retell', sampleOf('retell')],
    ['/v1/decisions', turn],
    ['/v1/decisions', { ...turn, session_id: 'of-rival', actor_id: 'acme' }],
    ['/v1/decisions', { ...turn, session_id: 'own', actor_id: 'rival' }],
    ['/voice/process', 'CallSid=of-rival&actor_id=acme'],
  ])
    expect([path, body, (await server.post(path, body, acme)).status]).toEqual([path, body, 403]);
  expect(await ledgerState(server)).toEqual(state);

  for (const [path, body] of [
    ['/v1/decisions', { ...turn, actor_id: 'acme' }],
    ['/v1/decisions', { ...turn, request_id: '2' }],
    ['/v1/evidence?wait=true', { ...recorded, session_id: 'recorded', actor_id: 'acme' }],
    ['/v1/calls/retell?actor=acme', sampleOf('retell')],
  ])
    expect([path, (await server.post(path, body, acme)).status]).toEqual([path, 200]);
});

test('it cannot have a scope that acts on the whole store', async () => {
  expect(await server.cli('keys', 'create', 'vendor', '--scope', 'read,admin', '--actor', 'acme')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('can have only ingest, read, text, export'),
  });
  const both = await keyFor('--scope', 'read', '--actor', 'acme', '--actor', 'rival');
  expect((await ask('{ session(id: "shared") { actors } }', both)).data.session.actors).toEqual(['acme', 'rival']);
});

test('no route gives speech to a key with every scope but text', async () => {
  const headers = await keyFor('--scope', 'ingest,read,triage,export,admin,erase');
  const [event] = (await server.ask('{ events(stream: "session/of-rival") { nodes { id } } }')).events.nodes;
  const pages = [];
  for (const url of routes.flatMap((route) => /^GET (\S+)/.exec(route)?.[1] ?? [])) {
    const path = url.replace(':id', theirs.id).replace(':fingerprint', theirs.fingerprint);
    for (const id of ['of-rival', event.id])
      pages.push(await (await fetch(`${server.url}${path}?id=${id}&calls=${id}&event=${id}`, { headers })).text());
  }
  expect(pages.filter((page) => page.includes(MARKER))).toEqual([]);
  expect(pages.join()).toMatch(/Speech withheld[^]*needs the scope|needs the scope[^]*Speech withheld/);
});
