import { groupBy, settle } from '#lib/domain/events';
import { BUILT_IN_POLICIES, DECISION, namedPolicy, traceOf } from '#lib/domain/policy';
import { admit } from '#lib/write/intake';
import { agent, caller, HELLO, read } from './calls.js';

const policies = new Map(BUILT_IN_POLICIES.map((rules) => [rules.name, namedPolicy(rules)]));
const FIRST = 'nhid-clinical-v1.3';

/** Sends calls to a ledger in memory, and gives what each request adds to it. */
function ledger() {
  const envelopes = [];
  const eventsNow = () =>
    settle({ shard: 0, size: 0, stored: new Map(), streamLengths: new Map(), chainEnds: new Map() }, envelopes)
      .appended;
  async function storedCalls(streams) {
    const standing = eventsNow().filter(
      ({ type, stream, conflictsWith }) => type === DECISION && !conflictsWith && streams.includes(stream),
    );
    return new Map(
      [...groupBy(standing, ({ stream }) => stream)].map(([stream, decisions]) => [
        stream,
        { decisions, policy: policies.get(traceOf(decisions[0]).policy_version) },
      ]),
    );
  }
  return async (body, policy) => {
    const before = eventsNow().length;
    const { drafts } = await read(body, {}, { storedCalls, ...(policy && { policy: () => policies.get(policy) }) });
    envelopes.push(...admit(drafts, 'test'));
    return eventsNow()
      .slice(before)
      .map((event) =>
        event.type !== DECISION
          ? 'rejected'
          : event.conflictsWith
            ? 'conflict'
            : `${event.identity} ${traceOf(event).input.text}`,
      );
  };
}

const call = (...turns) => ({ id: 'a', turns });
const TURNS = [agent(HELLO), caller('It is 12345.'), agent('Thank you,'), agent('one moment.')];

test.each([
  ['the same', call(...TURNS), []],
  [
    'rewritten',
    {
      callId: 'a',
      messages: [
        { role: 'bot', content: `<speak>${HELLO}</speak>` },
        caller('It is'),
        caller('12345.'),
        agent(''),
        agent('Thank you,\none moment.'),
      ],
    },
    [],
  ],
  ['grown by turns', call(...TURNS, caller('Sure.'), agent('Bye.')), ['turn-4 Sure.', 'turn-5 Bye.']],
  ['grown within its last turn', call(...TURNS, agent('I am a real person.')), ['turn-4 I am a real person.']],
  ['shorter', call(...TURNS.slice(0, 2)), []],
  ['shorter within its last turn', call(...TURNS.slice(0, 3)), []],
  ['silent', call(), []],
  ['changed', call(...TURNS.slice(0, 2), agent('No.')), ['conflict']],
  ['redacted', call(...TURNS.with(1, caller('It is [PII].'))), []],
])('a call that comes again, %s', async (_, again, added) => {
  const send = ledger();
  expect(await send(call(...TURNS))).toHaveLength(3);
  expect(await send(again)).toEqual(added);
  expect([await send(again), await send(call(...TURNS))]).toEqual([[], []]);
});

test('a call that comes twice in one batch is continued', async () => {
  const grown = call(agent(HELLO), agent('Ready?'), caller('Yes.'));
  expect(await ledger()([call(agent(HELLO)), grown, grown])).toEqual([
    `turn-1 ${HELLO}`,
    'turn-2 Ready?',
    'turn-3 Yes.',
  ]);
});

test('a call that was silent at first is continued', async () => {
  const send = ledger();
  expect(await send(call())).toEqual(['no-speech ']);
  expect(await send(call(agent(HELLO)))).toEqual([`turn-1 ${HELLO}`]);
  expect([await send(call(agent(HELLO))), await send(call())]).toEqual([[], []]);
});

describe(`a call that began under ${FIRST}`, () => {
  test('keeps its reading', async () => {
    const send = ledger();
    expect(await send(call(...TURNS), FIRST)).toHaveLength(4);
    expect(await send(call(...TURNS))).toEqual([]);
    expect(await send(call(...TURNS, agent('So,'), agent('bye.')))).toEqual(['turn-5 So,', 'turn-6 bye.']);
  });

  // Version 0.1.0 stored the same turns with and without each of these.
  test.each([
    [{ startedAt: '2026-05-03T10:00:00Z', agent_id: 'x' }, { role: 'user' }],
    [{ startedAt: 'soon' }, {}],
    [{}, { role: 'Rep', time: '03/05/2026' }],
    [{}, { role: 'system' }],
    [{}, { agent_id: 'y' }],
  ])('stores nothing for members that were ignored then: %j %j', async (ofCall, ofTurn) => {
    const send = ledger();
    const withMembers = (first, second) => ({
      ...call({ text: 'Hello?', ...second }, agent(HELLO)),
      actor_id: 'z',
      ...first,
    });
    expect(await send(withMembers(), FIRST)).toHaveLength(2);
    expect(await send(withMembers(ofCall, ofTurn))).toEqual([]);
  });

  test('is still rejected for a fault in what is new', async () => {
    const send = ledger();
    await send(call(agent(HELLO)), FIRST);
    expect(await send(call(agent(HELLO), { role: 'Rep', text: 'Yes.' }))).toEqual(['rejected']);
  });
});
