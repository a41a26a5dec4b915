import { toCamelCaseKeys } from 'es-toolkit';
import { formatPath } from '#lib/domain/events';
import { callShapeOf, PLATFORM_NAMES, platformOf, PLATFORMS } from '#lib/domain/policy';
import { sampleOf } from '../../../../test/support/platforms.js';

const parse = (value, source = {}) => callShapeOf(value).schema(source).safeParse(value);
const read = (value, source = {}) => callShapeOf(value).schema(source).parse(value);
const said = (call) => call.utterances.map(({ speaker, text }) => `${speaker}: ${text}`);
const actors = (call) => call.utterances.map(({ actor }) => actor ?? call.actor);
const faults = (value, source = {}) =>
  parse(value, source).error.issues.map(({ path, message }) => `${formatPath(path)} ${message}`);

test.each(PLATFORM_NAMES)('the %s sample is its own, and reads the same when lightened', (name) => {
  const [sample, source] = [sampleOf(name), { aiSpeaker: 'CUSTOMER' }];
  expect(platformOf(sample)).toBe(PLATFORMS[name]);
  const call = read(sample, source);
  expect(call.id).toBe(`example-${name}`);
  expect(PLATFORMS[name].headingOf(sample, source).id).toBe(call.id);
  if (name !== 'connect') expect(call).toMatchObject({ startedAt: '2026-09-01T14:00:00.000Z', actor: 'refill-line' });
  expect(read(JSON.parse(JSON.stringify(sample, PLATFORMS[name].lighten)), source)).toEqual(call);
});

test.each([
  { message: { type: 'status-update', status: 'ringing' } },
  { message: { type: 'conversation-update', call: { id: 'c' }, messages: [{ role: 'bot', message: 'a' }] } },
  { id: 'c', orgId: 'o', type: 'webCall', status: 'in-progress' },
  { event: 'call_started', call: { call_id: 'c' } },
  { event: 'a_later_event', call: { call_id: 'c' } },
  { call_id: 'c', agent_id: 'a', call_status: 'ongoing' },
  { type: 'post_call_audio', data: { conversation_id: 'c', full_audio: 'AA' } },
  { conversation_id: 'c', status: 'processing', transcript: [], metadata: { start_time_unix_secs: 1788271200 } },
  { call_id: 'c', category: 'call', log_level: 'info', message: 'Call connected' },
  { call_id: 'c', event_type: 'citations', citations: [] },
  { call_id: 'c', c_id: 'c', completed: false, transcripts: [] },
  { Channel: 'VOICE', ContactId: 'c', EventType: 'SEGMENTS', Segments: [] },
  { event: 'room_finished', room: { sid: 'RM_1' } },
])('%j holds no finished call', (post) => expect(read(post)).toBeNull());

test.each([
  { id: 'c', turns: [], call_id: 'c', agent_id: 'a', call_status: 'ended' },
  { conversation_id: 'c', agent_id: 'a', transcript: [{ speaker: 'agent', text: 'a' }] },
  { call_id: 'c', transcripts: [{ speaker: 'agent', text: 'a' }] },
  { Id: 'c', Transcript: [{ Speaker: 'agent', Text: 'a' }] },
  { items: [{ task: 't', score: 1 }] },
  { ...sampleOf('vapi'), kind: 'probative.policy' },
])("%j is no platform's", (value) => expect(platformOf(value)).toBeUndefined());

describe('Vapi', () => {
  const report = (fields) => ({ message: { ...sampleOf('vapi').message, ...fields } });
  const withRows = (...messages) => report({ artifact: { messages } });

  test('a call from the API reads as its report does', () => {
    const { call, type, ...rest } = sampleOf('vapi').message;
    expect(read({ ...call, ...rest, orgId: 'o', status: 'ended' })).toEqual(read(sampleOf('vapi')));
  });

  test('the short form keeps its names, order and circumstances', () => {
    const messages = [
      { role: ' AI ', message: 'b', secondsFromStart: 2, time: 2000 },
      { role: 'function_call' },
      { role: 'Customer', message: '', secondsFromStart: 1 },
      { message: 'c' },
    ];
    const given = { actor_id: 'desk', escalation_path_available: false, counterparty_type: 'ai_agent' };
    const call = read({ call: { id: 7, assistantId: 'other' }, messages, ...given });
    expect(said(call)).toEqual(['agent: b', 'caller: ', 'null: c']);
    expect(call).toMatchObject({ id: '7', actor: 'desk', escalationPathAvailable: false, counterparty: 'ai_agent' });
  });

  test.each([
    ['assistant-forwarded-call', undefined, 'MADE'],
    ['customer-ended-call', 'completed', 'MADE'],
    ['assistant-forwarded-call', 'no-answer', 'FAILED'],
    ['call.in-progress.error-transfer-failed', undefined, 'FAILED'],
    ['call.forwarding.operator-busy', undefined, 'FAILED'],
    ['customer-ended-call', undefined, undefined],
  ])('%s with the status %s is %s', (endedReason, status, outcome) => {
    const artifact = {
      ...sampleOf('vapi').message.artifact,
      transfers: [{ status, messages: [{ role: 'bot', message: 'x' }] }],
    };
    const call = read(report({ endedReason, artifact }));
    expect([call.transfer?.outcome, call.utterances.length]).toEqual([outcome, 2]);
  });

  test('each assistant of a squad is an actor, and a filtered message is read as it was said', () => {
    const filtered = { role: 'user', message: '[FILTERED]', isFiltered: true, originalMessage: 'c' };
    const call = read(
      withRows({ role: 'bot', message: 'a' }, { role: 'bot', message: 'b', assistantId: 'next' }, filtered),
    );
    expect([actors(call), said(call)[2]]).toEqual([['refill-line', 'next', 'next'], 'caller: c']);
  });

  test('an unknown row is passed over unless it may be speech, and each fault has its place', () => {
    expect(said(read(withRows({ role: 'marker' }, { role: 'bot', message: 'a' })))).toEqual(['agent: a']);
    expect(faults(withRows({ role: 'guest', message: 'a' }, { role: 'bot', message: 'a', time: 'soon' }))).toEqual([
      expect.stringMatching(/^\$\.message\.artifact\.messages\[0\]\.role .*may be speech/),
      expect.stringMatching(/messages\[1\]\.time must be a time/),
    ]);
    expect(faults(report({ artifact: { transcript: 'AI: a' } }))).toEqual([
      expect.stringContaining('only as one text'),
    ]);
  });
});

describe('Retell', () => {
  const row = (role, content) => ({ role, content, words: [] });
  const tool = (name, successful) => [
    { role: 'tool_call_invocation', tool_call_id: 't', name },
    { role: 'tool_call_result', tool_call_id: 't', content: 'x', successful },
  ];
  const opening = [row('injected', 'x'), row('agent', 'a'), row('sms', 'x'), row('user', 'b')];
  const after = (...rows) => read({ ...sampleOf('retell').call, transcript_with_tool_calls: [...opening, ...rows] });

  test('what is said to a human who took the call is left out, until the AI is back', () => {
    const handed = [row('transfer_target', 'x'), row('user', 'x')];
    expect(said(after(...handed))).toEqual(['agent: a', 'caller: b']);
    expect(after(...handed).transfer).toEqual({ outcome: 'MADE', after: 2 });
    expect(said(after(...handed, row('agent', 'c'), row('user', 'd'))).slice(2)).toEqual(['agent: c', 'caller: d']);
  });

  test.each([
    ['transfer_call', true, [row('user', 'x')], 'MADE', 2],
    ['transferToNurse', false, [row('user', 'c')], 'FAILED', 3],
    ['transfer_to_billing_agent', true, [row('agent', 'c')], undefined, 3],
    ['transfer_prescription', true, [], undefined, 2],
  ])('the tool %s, successful: %s', (name, successful, rest, outcome, heard) => {
    const call = after(...tool(name, successful), ...rest);
    expect([call.transfer?.outcome, call.utterances.length]).toEqual([outcome, heard]);
  });

  test('a scrubbed call shows where it was redacted, and one with no transcript has no speech', () => {
    const call = { ...sampleOf('retell').call, transcript_with_tool_calls: undefined };
    const scrubbed = [row('user', 'It is [date of birth 1].')];
    expect(said(read({ ...call, scrubbed_transcript_with_tool_calls: scrubbed }))).toEqual(['caller: It is [PII].']);
    expect(said(read(call))).toEqual([]);
    expect(faults({ ...call, start_timestamp: 12, transcript_object: [row('guest', 'a')] })).toHaveLength(2);
  });
});

describe('ElevenLabs', () => {
  const { data } = sampleOf('elevenlabs');
  const after = (...rows) => read({ ...data, transcript: [...data.transcript, ...rows] });
  const result = (fields) => ({ role: 'agent', message: null, time_in_call_secs: 9, tool_results: [fields] });

  test("words that were cut off are not read, and the SDK's spelling reads as the wire's", () => {
    expect(said(after())[0]).toBe('agent: Good afternoon, this is');
    expect(read(toCamelCaseKeys(data))).toEqual(read(sampleOf('elevenlabs')));
    expect(after({ role: 'user', message: 'x', contextual_update_info: {} })).toEqual(after());
  });

  test.each([
    [{ result: { result_type: 'transfer_to_number_sip_success' } }, 'MADE'],
    [{ result: { steps: [{ results: [{ result: { result_type: 'transfer_to_number_twilio_success' } }] }] } }, 'MADE'],
    [{ tool_name: 'transfer_to_number', result_value: '{"result_type":"transfer_to_number_error"}' }, 'FAILED'],
    [{ tool_name: 'transfer_to_number', is_error: true }, 'FAILED'],
  ])('%j is %s', (fields, outcome) => expect(after(result(fields)).transfer.outcome).toBe(outcome));

  test('a hand-over to another agent changes the actor, and is no transfer', () => {
    const handOver = result({ result: { result_type: 'transfer_to_agent_success', to_agent: 'next' } });
    const call = after(handOver, { role: 'agent', message: 'a', time_in_call_secs: 10 });
    expect([call.transfer, actors(call).slice(2)]).toEqual([null, ['refill-line', 'next']]);
  });
});

describe('Bland', () => {
  const sample = sampleOf('bland');
  const after = (user, text, fields = {}) => ({
    ...sample,
    ...fields,
    transcripts: [...sample.transcripts, { user, text }],
  });

  test('an action is not speech, and speech may follow the last', () => {
    expect(said(read(after('user', 'a'))).slice(1)).toEqual(['caller: We are closed for lunch.', 'caller: a']);
  });

  test.each([
    ['Transferred call', '+12025550100', 'MADE'],
    ['Transferring call', null, undefined],
    ['Transfer failed', '+12025550100', 'FAILED'],
  ])('"%s" with the number %s is %s', (text, number, outcome) => {
    expect(read(after('agent-action', text, { transferred_to: number })).transfer?.outcome).toBe(outcome);
  });

  test('whose speech "robot" is must be said', () => {
    expect(faults(after('robot', 'a'), { aiSpeaker: 'CUSTOMER' })).toEqual([expect.stringContaining('--ai-speaker')]);
    expect(said(read(after('robot', 'a'), { aiSpeaker: 'robot' })).at(-1)).toBe('agent: a');
    expect(said(read(after('robot', 'a'), { aiSpeaker: 'assistant' })).at(-1)).toBe('caller: a');
  });
});

describe('Amazon Connect', () => {
  const sample = sampleOf('connect');
  const speakers = (value, aiSpeaker) => read(value, { aiSpeaker }).utterances.map(({ speaker }) => speaker);

  test('the AI must be named', () => {
    expect([speakers(sample, 'customer'), speakers(sample, 'AGENT')]).toEqual([
      ['caller', 'agent'],
      ['agent', 'caller'],
    ]);
    for (const aiSpeaker of [undefined, 'bot'])
      expect(faults(sample, { aiSpeaker })).toEqual([
        expect.stringMatching(/AGENT, CUSTOMER.*--ai-speaker NAME.*\?ai_speaker=/),
      ]);
  });

  test('of two agents one is the AI, and the other took the call over', () => {
    const roles = { a1: 'AGENT', c1: 'CUSTOMER', a2: 'AGENT' };
    const call = {
      ...sample,
      Participants: Object.entries(roles).map(([ParticipantId, ParticipantRole]) => ({
        ParticipantId,
        ParticipantRole,
      })),
      Transcript: ['a1', 'c1', 'a2', 'c1']
        .map((ParticipantId, i) => ({ ParticipantId, Content: 'a', BeginOffsetMillis: i }))
        .reverse(),
    };
    expect(faults(call, { aiSpeaker: 'AGENT' })).toEqual([expect.stringContaining('a1, a2')]);
    expect(speakers(call, 'a1')).toEqual(['agent', 'caller']);
    expect(speakers(call, 'CUSTOMER')).toHaveLength(4);
  });

  test("the id may be the file's name or the job's", () => {
    const [{ CustomerMetadata, ...older }, aiSpeaker] = [sample, 'CUSTOMER'];
    for (const file of ['02/k-1_analysis_2026-09-01T14:00:00Z.json', 'k-1_analysis_redacted_2026.json'])
      expect(read(older, { aiSpeaker, file }).id).toBe('k-1');
    expect(faults(older, { aiSpeaker, file: 'call.json' })).toEqual([expect.stringContaining('CONTACT_analysis')]);
    const job = { JobName: 'j', Transcript: [{ ParticipantRole: 'CUSTOMER', Content: 'a', BeginOffsetMillis: 1500 }] };
    expect(read(job, { aiSpeaker })).toMatchObject({ id: 'j', utterances: [{ speaker: 'agent', seconds: 1.5 }] });
  });
});

describe('vCon', () => {
  const sample = sampleOf('vcon');
  const at = (second) => `2026-09-01T14:00:${10 + second}Z`;
  const text = (originator, body, second) => ({ type: 'text', originator, body, start: at(second) });
  const transcribed = (body, fields = {}) => ({
    ...sample,
    analysis: [{ type: 'transcript', dialog: 0, body, ...fields }],
  });
  const talk = (third, ...rest) => ({
    uuid: 'v',
    parties: [...sample.parties, third],
    dialog: [...rest, text(1, 'a', 0), text(0, 'b', 1)],
  });
  const transfer = { type: 'transfer', start: at(2), transferor: 1, transferee: 0, transfer_target: 2 };
  const words = (word, start) => ({ alternatives: [{ words: [{ punctuated_word: word, start }] }] });
  const rows = [
    { speaker: 'Help desk', message: 'a' },
    { speaker: 'bot', message: 'b' },
  ];

  test.each([
    [rows, {}],
    [Buffer.from(JSON.stringify({ transcript: rows })).toString('base64url'), { encoding: 'base64url' }],
    ['Help desk: a\nrefill-line: b\n', {}],
    [
      {
        transcript: { text: 'a b' },
        segments: [
          { party: 0, text: 'a' },
          { party: 1, text: 'b' },
        ],
      },
      { type: 'wtf_transcription' },
    ],
    [{ results: { channels: [words('a', 0), words('b', 1)] } }, {}],
  ])('the transcript %j is read, whatever the flag', (body, fields) => {
    expect(said(read(transcribed(body, fields), { aiSpeaker: 'Help desk' }))).toEqual(['caller: a', 'agent: b']);
  });

  test("a transcriber's numbers are not taken for parties", () => {
    const call = transcribed({
      results: { utterances: [0, 1].map((speaker) => ({ speaker, channel: 0, transcript: 'a' })) },
    });
    expect(faults(call)).toEqual([expect.stringContaining('--ai-speaker')]);
    expect(said(read(call, { aiSpeaker: '0' }))).toEqual(['agent: a', 'caller: a']);
  });

  test('what cannot be read is refused, or has no speech', () => {
    for (const body of ['a b', { segments: [{ text: 'a' }] }, { other: 1 }, undefined])
      expect(faults(transcribed(body))).toEqual([expect.stringContaining('cannot be read')]);
    expect(said(read({ ...sample, analysis: [] }))).toEqual([]);
    expect(faults({ ...sample, dialog: [...sample.dialog, ...sample.dialog] })).toEqual([
      expect.stringMatching(/dialog\[1\].*no transcript/),
    ]);
    expect(faults(talk({}, { ...text(0, '%', 3), encoding: 'base64url' }, text(9, 'a', 4)))).toHaveLength(2);
    expect(faults({ payload: 'e30', signatures: [{ header: { uuid: 'v' } }] })).toEqual([
      expect.stringContaining('signed'),
    ]);
  });

  test('with no bot, or two, the AI must be named', () => {
    for (const type of ['person', 'bot']) {
      const call = {
        ...talk({}),
        parties: [
          { type, role: 'agent' },
          { type, role: 'customer' },
        ],
      };
      expect(faults(call)).toEqual([expect.stringContaining('--ai-speaker')]);
      for (const aiSpeaker of ['CUSTOMER', '1'])
        expect(said(read(call, { aiSpeaker }))).toEqual(['agent: a', 'caller: b']);
    }
  });

  test('only a hand-over by the AI to a person is a transfer', () => {
    const later = [text(2, 'c', 3), text(0, 'd', 4)];
    const made = read(talk({}, ...later, transfer));
    expect([said(made), made.transfer]).toEqual([['agent: a', 'caller: b'], { outcome: 'MADE', after: 2 }]);
    expect(read(talk({}, transfer, { type: 'incomplete', start: at(3) })).transfer.outcome).toBe('FAILED');
    expect(read(talk({}, { type: 'incomplete', start: '2026-09-01T13:00:00Z' })).transfer).toBeNull();
    const toAi = read(talk({ type: 'bot', name: 'next' }, transfer, ...later));
    expect([toAi.transfer, actors(toAi)[said(toAi).indexOf('agent: c')]]).toEqual([null, 'next']);
    const passedOn = read(talk({}, { ...transfer, transferor: 0, transferee: 1 }, ...later));
    expect([passedOn.transfer, said(passedOn)[0]]).toEqual([null, 'caller: c']);
  });
});

describe('LiveKit', () => {
  const sample = sampleOf('livekit');
  const spoken = sample.chat_history.items.slice(0, 3);
  const after = (...items) => read({ ...sample, chat_history: { items: [...spoken, ...items] } });
  const call = { type: 'function_call', call_id: 't', name: 'transfer_to_billing' };
  const output = (text) => ({ type: 'function_call_output', call_id: 't', output: text, is_error: false });
  const handoff = (to) => ({ type: 'agent_handoff', old_agent_id: 'first', new_agent_id: to });

  test.each([
    [[call, output('{"error": null}')], 'MADE'],
    [[call, output('could not transfer the call')], 'FAILED'],
    [[call, output(''), handoff('billing')], undefined],
    [[call, handoff('billing'), output('')], undefined],
    [[call, handoff('warm_transfer_task'), output('')], 'MADE'],
  ])('%j is %s', (items, outcome) => expect(after(...items).transfer?.outcome).toBe(outcome));

  test('an agent that is handed the call is an actor', () => {
    expect(actors(after(handoff('billing'), spoken[1], handoff('first'), spoken[1])).slice(2)).toEqual([
      'billing',
      'refill-line',
    ]);
  });

  test('events are read only without a history, and a history alone gets an id that no guess at its text could confirm', () => {
    const events = [
      { type: 'user_input_transcribed', transcript: 'x' },
      ...spoken.map((item) => ({ type: 'conversation_item_added', item })),
    ];
    expect(said(read({ ...sample, events }))).toEqual(said(after()));
    expect(said(read({ ...sample, events, chat_history: undefined }))).toEqual(said(after()));
    const ids = [spoken, structuredClone(spoken), spoken.slice(1)].map((items) => read({ items }).id);
    expect([ids[0] === ids[1], ids[0] === ids[2]]).toEqual([true, false]);
    const idOf = (id, text) => read({ items: [{ id, type: 'message', role: 'user', content: [text] }] }).id;
    expect(idOf('item_1', 'yes')).toBe(idOf('item_1', 'no.'));
    expect(idOf('item_1', 'yes')).not.toBe(idOf('item_2', 'yes'));
  });
});
