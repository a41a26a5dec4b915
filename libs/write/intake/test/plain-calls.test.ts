import { plainCall } from '#lib/domain/policy';
import { agent, caller, read } from './calls.js';

const at = (time) => `2026-05-03T${time}.000Z`;
const START = at('10:00:00');
const call = (turns, rest) => ({ id: 'a', turns, ...rest });

test.each([
  call([agent('Hi', { seconds: 1 }), caller('Yes', { seconds: 83 })], { started_at: START, actor_id: '7' }),
  {
    CallID: 'a',
    'Start Time': 1777802400,
    agentId: 7,
    Messages: [
      { role: 'system', content: 'Be kind' },
      { Role: 'Assistant', Content: [{ type: 'text', text: 'Hi' }], offset: '1' },
      { role: 'tool', content: {} },
      { role: 'user', content: 'Yes', offset: '00:01:23' },
    ],
  },
  {
    conversation_id: 'a',
    startedAt: '1777802400000',
    utterances: [
      { speaker: 'Ava', role: 'bot', utterance: 'Hi', start_ms: 1000, assistant_id: '7' },
      { speaker: 'Customer:', message: 'Yes', start_ms: '83000' },
      { speaker: 'agent', text: null },
    ],
  },
  {
    call_sid: 'a',
    id: 'other',
    start_time: START,
    actor_id: '7',
    transcript: [agent('Hi', { timestamp: '1,0' }), caller('Yes', { timestamp: at('10:01:23') })],
  },
  {
    _id: 'x',
    id: 'a',
    call_id: 'y',
    started_at: START,
    startedAt: 'never',
    actor_id: '7',
    agent_id: 'z',
    turns: [
      agent('Hi', { role: 'user', content: 'No', seconds: 1, time: 'soon' }),
      caller('Yes', { time: '10:01:23 UTC', seconds: 83 }),
    ],
  },
  {
    session_id: 'a',
    date: '3 May 2026',
    start_time: '10:00:00',
    actor: '7',
    turns: 2,
    transcript: [agent('Hi', { time: '10:00:01 AM' }), caller('Yes', { time: '10:01:23' })],
  },
])('a call is read however it is written: %#', async (value) => {
  expect(await read(value)).toMatchObject({
    faults: [],
    traces: [{ call_started_at: START }, {}],
    turns: [
      ['a', 'agent', 'Hi', at('10:00:01'), '7'],
      ['a', 'caller', 'Yes', at('10:01:23'), '7'],
    ],
  });
});

test('a day with no hour starts a call only if its turns give no better time', async () => {
  expect((await read(call([agent('Hi')], { date: '2026-05-03' }))).turns[0][3]).toBe(at('00:00:00'));
  const { traces } = await read(
    call([agent('Hi', { time: '23:59:58' }), caller('Yes', { time: '00:00:03' })], { date: '2026-05-03' }),
  );
  expect(traces.map(({ timestamp, call_started_at }) => [timestamp, call_started_at])).toEqual([
    [at('23:59:58'), undefined],
    ['2026-05-04T00:00:03.000Z', undefined],
  ]);
});

test.each(['1,204.5', '1.204,5', '1 204.5', '20:04.5', '１２０４.５'])('%s is an offset', async (seconds) => {
  expect((await read(call([agent('Hi', { seconds })], { started_at: START }))).turns[0][3]).toBe(
    '2026-05-03T10:20:04.500Z',
  );
});

test('a flag may be text', async () => {
  const { traces } = await read(
    call([agent('Hi')], { EscalationPathAvailable: 'FALSE', counterparty_type: 'AI Agent' }),
  );
  expect(traces[0].input).toMatchObject({ escalation_path_available: false, counterparty_type: 'ai_agent' });
});

const named = (...names) => call(names.map((speaker) => ({ speaker, text: 'Hi' })));

test.each([
  [named('Ava', 'Rep'), 'ava', ['agent', 'caller']],
  [named('AGENT', 'CUSTOMER'), 'customer', ['caller', 'agent']],
  [named('bot', 'Rep'), 'Ava', ['agent', 'caller']],
  [named(0, 1), '1', ['caller', 'agent']],
  [named('user', 'system'), 'system', ['caller', 'agent']],
])('%j with the AI named %s', async (value, aiSpeaker, speakers) => {
  expect((await read(value, { aiSpeaker })).turns.map(([, speaker]) => speaker)).toEqual(speakers);
});

test.each([
  ['dmy', '2026-05-03'],
  ['mdy', '2026-03-05'],
])('the order %s settles a date', async (dateOrder, day) => {
  const { turns } = await read(call([agent('Hi')], { started_at: '03/05/26 10:00' }), { dateOrder });
  expect(turns[0][3]).toBe(`${day}T10:00:00.000Z`);
});

test.each([
  [named('Ava', 'Rep', 'Ava'), {}, /\[0\]\.speaker: .*"caller"\. .*--ai-speaker.*\?ai_speaker=.*\(and 2 more turns\)/],
  [named('Ava', 'Rep'), { aiSpeaker: 'Eva' }, /said to be "Eva", and no speaker of this call has that name/],
  [named('system', 'user', 'system'), {}, /\[2\]\.speaker: "system" answers the caller/],
  [named('My member number is 12345'), {}, /^(?!.*member).*--ai-speaker/],
  [
    call([], { startedAt: '03/05/2026' }),
    {},
    /startedAt: could be 2026-05-03 or 2026-03-05.*--date-order.*\?date_order=/,
  ],
  [
    call([agent('Hi', { start: '950' }), caller('Hi', { start: '1,204' })]),
    {},
    /decimal comma or a thousands separator/,
  ],
  [call([agent('Hi', { start: -1 })]), {}, /start: must be seconds from the start, or a time/],
  [call([agent('Hi', { time: '15:00:00' })], { started_at: START }), {}, /time: is a time of day/],
  [call([{ speaker: 'agent', said: 'Hi' }]), {}, /text: is missing: no turn has any of text, content/],
  [
    call([agent({}), 'Hi'], { start_time: 'soon', escalation_path_available: 'maybe' }),
    {},
    /turns\[1\]: must be an object.*start_time: must be a time.*turns\[0\]\.text: must be text.*must be true or false/,
  ],
])('%j is rejected in its session', async (value, hints, message) => {
  const { faults, traces } = await read(value, hints);
  expect([faults, traces]).toEqual([[expect.stringMatching(message)], []]);
  expect(faults[0]).toMatch(/^session\/a:/);
});

test("a dialler's call with no turns is a call with no speech", async () => {
  const { traces } = await read(call([], { campaign_id: 'spring', timing: {} }));
  expect(traces).toMatchObject([{ session_id: 'a', input: { no_speech: true } }]);
});

const messages = [{ role: 'user', content: 'Hi' }];

test.each([
  { id: 'sim-1', task_id: '3', trial: 0, reward_info: { reward: 1 }, messages },
  { id: 'q1', score: 1, messages },
  { kind: 'probative.trial', id: 't', messages },
  { id: 'c', campaign_id: 'c', overall_pass: true, messages },
  { messages },
])('%j is no call', (value) => expect(plainCall.recognises(value)).toBe(false));

test('a recorded event and a call are not taken for each other', async () => {
  const typeOf = async (value) => (await read(value)).drafts[0].type;
  const recorded = await typeOf({ session_id: 's', event_type: 'INGEST' });
  expect(await typeOf({ session_id: 's', event_type: 'INGEST', messages })).toBe(recorded);
  expect((await read(call([agent('Hi')], { sessionId: 's', eventType: 'ended' }))).turns).toHaveLength(1);
});
