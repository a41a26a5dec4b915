import { join } from 'node:path';
import { writeFileSync } from 'node:fs';
import { range } from 'es-toolkit';
import { parseVerifierKeys } from '#lib/domain/proofs';
import { aRun } from '../../libs/domain/campaigns/test/builders.js';
import { exportOf, signedAgain, textAt, verifyFiles } from '../support/bundle.js';
import { runCli } from '../support/cli.js';
import { eventually } from '../support/eventually.js';
import { readEvents } from '../support/feed.js';
import { ndjson } from '../support/ndjson.js';
import { bearer, startServer } from '../support/server.js';
import { createStore } from '../support/store.js';
import { DISCLOSURE } from '../support/turns.js';
import { clockBehind } from '../support/witness.js';

let store, server, keyFile;

const aCall = (id, fields = {}) => ({ id: `call-${id}`, turns: [{ speaker: 'agent', text: DISCLOSURE }], ...fields });
const post = (body, headers, path = '/v1/evidence') => server.post(`${path}?wait=true`, body, headers);
const batch = (sender, from, to) =>
  post(ndjson(range(from, to + 1).map((i) => aCall(`${sender}-${i}`))), { sender, sequence: from });
const senderOf = async (id) =>
  (await server.ask(`{ senders(id: "${id}") { received missing { from to } declaredUpTo reused } }`)).senders[0];
const findings = async () =>
  (
    await server.ask(
      '{ findings(source: SENDERS) { nodes { title status latest { message } occurrences { nodes { at } } } } }',
    )
  ).findings.nodes;

beforeAll(async () => {
  store = await createStore();
  const env = { PROBATIVE_SIGNING_KEY_FILE: (keyFile = join(store.folder, 'signing.key')) };
  await runCli(['keys', 'rotate'], { env });
  server = await startServer({ store, env: { ...env, ...clockBehind(6 * 60_000) } });
});
afterAll(async () => {
  await server?.stop();
  await store.remove();
});

describe('a dropped batch', () => {
  test('is a gap at once, and a finding after five minutes', async () => {
    expect((await batch('carrier', 7, 9)).body).toMatchObject({ accepted: 3, duplicates: 0 });
    await batch('carrier', 1, 3);
    expect((await post('', { sender: 'carrier', 'sent-up-to': 11 })).body).toMatchObject({ accepted: 1 });
    const missing = [
      { from: 4, to: 6 },
      { from: 10, to: 11 },
    ];
    expect(await senderOf('carrier')).toEqual({ received: 6, missing, declaredUpTo: 11, reused: [] });
    expect(await findings()).toEqual([]);

    server.child.kill('SIGUSR2');
    await eventually(async () =>
      expect(await findings()).toMatchObject([
        {
          title: 'Records of the sender carrier are missing',
          status: 'OPEN',
          latest: { message: 'Still missing: 2 records, with the numbers 10 to 11.' },
          occurrences: { nodes: [{}, {}] },
        },
      ]),
    );
    expect(await textAt(server, '/metrics')).toContain('probative_sender_missing_records{sender="carrier"} 5');
    expect(await textAt(server, '/ledger')).toContain('5 missing (4 to 6, 10 to 11)');
  });

  test('is recomputed from a bundle of everything, and rests on the signature in any other', async () => {
    const [all, part] = [
      await exportOf(server, 'all: true, redact: true'),
      await exportOf(server, 'session: "call-carrier-1"'),
    ];
    const [key, keyText] = [join(store.folder, 'operator.key'), await textAt(server, '/v1/signing-keys')];
    writeFileSync(key, keyText);
    for (const [{ zip, files }, basis] of [
      [all, 'Recomputed'],
      [part, "rest on the operator's signature"],
    ]) {
      const { stdout } = await runCli(['verify', zip, '--key', key]);
      expect(stdout).toMatch(
        new RegExp(`RECORDS MISSING.*\n.*${basis}.*\n  carrier: 6 records received; 5 missing \\(4 to 6, 10 to 11`),
      );
      expect(files['report.html']).toContain('5 missing');
    }
    const path = 'results/overview.json';
    const hidden = signedAgain(
      { ...all.files, [path]: all.files[path].replace('"missingCount": 5', '"missingCount": 0') },
      keyFile,
    );
    expect((await verifyFiles(hidden, parseVerifierKeys(keyText))).figures).toMatchObject({ code: 'FIGURE_DIFFERS' });
  });

  test('is resolved when the records arrive, and stays so through a rebuild', async () => {
    await batch('carrier', 10, 11);
    expect(await findings()).toMatchObject([
      { status: 'OPEN', latest: { message: expect.stringContaining('4 to 6') } },
    ]);
    await batch('carrier', 2, 6);
    const answers = [await senderOf('carrier'), await findings()];
    expect(answers).toMatchObject([{ received: 11, missing: [], reused: [] }, [{ status: 'RESOLVED' }]]);
    await server.ask('mutation { rebuildReadModels { events } }');
    expect([await senderOf('carrier'), await findings()]).toEqual(answers);
  });
});

test('members number a record, and are no part of its sameness', async () => {
  const run = (sequence, fields = {}) => ({ sender: 'harness', ...aRun(fields), sequence });
  await server.send(aRun());
  expect(await server.send([run(1), run('2')])).toMatchObject({ accepted: 0, conflicts: 0, rejected: 0 });
  await server.send([run(2, { run_index: 2 }), { kind: 'probative.sender.declared', sender: 'harness', upTo: 3 }]);
  expect(await senderOf('harness')).toEqual({
    received: 2,
    missing: [{ from: 3, to: 3 }],
    declaredUpTo: 3,
    reused: [2],
  });
});

test('a rejected record and a status update count, and a corrected record may take its number', async () => {
  const update = { message: { type: 'status-update', status: 'ringing' } };
  await post([aCall('fixed', { turns: [{ speaker: 'agent', text: 7 }, 7] }), update], {
    'ce-sender': 'relay',
    'ce-sequence': '01',
  });
  await post(aCall('fixed'), { sender: 'relay', sequence: 1 });
  await post(update, { sender: 'relay', sequence: 3 }, '/v1/calls/vapi');
  expect(await senderOf('relay')).toMatchObject({ received: 3, missing: [], reused: [] });
});

test('a file of results takes one number, and so does a live turn', async () => {
  await post('task,score\na,1\nb,0\nc,1\n', { sender: 'mixed', sequence: 1, 'content-type': 'text/csv' });
  const turn = { session_id: 'live', speaker: 'agent', text: DISCLOSURE };
  await server.post('/v1/decisions', { ...turn, request_id: 'a' }, { sender: 'mixed', sequence: 2 });
  await server.post('/v1/decisions', { ...turn, request_id: 'b', sender: 'mixed', sequence: 4 });
  await eventually(async () =>
    expect(await senderOf('mixed')).toMatchObject({ received: 3, missing: [{ from: 3, to: 3 }] }),
  );
});

test('numbers are stored unsealed, and confirm no guess at speech', async () => {
  for (const [sender, text] of [
    ['one', 'Yes.'],
    ['other', 'No.'],
  ])
    await post(
      { session_id: 'recorded', event_type: 'POLICY', input_payload: { speech_text: text } },
      { sender, sequence: 1 },
    );
  const payloads = async (id) => (await readEvents(server, { stream: `sender/${id}`, fields: 'payload' })).events;
  expect(await payloads('one')).toEqual([{ payload: expect.stringMatching(/"marks":\["[0-9a-f]{8}"\]/) }]);
  expect(await payloads('other')).toEqual(await payloads('one'));
});

test.each([
  [{ sender: 'x', sequence: '0' }, 'The sequence header is not usable: must be a whole number from 1'],
  [{ sender: 'x', 'sent-up-to': '1.5' }, 'The sent-up-to header is not usable'],
  [{ sequence: '1' }, 'needs a sender header'],
])('the headers %j are refused, and nothing is stored', async (headers, cause) => {
  expect((await post(aCall('refused'), headers)).body).toMatchObject({
    status: 400,
    detail: expect.stringContaining(cause),
  });
  expect(await server.ask('{ session(id: "call-refused") { id } }')).toEqual({ session: null });
});

test('a record with an unusable number is kept, and the number is rejected', async () => {
  expect(await server.send(aCall('zero', { sender: 'x', sequence: 0 }))).toMatchObject({
    accepted: 1,
    problems: [{ kind: 'rejected', path: '$.sequence', message: expect.stringContaining('from 1') }],
  });
});

test("a key that is bound to an actor numbers only under that actor's name", async () => {
  const create = 'mutation { createApiKey(name: "acme", scopes: [INGEST], actors: ["acme"]) { secret } }';
  const key = bearer((await server.ask(create)).createApiKey.secret);
  const call = aCall('bound', { actor_id: 'acme' });
  expect((await post(call, { ...key, sender: 'carrier', sequence: 12 })).status).toBe(403);
  expect((await post({ kind: 'probative.sender.declared', sender: 'carrier', upTo: 99 }, key)).status).toBe(403);
  expect((await post(call, { ...key, sender: 'acme/east', sequence: 1 })).body).toMatchObject({ accepted: 1 });
});
