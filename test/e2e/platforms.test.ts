import { createHmac } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PLATFORM_NAMES } from '#lib/domain/policy';
import { readEvents } from '../support/feed.js';
import { longRetellCall, PLATFORM_SAMPLES, sampleOf } from '../support/platforms.js';
import { bearer, startServer } from '../support/server.js';
import { metricsOf } from '../support/telemetry.js';

const SECRET = 'a-secret-for-webhooks';
const NOTHING = { accepted: 0, duplicates: 0, conflicts: 0, rejected: 0 };

let server;
beforeAll(async () => {
  server = await startServer({ env: { PROBATIVE_RETELL_SECRET: `older, ${SECRET}`, PROBATIVE_LOG_LEVEL: 'debug' } });
});
afterAll(() => server.stop());

const signed = (body, at = Date.now()) => ({
  'x-retell-signature': `v=${at},d=${createHmac('sha256', SECRET).update(`${body}${at}`).digest('hex')}`,
});
function post(value, query = '') {
  const body = JSON.stringify(value);
  return server.post(`/v1/calls/retell?wait=true&${query}`, body, signed(body));
}
const ended = (id, fields = {}) => ({
  event: 'call_ended',
  call: { ...sampleOf('retell').call, call_id: id, ...fields },
});
const eventsOf = async (id) =>
  (await readEvents(server, { stream: `session/${id}`, fields: 'submitter payload' })).events;

test('a signed call is stored once, whatever is posted about it later, and under whatever query', async () => {
  expect(await post(ended('once'), 'actor=vendor')).toMatchObject({ status: 200, body: { accepted: 3 } });
  for (const query of ['actor=vendor', 'actor=other', '', 'policy=nhid-clinical-v1.3'])
    expect((await post({ ...ended('once'), event: 'call_analyzed' }, query)).body).toMatchObject({
      ...NOTHING,
      duplicates: 3,
    });
  const stored = (await eventsOf('once')).map(({ submitter, payload }) => [submitter, JSON.parse(payload).actor_id]);
  expect(stored).toEqual(Array(3).fill(['retell', 'vendor']));
});

test('an unsigned, altered or stale post is refused and counted, and no secret is logged', async () => {
  const body = JSON.stringify(ended('refused'));
  for (const headers of [{}, signed(`${body} `), signed(body, Date.now() - 600_000)])
    expect((await server.post('/v1/calls/retell', body, headers)).status).toBe(403);
  const metrics = await metricsOf(server);
  for (const reason of ['unsigned', 'wrong', 'stale'])
    expect(metrics[`probative_webhook_refusals_total{platform="retell",reason="${reason}"}`]).toBe(1);
  expect(await eventsOf('refused')).toEqual([]);
  expect(server.output.stderr).not.toContain(SECRET);
});

test('a status update is harmless by every way in', async () => {
  const update = { ...ended('started'), event: 'call_started' };
  expect(await post(update)).toMatchObject({ status: 200, body: NOTHING });
  expect(await server.post('/v1/evidence', update)).toMatchObject({ status: 200, body: NOTHING });
  const file = join(server.store.folder, 'started.json');
  writeFileSync(file, JSON.stringify(update));
  expect(await server.cli('import', file)).toMatchObject({ code: 0 });
  expect(await eventsOf('started')).toEqual([]);
});

test('an invalid call and other evidence are kept as rejections, with 200', async () => {
  const policy = { kind: 'probative.policy', name: 'lax', extends: 'nhid-clinical-v1.3' };
  for (const value of [
    ended('invalid', { start_timestamp: 'soon' }),
    sampleOf('vapi'),
    { ...ended('mixed'), ...policy },
    [ended('listed')],
  ])
    expect(await post(value)).toMatchObject({ status: 200, body: { ...NOTHING, rejected: 1 } });
  expect((await post(ended('unknown-policy'), 'policy=lax')).status).toBe(404);
});

test('an hour-long call is taken, and a body past the limit is not', async () => {
  expect((await post(longRetellCall('long'))).body).toMatchObject({ accepted: 600, rejected: 0 });
  expect((await server.post('/v1/calls/retell', Buffer.alloc(8 * 1024 * 1024 + 1))).status).toBe(413);
});

test('the samples are imported together, and their webhooks then store nothing more', async () => {
  expect(await server.cli('import', PLATFORM_SAMPLES, '--ai-speaker', 'CUSTOMER')).toMatchObject({ code: 0 });
  const violated = {};
  for (const name of PLATFORM_NAMES) {
    const { session } = await server.ask(`{ session(id: "example-${name}") { violations { control } } }`);
    violated[name] = [...new Set(session.violations.map(({ control }) => control))].join();
    const body = JSON.stringify(sampleOf(name));
    const reply = await server.post(`/v1/calls/${name}?wait=true&ai_speaker=CUSTOMER`, body, signed(body));
    expect(reply.body).toMatchObject({ accepted: 0, conflicts: 0, rejected: 0, finishedCalls: { calls: 1 } });
  }
  expect(violated).toEqual({
    vapi: '',
    retell: 'DBC-01',
    elevenlabs: 'IDG-01',
    bland: '',
    connect: '',
    vcon: '',
    livekit: 'EIT-01',
  });
});

// Last, since the first key closes the server.
test('with no secret, a webhook takes a key as a bearer or as the password that it challenges for', async () => {
  const { secret } = JSON.parse((await server.cli('keys', 'create', 'hooks', '--scope', 'ingest', '--json')).stdout);
  const basic = (password) => ({ authorization: `Basic ${btoa(`any:${password}`)}` });
  for (const [path, body] of [
    ['/v1/calls/vapi', sampleOf('vapi')],
    ['/voice/process', 'CallSid=CA1'],
  ]) {
    const { status, headers } = await server.post(path, body);
    expect([status, headers.get('www-authenticate')]).toEqual([401, 'Basic realm="Probative"']);
    const replies = [bearer(secret), basic(secret), basic('wrong')].map((each) => server.post(path, body, each));
    expect((await Promise.all(replies)).map((reply) => reply.status)).toEqual([200, 200, 401]);
  }
  expect((await server.post('/v1/evidence', sampleOf('vapi'), basic(secret))).status).toBe(401);
  expect((await server.post('/v1/calls/retell', ended('keyed'), bearer(secret))).status).toBe(403);
  expect((await server.post('/v1/calls/other', {}, bearer(secret))).status).toBe(404);
});
