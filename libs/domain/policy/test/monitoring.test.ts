import * as policy from '#lib/domain/policy';
import { anEvent } from '../../events/test/envelopes.js';
import { agent, ASKS_FOR_DATA, builtIn, caller, decided, HELLO, recorded, aRecord } from './streams.js';

const fold = (events) => policy.foldSession('s', events, new Map());
const statusOf = (events) => policy.callStatusOf(fold(events).session);
const ratesOf = (events) => policy.callRatesOf(policy.callShareOf(fold(events).session).whole);
const then = (events, draft, submitter) => [...events, anEvent({ ...draft, id: `act-${events.length}`, submitter })];
const review = (events, fields, submitter = 'ann') => {
  const request = { kind: 'DISPUTE', control: 'IDG-01', turn: null, reason: 'why', author: null, ...fields };
  return then(events, policy.reviewDraft(fold(events), request, false), submitter);
};
const ruling = (events, approved, submitter) =>
  policy.rulingDraft(fold(events).session.reviews.at(-1), { approved, reason: null, author: null }, submitter);
const approve = (events) => then(events, ruling(events, true, 'bo'), 'bo');

function imported(call, rules = builtIn) {
  const [value, text] = [{ id: 's', ...call }, ''];
  const document = { source: {}, line: 1, path: [], text, data: Buffer.from(text), value };
  const drafts = policy.finishedCallReader(() => rules).read(document);
  return drafts.map((draft, i) => anEvent({ ...draft, id: `event-${i}` }));
}

const undisclosed = decided([agent('Good morning.'), caller('Yes?'), agent('I am calling about a claim.')]);

test('a call counts once, however many turns violate', () => {
  expect(ratesOf(undisclosed)).toMatchObject({ judged: 1, violated: 1, rate: 1 });
});

test('a call begins at its own start, and all of it counts on that day', () => {
  const events = imported({ started_at: '2026-03-31T23:59:58Z', turns: [agent(HELLO, { seconds: 5 })] });
  const { session, turns } = fold(events);
  expect(policy.callShareOf(session).day).toBe('2026-03-31');
  expect([turns[0].at, policy.secondsToDisclosure(session.summary)]).toEqual(['2026-04-01T00:00:03.000Z', 5]);
});

test('a violation is that of the actor who spoke, and a turn with no actor goes to the last one named', () => {
  const turns = [caller('Hello?'), agent(HELLO, { actor_id: 'a' }), agent('Go on.', { actor_id: 'b' })];
  expect(statusOf(decided([...turns, agent('I am a real person.')])).conduct).toEqual([
    { actor: 'a', violated: [], reviewed: [] },
    { actor: 'b', violated: ['DBC-01'], reviewed: ['DBC-01'] },
  ]);
});

test.each([
  ['no speech', imported({ turns: [] }), 'NONE', /no speech/],
  ['only empty turns', imported({ turns: [agent(''), agent('<break/>')] }), 'NONE', /no speech/],
  [
    'a recorded turn with no decision',
    recorded([aRecord(1), aRecord(2, { policy_decision: null })]),
    'PARTIAL',
    /1 turn/,
  ],
])('a call with %s is in no rate', (_, events, coverage, reason) => {
  expect(statusOf(events)).toMatchObject({ coverage, coverageReason: expect.stringMatching(reason) });
  expect(ratesOf(events)).toMatchObject({ judged: 0, rate: null, notFullyRead: 1, violatedNotFullyRead: 0 });
});

test('redacted speech gives a caveat on PDX-01 alone', () => {
  const { controls } = ratesOf(imported({ turns: [agent(HELLO), caller('It is [PII].')] }));
  expect(controls.filter(({ caveat }) => caveat).map(({ control }) => control)).toEqual(['PDX-01']);
});

describe('a review', () => {
  test('counts once another principal approves it, and changes no decision', () => {
    const pending = review(undisclosed);
    expect(ratesOf(pending)).toMatchObject({ violatedAsReviewed: 1, underReview: 1 });
    expect(ratesOf(approve(pending))).toMatchObject({ violated: 1, violatedAsReviewed: 0, underReview: 0 });
    expect(ratesOf(then(pending, ruling(pending, false, 'ann'), 'ann'))).toMatchObject({
      violatedAsReviewed: 1,
      underReview: 0,
    });
  });

  test('is not approved by its own submitter, even if such an event is in the ledger', () => {
    const pending = review(undisclosed);
    expect(() => ruling(pending, true, 'ann')).toThrow(/another credential/);
    expect(fold(then(pending, ruling(pending, true, 'bo'), 'ann')).session.reviews[0].status).toBe('PENDING');
  });

  test("of one turn leaves the other turns' violations, and those that come later", () => {
    expect(statusOf(approve(review(undisclosed, { turn: 1 }))).reviewedControls).toEqual(['IDG-01']);
    const early = approve(review(undisclosed.slice(0, 1)));
    expect(statusOf(early).reviewedControls).toEqual([]);
    expect(statusOf([...early, ...undisclosed.slice(1)]).reviewedControls).toEqual(['IDG-01']);
  });

  test('is undone by the opposite review', () => {
    const added = approve(review(decided([agent(HELLO)]), { kind: 'ADDITION', control: 'eit-01' }));
    expect(statusOf(added)).toMatchObject({ violatedControls: [], reviewedControls: ['EIT-01'] });
    expect(statusOf(approve(review(added, { control: 'EIT-01' }))).reviewedControls).toEqual([]);
  });

  test.each([
    [{ control: 'EIT-01' }, /no violation of EIT-01/],
    [{ turn: 2 }, /Turn 2 .* no violation/],
    [{ turn: 9 }, /no turn 9/],
    [{ kind: 'ADDITION' }, /already has/],
    [{ kind: 'ADDITION', control: 'XYZ' }, /must be one of/],
    [{ reason: ' ' }, /needs a reason/],
  ])('with %j is refused', (fields, message) => {
    expect(() => review(undisclosed, fields)).toThrow(message);
  });
});

test('a backtest reads a call of the first policy as an import under the candidate would', () => {
  const turns = [
    agent(''),
    agent('Hello,'),
    agent(HELLO),
    caller('Yes?'),
    agent(ASKS_FOR_DATA),
    agent('I am not'),
    agent('automated.'),
  ];
  const events = imported({ turns }, policy.namedPolicy(policy.BUILT_IN_POLICIES[0]));
  const changes = policy.backtestSession('s', events, builtIn.rules).controls.filter(({ changed }) => changed);
  expect(changes).toMatchObject([
    { control: 'IDG-01', violatedBefore: 2, violatedAfter: 0 },
    { control: 'DBC-01', violatedBefore: 0, violatedAfter: 1 },
  ]);
});
