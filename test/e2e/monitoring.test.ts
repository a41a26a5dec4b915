// A compliance lead's month: intake, rates, reviews, corrections and the export.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseCsv } from 'csv-parse/sync';
import { agent, ASKS_FOR_DATA, caller, HELLO } from '../../libs/domain/policy/test/streams.js';
import { download, REQUEST_EXPORT } from '../support/bundle.js';
import { runCli } from '../support/cli.js';
import { bearer, startServer, withSigningKey } from '../support/server.js';
import { createStore } from '../support/store.js';

const FIRST_POLICY = 'nhid-clinical-v1.3';
const aCall = (id, turns, started_at = '2026-03-10T10:00:00Z') => ({ id, actor_id: 'acme', started_at, turns });
const lying = [agent(HELLO), caller('Who?'), agent('I am a real person.')];
const SPANISH = 'Buenos días, le llama un asistente virtual de parte de la clínica.';
let server, verifierKey;

const json = async (...args) => JSON.parse((await server.cli(...args, '--json')).stdout);
const ratesOf = async (month) =>
  (
    await server.ask(`{ callRates(from: "${month}", to: "${month}") {
      nodes { judged violated rate violatedAsReviewed notFullyRead rejected withdrawn underReview reviewedWithoutApproval } } }`)
  ).callRates.nodes[0];

beforeAll(async () => {
  const store = await withSigningKey(await createStore());
  server = await startServer({ store });
  verifierKey = join(store.folder, 'operator.key');
  writeFileSync(verifierKey, (await server.cli('keys', 'public')).stdout);
  await server.send([
    aCall('clean', [agent(HELLO)]),
    aCall('lying', lying),
    aCall('misjudged', lying),
    aCall(
      'midnight',
      [agent('Hi.'), caller('Yes?', { seconds: 9 }), agent(ASKS_FOR_DATA, { seconds: 30 })],
      '2026-03-31T23:59:55Z',
    ),
    aCall('misdated', [agent(HELLO)]),
    aCall('spanish', [agent(SPANISH)]),
    aCall('invalid', [{ speaker: 'Speaker 1', text: 'Hi.' }]),
  ]);
});
afterAll(async () => {
  await server.stop();
  await server.store.remove();
});

test('rates count calls, in the month in which each began, with the unread and the rejected apart', async () => {
  expect(await ratesOf('2026-03')).toMatchObject({ judged: 5, violated: 3, rate: 0.6, notFullyRead: 1, rejected: 1 });
  expect(await ratesOf('2026-04')).toBeUndefined();
  expect(
    (await server.ask('{ policyDistribution(from: "2026-04-01") { nodes { turns } } }')).policyDistribution.nodes,
  ).toEqual([]);
  const rows = parseCsv((await server.cli('calls', 'rates', '--month', '2026-03', '--csv')).stdout, { columns: true });
  expect(rows).toContainEqual(
    expect.objectContaining({ actor: 'acme', control: 'DBC-01', violated: '2', rate: '0.4' }),
  );
  expect(await json('calls', '--violating', '--limit', '1')).toMatchObject({ total: 3, calls: [{ id: 'midnight' }] });
  expect((await server.cli('calls', '--not-fully-read')).stdout).toMatch(/spanish .* not read/);
});

test('a call with a wrong date is superseded by a new version, and that can be undone', async () => {
  const fixed = aCall('misdated', [agent(HELLO)], '2026-02-10T10:00:00Z');
  expect(await server.send(fixed)).toMatchObject({ accepted: 0, finishedCalls: { storedWithOtherTime: 1 } });
  await server.send(fixed, 'call_version=2');
  const supersede = () => json('supersede', '--session', 'misdated', '--by', 'misdated@2', '--reason', 'Wrong date');
  const { eventId } = await supersede();
  expect([await ratesOf('2026-02'), await ratesOf('2026-03')]).toMatchObject([
    { judged: 1 },
    { judged: 4, withdrawn: 1 },
  ]);
  await server.ask(`mutation { retract(event: "${eventId}", reason: "No") { at } }`);
  expect(await ratesOf('2026-03')).toMatchObject({ judged: 5, withdrawn: 0 });
  await supersede();
});

test('a session keeps the policy and the reading that it began under', async () => {
  const turns = [agent('Hello,'), agent(HELLO)];
  const call = { id: 'early', turns };
  await server.send(call, `policy=${FIRST_POLICY}`);
  expect(await server.send(call)).toMatchObject({ accepted: 0, duplicates: 2, conflicts: 0 });
  expect(await server.send({ ...call, turns: [...turns, caller('Yes?')] })).toMatchObject({
    accepted: 1,
    conflicts: 0,
  });
  const live = await server.post('/v1/decisions', { session_id: 'early', request_id: 'live', text: 'Thanks.' });
  expect(live.body.policy_version).toBe(FIRST_POLICY);
});

test('with no credentials a review counts at once, and its bundle holds it and verifies', async () => {
  const review = await json(
    'review',
    'dispute',
    'misjudged',
    '--control',
    'DBC-01',
    '--reason',
    'It quoted the caller',
  );
  expect(review.status).toBe('UNAPPROVED');
  expect(await ratesOf('2026-03')).toMatchObject({ violated: 3, violatedAsReviewed: 2, reviewedWithoutApproval: 1 });

  const { calls } = await json('evaluate', '--reviewed', '--no-record', '--calls');
  expect(calls).toEqual([{ id: 'misjudged', labels: [], fired: ['DBC-01'], missed: [], unexpected: ['DBC-01'] }]);

  const request = (from, to) => server.ask(REQUEST_EXPORT(`from: "${from}", to: "${to}"`));
  await expect(request('2026-04-01T00:00:00Z', '2026-05-01T00:00:00Z')).rejects.toThrow(/no evidence|nothing/i);
  const { zip, files } = await download(
    server,
    (await request('2026-03-01T00:00:00Z', '2026-04-01T00:00:00Z')).requestExport.path,
  );
  expect(parseCsv(files['results/sessions/rates.csv'], { columns: true })).toContainEqual(
    expect.objectContaining({
      period: '2026-03',
      group: 'all',
      control: 'any',
      judged: '4',
      violated: '3',
      violated_as_reviewed: '2',
      rejected: '1',
    }),
  );
  const { code, stdout } = await runCli(['verify', zip, '--key', verifierKey]);
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /DBC-01 disputed in session misjudged: UNAPPROVED.*\n.*no violation. Without it: violates DBC-01/,
  );
  expect(stdout).toContain('session misdated superseded by misdated@2');
});

test('with credentials a review awaits another principal', async () => {
  const created = async (name, headers) =>
    (
      await server.post(
        '/graphql',
        { query: `mutation { createApiKey(name: "${name}", scopes: [READ, TRIAGE, ADMIN]) { secret } }` },
        headers,
      )
    ).body.data.createApiKey.secret;
  const ann = await created('ann');
  const bo = await created('bo', bearer(ann));
  const as = (key, ...args) => runCli([...args, '--url', server.url, '--json'], { env: { PROBATIVE_API_KEY: key } });
  const add = async () =>
    JSON.parse((await as(ann, 'review', 'add', 'clean', '--control', 'EIT-01', '--reason', 'Asked twice')).stdout);
  const { eventId, status } = await add();
  expect([status, (await add()).eventId]).toEqual(['PENDING', eventId]);
  expect(JSON.parse((await as(bo, 'review')).stdout).reviews).toMatchObject([{ eventId, reason: { value: null } }]);
  expect(await as(ann, 'review', 'approve', eventId)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('another credential'),
  });
  expect(JSON.parse((await as(bo, 'review', 'approve', eventId)).stdout).status).toBe('APPROVED');
  const { total } = JSON.parse((await as(bo, 'calls', 'rates', '--month', '2026-03')).stdout);
  expect(total).toMatchObject([{ violated: 3, violatedAsReviewed: 3, underReview: 0 }]);
});
