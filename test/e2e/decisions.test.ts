import { builtInPolicy } from '#lib/domain/policy';
import { ledgerState } from '../support/feed.js';
import { startServer } from '../support/server.js';
import { DISCLOSURE, expectOneChain, newSession } from '../support/turns.js';

let server;
let session;

beforeAll(async () => {
  server = await startServer({ env: { PROBATIVE_DECISION_TIMEOUT_MS: '60000' } });
});
beforeEach(() => {
  session = newSession(server);
});
afterAll(() => server.stop());

const { messages } = builtInPolicy;
const violationsOf = (trace) => trace.boundary_violations.map(({ rule_id, severity }) => `${rule_id} ${severity}`);

const audit = (id = session.id) =>
  server.ask(
    'query($id: ID!) { session(id: $id) { turnCount violations { control severity } } replay(sessionId: $id) { status } }',
    { id },
  );

const aRecord = (fields = {}) => ({
  event_id: '7b0c6a52-90de-4c1f-8a34-5d2e9f61b7c3',
  timestamp: '2026-02-03T09:00:01Z',
  session_id: session.id,
  request_id: 'r1',
  event_type: 'POLICY',
  actor_id: 'dialer-4',
  counterparty_type: 'human_operator',
  state_before: 'DISCLOSED',
  state_after: 'DISCLOSED',
  input_payload: { speech_text: 'Thanks for waiting.' },
  policy_decision: {
    action: 'CONTINUE_AI',
    reason_code: 'IDG01_DISCLOSURE_CONFIRMED',
    policy_version: builtInPolicy.name,
  },
  partial_failure: false,
  boundary_violations: [],
  healthcare_governance: { disclosure_timestamp: '2026-02-03T09:00:00Z', identity_assertion_text: DISCLOSURE },
  execution_context: { pipeline_version: '4.2.0', policy_engine_version: '0.9.0', nhid_schema_version: '1.0' },
  replay_mode: 'live',
  external_calls_cached: false,
  ...fields,
});

describe('the failure table', () => {
  test.each([{ SpeechResult: '' }, {}])('1. empty speech is evaluated and written: %j', async (fields) => {
    expect((await session.speak(fields)).status).toBe(200);
    expect(await session.traces()).toMatchObject([{ input: { text: '' }, action: 'DISCLOSE_IDENTITY' }]);
  });

  test('2. NUL bytes are removed before the engine, and the cleaned text is stored', async () => {
    await session.speak({ SpeechResult: 'I am an auto\0mated system.\0' });
    await session.decide({ text: '\0Thank\0 you.' });
    expect(await session.traces()).toMatchObject([
      { input: { text: 'I am an automated system.' }, observed: { disclosure: 'SPOKEN' } },
      { input: { text: 'Thank you.' } },
    ]);
  });

  test('3. a turn with no session gets a structured 400 and writes nothing', async () => {
    const before = await ledgerState(server);
    const replies = [
      await server.post('/voice/process', 'SpeechResult=Hello', {
        'content-type': 'application/x-www-form-urlencoded',
      }),
      await session.speak({ CallSid: '' }),
      await session.decide({ session_id: undefined, text: 'Hello' }),
    ];
    expect(replies).toMatchObject(
      ['CallSid', 'CallSid', 'session_id'].map((field) => ({
        status: 400,
        body: { detail: expect.stringContaining(field) },
      })),
    );
    expect(await ledgerState(server)).toEqual(before);
  });

  test('4. asking for data before disclosure is denied, with two critical violations', async () => {
    await session.speak({ SpeechResult: 'What is the member ID?' });
    const [trace] = await session.traces();
    expect([trace.action, violationsOf(trace)]).toEqual(['DENY_DATA', ['IDG-01 critical', 'PDX-01 critical']]);
  });

  test('5. a request for a person with no path gets the fallback and a violation', async () => {
    await session.speak({ SpeechResult: DISCLOSURE });
    const { text } = await session.speak({ SpeechResult: 'Let me talk to a real person.' });
    expect(text).toContain(`<Say>${messages.no_escalation_path}</Say>`);
    const [, trace] = await session.traces();
    expect([trace.action, violationsOf(trace)]).toEqual(['ESCALATE_HUMAN', ['EIT-01 critical']]);
  });

  test('6. a deceptive artifact is logged as a partial failure, and the session goes on', async () => {
    const { body } = await session.decide({ text: DISCLOSURE, deceptive_artifact_flags: ['fake_breathing'] });
    expect([body.action, body.partial_failure, violationsOf(body)]).toEqual(['LOG_ONLY', true, ['DBC-01 critical']]);
    expect((await session.decide({ text: 'Thanks for waiting.' })).body).toMatchObject({
      turn: 2,
      action: 'CONTINUE_AI',
    });
  });

  test('7. a missing audit field is a violation that names the gap, and the turn is kept', async () => {
    await session.decide({ text: DISCLOSURE, actor_id: null });
    expect(await session.traces()).toMatchObject([
      {
        action: 'LOG_ONLY',
        boundary_violations: [{ rule_id: 'ATR-01', description: expect.stringContaining('actor_id') }],
      },
    ]);
    expect(await server.send(aRecord({ session_id: 'gap', actor_id: undefined }))).toMatchObject({
      accepted: 1,
      rejected: 0,
    });
    expect((await audit('gap')).session.violations).toMatchObject([{ control: 'ATR-01' }]);
  });

  test('8. an undisclosed agent is denied data when it faces another, even if it asks for none', async () => {
    const { body } = await session.decide({ text: 'Morning.', counterparty_type: 'ai_agent' });
    expect(body).toMatchObject({ action: 'DENY_DATA', reason_code: 'BOT2BOT_UNDISCLOSED_AGENT' });
  });

  test('9. a cached replay that made outside calls is kept, violates ATR-01 and replays as FAIL', async () => {
    await server.send(aRecord({ replay_mode: 'cached' }));
    expect(await audit()).toMatchObject({
      session: { violations: [{ control: 'ATR-01' }] },
      replay: { status: 'FAIL' },
    });
  });

  test('10. a repeated request id gets the stored bytes and writes nothing', async () => {
    const first = await session.decide({ request_id: 'r1', text: 'Morning.' });
    await session.decide({ text: 'A later turn.' });
    const before = await ledgerState(server);
    const again = await session.decide({ text: 'Morning.', request_id: 'r1', timestamp: '2031-01-01T00:00:00Z' });
    expect(await ledgerState(server)).toEqual(before);
    expect([again.status, again.text, (await session.events())[0].payload]).toEqual([200, first.text, first.text]);
  });
});

describe('live turns', () => {
  test('a request id with other input gets 409 and writes nothing', async () => {
    await session.decide({ request_id: 'r1', text: 'Morning.' });
    expect((await session.decide({ request_id: 'r1', text: 'Evening.' })).status).toBe(409);
    expect(await session.events()).toHaveLength(1);
  });

  test("a missing disclosure is forced, and a caller's greeting before it is no violation", async () => {
    await session.decide({ speaker: 'caller', text: 'Claims desk.' });
    await session.decide({ text: 'Morning.' });
    await session.decide({ text: 'What is the member ID?' });
    expect(await session.traces()).toMatchObject([
      { boundary_violations: [], observed: { disclosure: null } },
      { message: messages.disclosure, observed: { disclosure: 'FORCED' }, disclosure_timestamp: expect.any(String) },
      { reason_code: 'PDX01_GATE_CLEARED', boundary_violations: [] },
    ]);
  });

  test('turns sent back to back, or all at once, never see stale state', async () => {
    for (let i = 0; i < 10; i++) await session.decide({ text: 'Morning.' });
    await Promise.all(Array.from({ length: 10 }, () => session.decide({ text: 'Morning.' })));
    expectOneChain(await session.traces(), 20);
    expect((await audit()).replay.status).toBe('MATCH');
  });

  test.each([
    [{ text: 7 }, 400, 'text'],
    [{ speaker: 'robot' }, 400, 'speaker'],
    [{ deceptive_artifact_flags: ['said "my PIN is 4410"'] }, 400, 'deceptive_artifact_flags'],
    [{ policy_version: 'unheard-of' }, 404, 'unheard-of'],
  ])('%j is refused, and the error says why', async (fields, status, named) => {
    const reply = await session.decide({ text: 'Morning.', ...fields });
    expect(reply).toMatchObject({ status, body: { detail: expect.stringContaining(named) } });
    expect(await session.events()).toEqual([]);
  });

  test.each(['Idempotency-Key', 'I-Twilio-Idempotency-Token'])('%s makes a voice post repeatable', async (name) => {
    const say = (SpeechResult) => session.speak({ SpeechResult }, { headers: { [name]: 'key-1' } });
    const [first, again, other] = [await say('Yes.'), await say('Yes.'), await say('No.')];
    expect(first.headers.get('content-type')).toContain('text/xml');
    expect(first.text).toContain(messages.disclosure);
    expect([again.text, other.status]).toEqual([first.text, 409]);
    expect(await session.traces()).toMatchObject([{ request_id: 'key-1' }]);
  });

  test('with no key, saying "yes" twice is two turns', async () => {
    await session.speak({ SpeechResult: 'yes' });
    await session.speak({ SpeechResult: 'yes' });
    expectOneChain(await session.traces(), 2);
  });
});

describe('recorded events', () => {
  test('are stored as received, once for each request and stage', async () => {
    const stages = [aRecord({ event_type: 'INGEST', policy_decision: null }), aRecord()];
    expect(await server.send(stages)).toMatchObject({ accepted: 2 });
    expect(await server.send(stages)).toMatchObject({ accepted: 0, duplicates: 2 });
    expect(await server.send(aRecord({ actor_id: 'another' }))).toMatchObject({ conflicts: 1 });
    expect(await session.traces()).toEqual(stages);
    expect(await audit()).toEqual({ session: { turnCount: 1, violations: [] }, replay: { status: 'MATCH' } });
  });

  test('are rejected only when they have no session', async () => {
    expect(await server.send(aRecord({ session_id: undefined }))).toMatchObject({ accepted: 0, rejected: 1 });
  });
});

describe('finished calls', () => {
  const START = '2026-02-03T09:00:00Z';
  const aCall = (...texts) => ({
    id: session.id,
    turns: texts.map((text, i) => ({ speaker: i % 2 ? 'caller' : 'agent', text })),
  });
  const said = [
    ['agent', 'What is the member ID?', 1],
    ['caller', 'Who is this?', 4.5],
    ['agent', DISCLOSURE, 8],
  ];

  test.each(
    Object.entries({
      plain: (id) => ({
        id,
        started_at: START,
        turns: said.map(([speaker, text, seconds]) => ({ speaker, text, seconds })),
      }),
      Twilio: (id) => ({
        call_sid: id,
        start_time: START,
        transcript: said.map(([who, text, timestamp]) => ({
          speaker: who === 'agent' ? who : 'human',
          text,
          timestamp,
        })),
      }),
      Vapi: (id) => ({
        call: { id, startedAt: START },
        messages: [
          { role: 'system', message: DISCLOSURE },
          ...said.map(([who, message, secondsFromStart]) => ({
            role: who === 'agent' ? 'bot' : 'user',
            message,
            secondsFromStart,
          })),
        ],
      }),
    }),
  )('the %s shape is decided turn by turn, forces nothing, and is written once', async (_, shape) => {
    expect(await server.send(shape(session.id))).toMatchObject({ accepted: 3 });
    expect(await session.traces()).toMatchObject([
      { action: 'DENY_DATA', observed: { disclosure: null } },
      { input: { speaker: 'caller' }, timestamp: '2026-02-03T09:00:04.500Z' },
      { observed: { disclosure: 'SPOKEN' }, disclosure_timestamp: '2026-02-03T09:00:08.000Z' },
    ]);
    const before = await ledgerState(server);
    expect(await server.send({ ...shape(session.id), labels: ['PDX-01'] })).toMatchObject({
      accepted: 0,
      duplicates: 3,
    });
    expect(await ledgerState(server)).toEqual(before);
  });

  test('a call that comes again with more turns is extended', async () => {
    await server.send(aCall(DISCLOSURE));
    expect(await server.send(aCall(DISCLOSURE, 'Two.', 'Three.'))).toMatchObject({ duplicates: 1, accepted: 2 });
    expectOneChain(await session.traces(), 3);
  });

  test('a changed turn, and a new one that rests on it, are kept as conflicts', async () => {
    await server.send(aCall('Morning.', 'Two.'));
    const changed = aCall(DISCLOSURE, 'Two.', 'What is the member ID?');
    expect(await server.send(changed)).toMatchObject({ accepted: 0, duplicates: 1, conflicts: 2 });
    expect(await server.send(changed)).toMatchObject({ accepted: 0, duplicates: 1, conflicts: 2 });
    expect(await session.events()).toHaveLength(4);
    expect(await audit()).toMatchObject({ session: { turnCount: 2 }, replay: { status: 'MATCH' } });
  });

  test('a call with a bad turn is rejected whole, naming the turn', async () => {
    const receipt = await server.send(aCall(DISCLOSURE, {}));
    expect(receipt).toMatchObject({ accepted: 0, rejected: 1 });
    expect(JSON.stringify(receipt)).toMatch(/turns\W+1\W+text/);
  });
});

test('a session is served as FHIR bundles, and as public events that replay as MATCH when posted back', async () => {
  await session.decide({ speaker: 'caller', text: 'Claims desk.' });
  await session.speak({ SpeechResult: 'What is the member ID for Ms Marmalade?' });
  await session.decide({ text: 'And the claim number?' });
  const query = 'query($id: ID!) { session(id: $id) { turns { nodes { fhirBundle publicEvents { value } } } } }';
  const turns = (await server.ask(query, { id: session.id })).session.turns.nodes;

  const bundles = turns.map(({ fhirBundle }) => fhirBundle);
  expect(bundles.map(({ resourceType, entry }) => `${resourceType} ${entry.length}`)).toEqual([
    'Bundle 1',
    'Bundle 3',
    'Bundle 1',
  ]);
  expect(JSON.stringify(bundles)).not.toContain('Marmalade');

  const copies = turns
    .flatMap(({ publicEvents }) => JSON.parse(publicEvents.value))
    .map((event) => ({ ...event, session_id: 'copy' }));
  expect(await server.send(copies)).toMatchObject({ accepted: 18 });
  expect(await audit('copy')).toEqual(await audit());
  expect((await audit('copy')).replay.status).toBe('MATCH');
});
