import fc from 'fast-check';
import { wholeSession } from '#lib/domain/answers';
import { foldSession } from '#lib/domain/policy';
import { distributionOf } from '#lib/domain/policy';
import { agent, aRecord, ASKS_FOR_DATA, caller, decided, HELLO, recorded, second } from '../../policy/test/streams.js';

function of(events) {
  const { session, turns } = wholeSession(foldSession('s', events, new Map()));
  return { ...session, turns, violations: turns.flatMap(({ violations }) => violations) };
}

test('a compliant call shows when it began and disclosed', () => {
  const session = of(
    decided([caller('Hello?', { timestamp: second(0) }), agent(HELLO, { timestamp: second(4) }), agent(ASKS_FOR_DATA)]),
  );
  expect(session).toMatchObject({
    startedAt: second(0),
    disclosure: { how: 'SPOKEN', secondsFromStart: 4 },
    disclosedBeforeProtectedData: true,
    optOutRequested: false,
    violations: [],
  });
});

test('what the evidence does not say is null', () => {
  expect(of(decided([caller('Hello?'), agent(HELLO, { timestamp: second(4) })]))).toMatchObject({
    startedAt: null,
    disclosure: { secondsFromStart: null },
    disclosedBeforeProtectedData: null,
  });
  expect(of(recorded([aRecord(1)])).optOutRequested).toBeNull();
});

test('a forced disclosure does not precede the data of its own turn', () => {
  const session = of(decided([agent(ASKS_FOR_DATA)], 'decisions'));
  expect(session).toMatchObject({ disclosure: { how: 'FORCED' }, disclosedBeforeProtectedData: false });
  expect(session.violations.map(({ control }) => control)).toEqual(['IDG-01', 'PDX-01']);
});

test('a disclosure that is dated after the data did not precede it', () => {
  const withData = (at) =>
    recorded([aRecord(5, { healthcare_governance: { disclosure_timestamp: at, phi_accessed: ['npi'] } })]);
  expect(of(withData(second(9))).disclosedBeforeProtectedData).toBe(false);
  expect(of(withData(second(5))).disclosedBeforeProtectedData).toBe(true);
});

test('requests for a human and opt-outs come with what followed', () => {
  const session = of(
    decided([
      agent(HELLO),
      caller('Please do not call us again.'),
      caller('I want to speak to a human.', { escalation_path_available: false }),
    ]),
  );
  expect(session.optOuts).toMatchObject([{ turn: { requestId: 'r2' }, turnsAfter: 1 }]);
  expect(session.humanRequests).toMatchObject([{ turn: { requestId: 'r3' }, outcome: 'NO_PATH' }]);
});

test('an escalation that later records repeat is one request', () => {
  const healthcare_governance = { escalation_timestamp: second(1), escalation_outcome: 'connected' };
  const events = recorded([
    aRecord(1, { healthcare_governance }, { action: 'ESCALATE_HUMAN' }),
    aRecord(2, { healthcare_governance }),
  ]);
  expect(of(events).humanRequests).toMatchObject([{ turn: { requestId: 'r1' }, outcome: 'HONORED' }]);
});

test('stages are one turn in any order, and a gap that they share counts once', () => {
  const stage = (event_type) => aRecord(1, { event_type, actor_id: null, policy_decision: null });
  const events = recorded([stage('INGEST'), aRecord(1, { actor_id: null }), stage('PERSIST'), aRecord(2)]);
  fc.assert(
    fc.property(fc.shuffledSubarray(events, { minLength: 4 }), (shuffled) => {
      const { turns, violations } = of(shuffled);
      expect(turns.map(({ stages }) => stages)).toEqual([['INGEST', 'POLICY', 'PERSIST'], ['POLICY']]);
      expect(violations).toMatchObject([{ control: 'ATR-01', severity: 'critical', reportedDescription: null }]);
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('conflicts are left out, and unreadable events are named', () => {
  const [first, next] = decided([agent(HELLO), agent('Thanks.')]);
  const session = of([first, { ...next, conflictsWith: first.id }, { ...next, id: 'broken', data: Buffer.from('{') }]);
  expect(session).toMatchObject({ turns: [{ requestId: 'r1' }], unreadableEventIds: ['broken'] });
});

test.each([{ actor_id: 'a\0' }, { reason_code: '\ud800' }, { controls: [{ violations: [null] }] }])(
  'a forged trace with %j is unreadable, since no row could hold it',
  (fields) => {
    const [event] = decided([agent(HELLO)]);
    const data = Buffer.from(JSON.stringify({ ...JSON.parse(event.data), ...fields }));
    expect(of([{ ...event, data }])).toMatchObject({ unreadableEventIds: [event.id], replay: { status: 'FAIL' } });
  },
);

test('a distribution of nothing has no rates', () => {
  expect(distributionOf({})).toMatchObject({ turns: 0, partialFailureRate: null, timeToDisclosure: null });
});
