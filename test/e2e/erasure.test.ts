import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseVerifierKeys } from '#lib/domain/proofs';
import { PATHS } from '#lib/domain/verifier';
import { masterAfter, writeMasterKeys } from '#lib/write/ledger';
import { aRun, CAMPAIGN } from '../../libs/domain/campaigns/test/builders.js';
import { download, exportOf, linesOf, REQUEST_EXPORT, signedAgain, textAt, verifyFiles } from '../support/bundle.js';
import { runCli } from '../support/cli.js';
import { eventually } from '../support/eventually.js';
import { ledgerState, readEvents } from '../support/feed.js';
import { bearer, startServer, withSigningKey } from '../support/server.js';
import * as speech from '../support/speech.js';
import { createStore } from '../support/store.js';

const { aCall, figuresOf, holds, KEPT, MARKER, textOf } = speech;

let store, server, marked, keys, before, earlier, pins;

const WHY = ['--reason', 'Request 14'];
const json = async (...args) => JSON.parse((await server.cli(...args, '--json')).stdout);
const refusalOf = async (query, headers = {}) => (await server.post('/graphql', { query }, headers)).body.errors[0];
const erasing = (target) => `mutation { erase(${target}, reason: "Request 14") { dryRun } }`;

beforeAll(async () => {
  store = await withSigningKey(speech.sealing(await createStore()));
  server = await startServer({ store, env: { PROBATIVE_LOG_LEVEL: 'debug' } });
  marked = await speech.sendMarked(server);
  await server.send([aCall('kept', KEPT), aRun(), aRun({ run_index: 'none', note: KEPT })]);
  keys = parseVerifierKeys(await textAt(server, '/v1/signing-keys'));
  pins = await textAt(server, '/v1/checkpoints');
  before = await figuresOf(server);
  const { path } = (await server.ask(REQUEST_EXPORT('all: true'))).requestExport;
  earlier = { path, ...(await download(server, path)) };
});

afterAll(async () => {
  await server.stop();
  await store.remove();
});

test('speech is read whole, and lies in no stored byte, log or redacted bundle', async () => {
  expect(await textOf(server, 'call')).toEqual(aCall('call', MARKER).turns.map(({ text }) => text));
  expect(await verifyFiles(earlier.files, keys)).toMatchObject({ ok: true });
  const { files } = await exportOf(server, 'all: true, redact: true');
  const stored = speech.storedBytes(store);
  expect(holds(stored, 'session/call')).toBe(true);
  for (const place of [stored, server.output.stderr, JSON.stringify(files)])
    expect([MARKER, KEPT, marked.subject].filter((word) => holds(place, word))).toEqual([]);
  expect(statSync(speech.masterFileOf(store)).mode & 0o777).toBe(0o600);
});

test('a sealed call that is sent again stores nothing, nor does its conflict', async () => {
  const state = await ledgerState(server);
  expect(await server.send(aCall('call', MARKER))).toMatchObject({ accepted: 0, duplicates: 2 });
  expect(await server.send(aCall('call', `other ${MARKER}`))).toMatchObject({ accepted: 0, conflicts: 2 });
  expect(await server.send(`{"note": "My ${MARKER} hurts."}`)).toMatchObject({ rejected: 1 });
  expect(await ledgerState(server)).toEqual(state);
});

test('a dry run, and whatever is refused, change nothing', async () => {
  const { id } = await json('hold', 'place', '--subject', marked.subject, '--reason', 'Dispute');
  const [ofCampaign] = (await server.ask(`{ rejections(stream: "campaign/${CAMPAIGN}") { nodes { id } } }`)).rejections
    .nodes;
  const state = await ledgerState(server);
  for (const [query, message] of [
    [erasing('sessions: ["kept", "nobody"]'), 'There is no session nobody.'],
    [erasing('subject: "nobody"'), 'No call was sent with this subject_ref'],
    [erasing('sessions: ["kept", "call"]'), `call is under the hold ${id} (Dispute)`],
    [erasing(`rejections: ["${ofCampaign.id}"]`), "a campaign's or an evaluation's cannot be erased"],
    [erasing('sessions: []'), 'Name one of'],
    ['mutation { erase(sessions: ["kept"], reason: " ") { dryRun } }', 'The reason must say why'],
    ['mutation { placeHold(actor: "acne", reason: "Dispute") { id } }', 'No call has the actor "acne"'],
    ['mutation { releaseHold(id: "none") { id } }', 'There is no hold'],
  ])
    expect((await refusalOf(query)).message).toContain(message);
  expect((await server.cli('erase', '--session', 'kept', '--dry-run', ...WHY)).stdout).toMatch(
    /would erase the speech of 1 call/,
  );
  expect(await json('hold', 'place', '--subject', marked.subject, '--reason', 'Dispute')).toMatchObject({ id });
  expect(await ledgerState(server)).toEqual(state);
  expect(await json('hold', 'release', id)).toMatchObject({ releasedBy: 'local' });
});

test("erasing a subject takes all its calls' speech, and changes no figure, after a rebuild too", async () => {
  const plan = await json('erase', '--subject', ` ${marked.subject}`, ...WHY);
  expect(plan.sessions.map(({ id }) => id)).toEqual(marked.sessions);
  expect(await server.cli('erase', '--rejection', marked.stray, ...WHY)).toMatchObject({ code: 0 });
  expect(await figuresOf(server)).toEqual(before);
  await server.cli('rebuild');
  expect(await figuresOf(server)).toEqual(before);

  const { events } = await readEvents(server, { fields: 'identity payload fault { message path }' });
  expect([MARKER, KEPT].map((word) => JSON.stringify(events).includes(word))).toEqual([false, true]);
  expect(await textOf(server, 'call')).toEqual([null, null]);
  const answers = await server.ask(`{
    session(id: "call") { erased erasure { submitter reason final } reviews { reason { value } } replay { status } }
    replay(sessionId: "recorded") { status evaluated }
    backtest(candidate: "nhid-clinical-v1.3") { sessions erasedSessions } }`);
  expect(answers).toEqual({
    session: {
      erased: true,
      erasure: { submitter: 'local', reason: 'Request 14', final: false },
      reviews: [{ reason: null }],
      replay: { status: 'ERASED' },
    },
    replay: { status: 'ERASED', evaluated: 0 },
    backtest: { sessions: 1, erasedSessions: 5 },
  });
  expect(await server.cli('verify', '--ledger')).toMatchObject({ code: 0 });
  expect(await server.cli('replay', '--all')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('5 ERASED, 1 MATCH'),
  });
  expect(await textAt(server, '/session?id=call')).toContain('The speech is erased.');
});

test('nothing more of an erased call is stored, by any way in', async () => {
  const state = await ledgerState(server);
  const again = await server.post('/v1/evidence', [
    aCall('call', MARKER),
    aCall('invalid', MARKER),
    aCall('kept', KEPT),
  ]);
  expect(again.body).toMatchObject({
    accepted: 0,
    duplicates: 2,
    rejected: 2,
    problems: [{ kind: 'erased' }, { kind: 'erased' }],
  });
  expect(await server.send(`{"note": "My ${MARKER} hurts."}`)).toMatchObject({ problems: [{ kind: 'erased' }] });
  for (const request_id of ['1', '3'])
    expect(await server.post('/v1/decisions', { session_id: 'live', request_id, text: MARKER })).toMatchObject({
      status: 409,
    });
  for (const act of [
    `reviewCall(sessionId: "live", kind: DISPUTE, control: "IDG-01", reason: "${MARKER}") { at }`,
    `retract(session: "live", reason: "${MARKER}") { at }`,
  ])
    expect((await refusalOf(`mutation { ${act} }`)).message).toContain('session/live was erased');
  expect((await json('erase', '--session', 'call', ...WHY)).sessions).toMatchObject([{ erased: true }]);
  expect(await ledgerState(server)).toEqual(state);
});

test('a new bundle extends earlier pins, lists the erasures, and has the same rates', async () => {
  expect((await fetch(server.url + earlier.path)).status).toBe(409);
  const { files, zip } = await exportOf(server, `all: true, since: ${JSON.stringify(pins)}`);
  const { ok, proven } = await verifyFiles(files, keys, pins);
  expect([ok, proven.erasures.length, JSON.stringify(files).includes(MARKER)]).toEqual([true, 8, false]);
  for (const path of ['results/sessions/rates.csv', 'results/sessions/decisions.csv', 'results/sessions/fhir.ndjson'])
    expect(files[path]).toEqual(earlier.files[path]);
  const keyFile = join(store.folder, 'operator.key');
  writeFileSync(keyFile, await textAt(server, '/v1/signing-keys'));
  expect((await runCli(['verify', zip, '--key', keyFile])).stdout).toMatch(
    /Erased.*local: session\/call\. Reason: Request 14/s,
  );
});

test('a redacted bundle has the same rates, but for a month with a call that its leaves do not describe', async () => {
  const [full, redacted] = [await exportOf(server, 'all: true'), await exportOf(server, 'all: true, redact: true')];
  const [whole, { ok, proven }] = [await verifyFiles(full.files, keys), await verifyFiles(redacted.files, keys)];
  const { beganAt } = before.sessions.nodes.find(({ id }) => id === 'recorded');
  expect([ok, proven.overview.notComputed.callMonths]).toEqual([true, [beganAt.slice(0, 7)]]);
  expect(proven.overview.callRates).toEqual(
    whole.proven.overview.callRates.filter(({ period }) => !beganAt.startsWith(period)),
  );
  expect(proven.overview.callRates).toContainEqual(
    expect.objectContaining({ period: '2026-05', judged: 2, violated: 2 }),
  );
  expect(redacted.files[PATHS.report]).toContain('Rates of the calls in this export');
  const changesOf = ({ overview }) =>
    overview.adjustments.map(({ eventId, what, verdicts, verdictsWithout }) => [
      eventId,
      what,
      verdicts,
      verdictsWithout,
    ]);
  expect(changesOf(proven)).toEqual(changesOf(whole.proven));
  expect(proven.overview.adjustments).toContainEqual(expect.objectContaining({ kind: 'REVIEW', why: null }));
});

test('an operator cannot withhold an event as erased when it is not', async () => {
  const { files } = await exportOf(server, 'all: true');
  for (const stream of ['session/kept', `campaign/${CAMPAIGN}`]) {
    const lines = linesOf(files[PATHS.events]).map((line) =>
      line.leaf.stream === stream ? { ...line, content: null } : line,
    );
    const text = lines.map((line) => `${JSON.stringify(line)}\n`).join('');
    const forged = signedAgain({ ...files, [PATHS.events]: text }, store.env.PROBATIVE_SIGNING_KEY_FILE);
    expect((await verifyFiles(forged, keys)).integrity.message).toContain('no erasure in the bundle accounts for it');
  }
});

test('a rotation replaces the master key, keeps what is not erased, and makes only earlier erasures final', async () => {
  const old = readFileSync(speech.masterFileOf(store), 'utf8');
  expect(await server.cli('keys', 'rotate-speech')).toMatchObject({ code: 0 });
  expect(readFileSync(speech.masterFileOf(store), 'utf8')).not.toContain(old.trim().split(' ')[2]);
  expect((await textOf(server, 'kept'))[0]).toContain(KEPT);
  await server.send(aCall('later', MARKER));
  const form = (path, fields) => server.post(path, String(new URLSearchParams(fields)), { origin: server.url });
  expect((await form('/erase/find', { session: 'later' })).text).toContain('This erases the speech of 1 call');
  expect((await form('/erase', { session: 'later', reason: 'Asked' })).text).toContain('The speech is erased.');
  const { erasures } = await json('erasures');
  expect(erasures.filter(({ final }) => !final).map(({ stream }) => stream)).toEqual(['session/later']);
  expect(erasures).toHaveLength(9);
});

test('each answer that gives speech is one recorded read, which only admin sees', async () => {
  await server.send([aCall('a', KEPT), aCall('b', KEPT)]);
  await textAt(server, '/session?id=a');
  const { path } = (await server.ask(REQUEST_EXPORT('session: "a"'))).requestExport;
  await download(server, path);
  await exportOf(server, 'session: "a", redact: true');
  const made = await server.ask(`mutation {
    admin: createApiKey(name: "admin", scopes: [ADMIN, READ]) { secret }
    nurse: createApiKey(name: "nurse", scopes: [READ, TEXT]) { secret key { id } } }`);
  const [admin, nurse] = [bearer(made.admin.secret), bearer(made.nurse.secret)];
  const ask = async (query, headers) => (await server.post('/graphql', { query }, headers)).body.data;
  const spoken = 'turns { nodes { text { value } publicEvents { value } } }';
  await ask(`{ a: session(id: "a") { ${spoken} } b: session(id: "b") { ${spoken} } }`, nurse);
  await ask('{ events(stream: "session/a") { nodes { payload } } }', nurse);
  await ask('{ session(id: "a") { turns { nodes { action } } } events { nodes { id } } }', nurse);
  await ask(`{ session(id: "a") { ${spoken} } }`, admin);

  const { a, b } = await eventually(async () => {
    const found = await ask(
      '{ a: reads(sessionId: "a") { nodes { reader route eventId } } b: session(id: "b") { reads { nodes { eventId } } } }',
      admin,
    );
    expect(found.a.nodes.length).toBeGreaterThanOrEqual(4);
    return found;
  });
  const byNurse = [`key:${made.nurse.key.id}:nurse`, '/graphql'];
  expect(a.nodes.map(({ reader, route }) => [reader, route])).toEqual([
    ['local', 'console'],
    ['local', path],
    byNurse,
    byNurse,
  ]);
  expect(b.reads.nodes).toEqual([{ eventId: a.nodes[2].eventId }]);
  for (const query of [
    '{ reads(sessionId: "a") { nodes { at } } }',
    '{ session(id: "a") { reads { nodes { at } } } }',
    erasing('sessions: ["a"]'),
  ])
    expect((await refusalOf(query, nurse)).extensions.code).toBe('FORBIDDEN');
  expect((await ask('{ events(stream: "reads", first: 1) { nodes { payload } } }', nurse)).events.nodes).toEqual([
    { payload: null },
  ]);
});

test('a wrong or missing master key is refused, and no new one takes its place', async () => {
  await server.stop();
  const [wrong, missing] = ['wrong.key', 'missing.key'].map((name) => join(store.folder, name));
  writeMasterKeys(wrong, [masterAfter(undefined)]);
  const using = (file, ...args) => runCli(args, { env: { ...store.env, PROBATIVE_SPEECH_KEY_FILE: file } });
  expect(await using(wrong, 'calls')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('is sealed under the master key'),
  });
  expect(await using(missing, 'keys', 'rotate-speech')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('master key is missing'),
  });
  expect((await runCli(['calls', 'show', 'kept'], { env: store.env })).stdout).toContain(KEPT);
});
