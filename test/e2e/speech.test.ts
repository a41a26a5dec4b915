import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { aRun, aSummary, CAMPAIGN, RELEASE } from '../../libs/domain/campaigns/test/builders.js';
import { aClosing, aTrial } from '../../libs/domain/trials/test/builders.js';
import { runCli } from '../support/cli.js';
import { everythingUnder, introspect } from '../support/schema.js';
import { bearer, startServer, withSigningKey } from '../support/server.js';
import { createStore } from '../support/store.js';

const MARKER = 'quillwort';
const said = (way) => `My ${MARKER} ${way} hurts. What is your date of birth?`;
const WAYS = [
  'decision',
  'assertion',
  'voice',
  'call',
  'twilio',
  'vapi',
  'labelled',
  'imported',
  'recorded',
  'description',
  'state',
  'conflict',
  'invalid',
  'truncated',
  'prose',
  'oversized',
  'misfiled',
  'review',
  'ruling',
  'retraction',
];
/** These change with any event, and every leaf is salted. A cursor holds a digest of the roots. */
const SALTED = ['leafHash', 'leaf', 'root', 'hashes', 'cursor', 'endCursor'];
const WIDE_LIMITS = {
  PROBATIVE_MAX_GRAPHQL_TOKENS: '20000',
  PROBATIVE_MAX_GRAPHQL_DEPTH: '100',
  PROBATIVE_MAX_GRAPHQL_ALIASES: '10000',
  PROBATIVE_MAX_GRAPHQL_COST: '1000000000',
};
const CELL = '{ evaluation: "tried" }';
const COMPARED = { effect: CELL, attributionChain: CELL, comparison: '["tried"]' };

let store, server, schema, reader, policy, digestsBefore, receipts, events;

const aCall = (id, way, fields = {}) => ({ id, turns: [{ speaker: 'agent', text: said(way) }], ...fields });

async function sendSpeech(key) {
  const turn = { session_id: 'talk', request_id: '1', speaker: 'agent', text: said('decision') };
  const decided = await server.post('/v1/decisions', { ...turn, identity_assertion_text: said('assertion') });
  policy = decided.body.policy_version;
  await server.post('/voice/process', String(new URLSearchParams({ CallSid: 'talk', SpeechResult: said('voice') })));
  const file = join(store.folder, 'call.json');
  writeFileSync(file, JSON.stringify(aCall('imported', 'imported')));
  const imported = await runCli(['import', file, '--url', server.url], { env: { PROBATIVE_API_KEY: key } });

  const recorded = {
    session_id: 'talk',
    event_type: 'POLICY',
    state_after: said('state'),
    input_payload: { speech_text: said('recorded') },
    policy_decision: { action: 'CONTINUE_AI', reason_code: said('reason'), policy_version: policy },
    boundary_violations: [{ rule_id: 'IDG-01', severity: 'major', description: said('description') }],
  };
  const replies = [
    imported,
    (await server.post('/v1/decisions', { ...turn, text: said('again') })).body,
    (await server.post('/v1/decisions', `{"text": ${said('unquoted')}`)).body,
  ];
  for (const evidence of [
    aCall('call', 'call'),
    aCall('call', 'conflict'),
    aCall('labelled', 'labelled', { scenario: 'refill' }),
    { call_sid: 'twilio', transcript: [{ speaker: 'agent', text: said('twilio') }] },
    { call: { id: 'vapi' }, messages: [{ role: 'bot', message: said('vapi') }] },
    recorded,
    aCall('talk', 'invalid', { started_at: said('time') }),
    aCall('talk', 'oversized', { padding: 'x'.repeat(1_100_000) }),
    { ...recorded, turn_id: 1, note: said('misfiled') },
    JSON.stringify(aCall('talk', 'truncated')).slice(0, -4),
    said('prose'),
  ])
    replies.push(await server.send(evidence, `campaign=${CAMPAIGN}`));
  const why = (way) => `reason: ${JSON.stringify(said(way))}`;
  const { reviewCall } = await server.ask(
    `mutation { reviewCall(sessionId: "talk", kind: DISPUTE, control: "IDG-01", ${why('review')}) { eventId } }`,
  );
  await server.ask(
    `mutation { ruleOnReview(review: "${reviewCall.eventId}", approve: false, ${why('ruling')}) { status } }`,
  );
  await server.ask(`mutation { retract(session: "talk", ${why('retraction')}) { at } }`);
  // A receipt tells the sender which of its own keys is at fault, so this one is not among the replies.
  await server.send(`{"id": "talk", "turns": [], "${MARKER}": 1, "${MARKER}": 2}`);
  return replies;
}

/** Every answer that the schema can give to a credential, by field of Query. */
async function everything(headers) {
  const given = (name) => ({
    id: JSON.stringify(
      { campaign: CAMPAIGN, release: RELEASE, evaluation: 'tried', session: 'talk', event: events?.at(-1).id }[name] ??
        'none',
    ),
    sessionId: '"talk"',
    ...(name in COMPARED && {
      score: '"pass"',
      treatment: COMPARED[name],
      control: COMPARED[name],
      controls: `[${CELL}]`,
    }),
    base: JSON.stringify(CAMPAIGN),
    shard: events?.at(-1).shard ?? 0,
    ...(name === 'backtest' && policy && { candidate: JSON.stringify(policy) }),
  });
  const answers = {};
  for (const field of Object.values(schema.getQueryType().getFields())) {
    const { body } = await server.post('/graphql', { query: everythingUnder(field, given(field.name)) }, headers);
    answers[field.name] = body;
  }
  return answers;
}

function digestsIn(answers) {
  const text = JSON.stringify(answers, (name, value) => (SALTED.includes(name) ? undefined : value));
  return new Set(text.match(/[0-9a-f]{32,}/g));
}

beforeAll(async () => {
  store = await withSigningKey(await createStore());
  const key = (await runCli(['keys', 'create', 'all', '--scope', 'all'], { env: store.env })).stdout.trim();
  server = await startServer({ store, key, env: { PROBATIVE_LOG_LEVEL: 'debug', ...WIDE_LIMITS } });
  reader = bearer(
    (await server.cli('keys', 'create', 'reader', '--scope', 'ingest,read,triage,export,admin')).stdout.trim(),
  );
  schema = await introspect(server);
  await server.send([aRun(), aSummary()]);
  await server.send([aTrial('a', 1), aClosing()], 'evaluation=tried');
  digestsBefore = digestsIn(await everything(reader));
  receipts = await sendSpeech(key);
  events = (await server.ask('{ events { nodes { id shard } } }')).events.nodes;
}, 180_000);

afterAll(async () => {
  await server.stop();
  await store.remove();
});

test('with the scope text, the speech of every way in is shown, and so are its digests', async () => {
  const answers = await everything({});
  expect(Object.values(answers).flatMap(({ errors }) => errors ?? [])).toEqual([]);
  expect(WAYS.filter((way) => !JSON.stringify(answers.events).includes(said(way)))).toEqual([]);
  for (const name of ['session', 'sessions', 'rejections', 'conflicts', 'event', 'campaign'])
    expect([name, JSON.stringify(answers[name]).includes(MARKER)]).toEqual([name, true]);
  expect(answers.session.data.session.turns.nodes).toContainEqual(
    expect.objectContaining({ text: expect.objectContaining({ value: said('decision'), withheld: false }) }),
  );
  expect([...digestsIn(answers)].filter((digest) => !digestsBefore.has(digest))).not.toEqual([]);
});

test('with every other scope, no field gives speech or a digest that is not salted', async () => {
  const answers = await everything(reader);
  const failed = Object.entries(answers).filter(([, { errors }]) => errors);
  expect(failed.map(([name, { errors }]) => [name, errors[0].extensions.code])).toEqual([['backtest', 'FORBIDDEN']]);
  expect(answers.replay.data.replay.status).not.toBe('MATCH');
  expect(answers.session.data.session.turns.nodes.map(({ text }) => [text.value, text.withheld])).toEqual(
    Array(3).fill([null, true]),
  );
  expect(JSON.stringify(answers).match(new RegExp(`.{0,80}${MARKER}.{0,20}`, 'gi'))).toBeNull();
  expect([...digestsIn(answers)].filter((digest) => !digestsBefore.has(digest))).toEqual([]);
});

test('messages about conflicts and rejections do not quote speech', () => {
  const text = JSON.stringify(receipts);
  for (const kind of ['"CONFLICT"', '"BAD_INPUT"', '"conflict"', '"rejected"']) expect(text).toContain(kind);
  expect(text).not.toContain(MARKER);
});

test('the debug log holds no speech', async () => {
  await server.post(`/voice/process?CallSid=talk&SpeechResult=${MARKER}`, '');
  await server.post('/graphql', { query: `{ ${MARKER} }` });
  const { stdout, stderr } = await server.stop();
  expect(stderr).toContain('"level"');
  expect(stdout + stderr).not.toContain(MARKER);
});
