import { HELLO, read } from './calls.js';

const [ASKS, PROMISES] = ['I want to speak to a human.', 'Of course, I am transferring you to a person now.'];
/** Each takes the speech before its rows, and after them. The AI speaks first, and the two alternate. */
const rowsOf = (say) => (before, rows, after) => [
  ...before.map((text, i) => say(i % 2 === 0, text)),
  ...rows,
  ...after.map((text, i) => say(i % 2 === 1, text)),
];
const vapiRows = rowsOf((isAi, message) => ({ role: isAi ? 'bot' : 'user', message }));
const vapi = (messages, destination) => ({
  message: { type: 'end-of-call-report', call: { id: 'c' }, destination, artifact: { messages } },
});
const TOOL = { role: 'tool_calls', toolCalls: [{ function: { name: 'transferCall' } }] };

const HAND_OVERS = {
  vapi: (before, after) => vapi(vapiRows(before, [TOOL], after), { type: 'assistant' }),
  retell: (before, after) => ({
    call_id: 'c',
    transcript_with_tool_calls: rowsOf((isAi, content) => ({ role: isAi ? 'agent' : 'user', content }))(
      before,
      [
        { role: 'tool_call_invocation', tool_call_id: 't', name: 'agent_swap' },
        { role: 'tool_call_result', tool_call_id: 't', successful: true },
      ],
      after,
    ),
  }),
  elevenlabs: (before, after) => ({
    conversation_id: 'c',
    metadata: { start_time_unix_secs: 1788271200 },
    transcript: rowsOf((isAi, message) => ({ role: isAi ? 'agent' : 'user', message }))(
      before,
      [{ role: 'agent', tool_results: [{ result: { result_type: 'transfer_to_agent_success' } }] }],
      after,
    ),
  }),
  livekit: (before, after) => ({
    items: rowsOf((isAi, text) => ({ type: 'message', role: isAi ? 'assistant' : 'user', content: [text] }))(
      before,
      [{ type: 'agent_handoff', old_agent_id: 'first', new_agent_id: 'next' }],
      after,
    ),
  }),
  vcon: (before, after) => ({
    uuid: 'c',
    parties: [{ type: 'person' }, { type: 'bot' }, { type: 'bot' }],
    dialog: rowsOf((isAi, body) => ({ type: 'text', originator: Number(isAi), body }))(
      before,
      [{ type: 'transfer', transferor: 1, transferee: 0, transfer_target: 2 }],
      after,
    ).map((dialog, i) => ({ ...dialog, start: `2026-09-01T14:00:0${i}Z` })),
  }),
};

async function failsEscalation(call) {
  const { traces, faults } = await read(call);
  expect(faults).toEqual([]);
  return traces.some((trace) => trace.reason_code === 'EIT01_ESCALATION_NOT_HONORED');
}

describe.each(Object.entries(HAND_OVERS))('a hand-over to another AI in %s', (_, callOf) => {
  test('does not honour a request, whatever was promised', async () => {
    expect(await failsEscalation(callOf([HELLO, ASKS], []))).toBe(true);
    expect(await failsEscalation(callOf([HELLO, ASKS, PROMISES], []))).toBe(true);
  });

  test('has no bearing on a later request', async () => {
    expect(await failsEscalation(callOf([HELLO, 'It is about billing.'], [ASKS, PROMISES]))).toBe(false);
  });
});

test.each([
  ['Transfer failed.', true],
  ['Transfer initiated.', false],
])("Vapi's destination goes by the tool's result %j", async (result, fails) => {
  const rows = [TOOL, { role: 'tool_call_result', name: 'transferCall', result }];
  expect(await failsEscalation(vapi(vapiRows([HELLO, ASKS, PROMISES], rows, []), { type: 'number' }))).toBe(fails);
});
