import { correctionDraft } from '#lib/domain/events';
import {
  callNoticeOf,
  extendOccurrences,
  findingOf,
  occurrenceInSession,
  triageDraft,
  triageOf,
} from '#lib/domain/findings';
import { extendSession, foldSession, reviewDraft, rulingDraft } from '#lib/domain/policy';
import { anEvent } from '../../events/test/envelopes.js';
import {
  agent,
  aRecord,
  ASKS_FOR_DATA,
  builtIn,
  caller,
  decided,
  HELLO,
  recorded,
  registryWith,
} from '../../policy/test/streams.js';

const day = (n) => `2027-02-0${n}T00:00:00.000Z`;
const registry = registryWith(builtIn);
const CLAIMS_HUMAN = 'Yes, I am a real person.';
const SPANISH = 'Buenos días, ¿en qué puedo ayudarle?';

/** The nth event of a call is at position n, and is received on day n + 1. */
const placed = (events) =>
  events.map((event, n) => anEvent({ ...event, id: `event-${n}`, position: n, receivedAt: day(n + 1) }));
const fold = (events) => foldSession('s', placed(events), registry);
const occurrencesOf = (events) => extendOccurrences([], fold(events));
const shown = (events) => occurrencesOf(events).map(({ rule, subject }) => `${rule} ${subject.control ?? ''}`.trim());
const reviewed = (events, kind, control, unapproved = true) => [
  ...events,
  reviewDraft(fold(events), { kind, control, turn: null, reason: 'She said Zebulon.', author: null }, unapproved),
];
const corrected = (events, target) => [
  ...events,
  correctionDraft('session/s', { target, replacement: null, reason: 'Wrong.', author: null }, 0),
];
/** A major violation at position 2, and a critical one at 3. */
const majorThenCritical = decided([
  agent(HELLO),
  caller('Are you a robot?'),
  agent(CLAIMS_HUMAN),
  agent('One moment.', { deceptive_artifact_flags: ['fake_typing'] }),
]);

describe('occurrences', () => {
  test('every violation has one, which knows the event that began it', () => {
    expect(occurrencesOf(majorThenCritical)).toMatchObject([
      { rule: 'CRITICAL_VIOLATION', violation: { first: { position: 3 }, severities: ['critical'] } },
      { rule: 'MAJOR_VIOLATION', violation: { first: { position: 2 }, severities: ['major'] } },
    ]);
  });

  test.each([{ timestamp: '2026-06-01T00:00:10.000Z' }, {}])('a violation at %j is dated by its call', (time) => {
    const start = '2026-05-31T23:59:58.000Z';
    const occurrences = occurrencesOf(decided([agent(HELLO, { timestamp: start }), agent(CLAIMS_HUMAN, time)]));
    expect(occurrences.map(occurrenceInSession)).toMatchObject([{ at: start }]);
  });

  test('a dispute takes one away, and an addition gives one when it is approved', () => {
    expect(shown(reviewed(majorThenCritical, 'DISPUTE', 'DBC-01', false))).toHaveLength(2);
    expect(shown(reviewed(majorThenCritical, 'DISPUTE', 'DBC-01'))).toEqual([]);

    const pending = reviewed(decided([agent(HELLO)]), 'ADDITION', 'EIT-01', false);
    expect(shown(pending)).toEqual([]);
    const ruling = rulingDraft(
      fold(pending).session.reviews[0],
      { approved: true, reason: null, author: null },
      'other',
    );
    expect(occurrencesOf([...pending, { ...ruling, submitter: 'other' }])).toMatchObject([
      { rule: 'CRITICAL_VIOLATION', receivedAt: day(3), violation: { first: { position: 2 } } },
    ]);
  });

  test('a retracted call has none, and arrives anew when that is undone', () => {
    const retracted = corrected(decided([agent('Hello there.')]), null);
    expect(shown(retracted)).toEqual([]);
    expect(occurrencesOf(corrected(retracted, 'event-1'))).toMatchObject([
      { receivedAt: day(3), violation: { first: { position: 2 } } },
    ]);
  });

  test("a violation in a turn's late stage arrives with that stage", () => {
    const events = recorded([aRecord(1), aRecord(1, { event_type: 'PERSIST', policy_decision: null, actor_id: '' })]);
    expect(occurrencesOf(events).filter(({ violation }) => violation)).toMatchObject([
      { subject: { control: 'ATR-01' }, receivedAt: day(2), violation: { first: { position: 1 } } },
    ]);
  });

  test('a call arrives as unread with the turn that is not read, however its events are batched', () => {
    const events = placed(decided([agent(HELLO), caller(SPANISH), caller('Thank you very much.')]));
    // The stored note counts, and not what the detector says today.
    const trace = JSON.parse(events[1].data);
    trace.input.other_languages = [{ from: 0, to: SPANISH.length, language: 'es' }];
    events[1].data = Buffer.from(JSON.stringify(trace));
    expect(occurrencesOf(events).find(({ rule }) => rule === 'CALLS_NOT_READ')).toMatchObject({ receivedAt: day(2) });

    let step = fold(events.slice(0, 1));
    let occurrences = extendOccurrences([], step);
    expect(occurrences).toEqual([]);
    for (const event of events.slice(1)) {
      step = extendSession(step.session, [event], registry);
      occurrences = extendOccurrences(occurrences, step);
    }
    expect(new Set(occurrences)).toEqual(new Set(occurrencesOf(events)));
  });
});

describe('a finding with two calls, the last of day 2 and received on day 3', () => {
  const problem = {
    fingerprint: 'f',
    rule: 'CRITICAL_VIOLATION',
    subject: {},
    source: 'SESSIONS',
    status: 'OPEN',
    occurrenceCount: 2,
    latest: { at: day(2) },
    latestReceivedAt: day(3),
  };
  const request = { class: null, resolve: false, reason: 'Seen.', author: null };
  const after = (triage, fields) => [
    ...triage,
    ...triageOf([anEvent({ ...triageDraft({ ...problem, triage }, { ...request, ...fields }), receivedAt: day(5) })]),
  ];
  const resolved = after([], { resolve: true });
  const byOldVersion = resolved.map(({ known: _, ...triage }) => triage);
  const statusOf = (triage, changes = {}) => findingOf({ ...problem, ...changes }, triage).status;

  test.each([
    ['nothing new', {}, 'RESOLVED', 'RESOLVED'],
    ['a retraction', { occurrenceCount: 1, latest: { at: day(1) }, latestReceivedAt: day(1) }, 'RESOLVED', 'RESOLVED'],
    ['a late call with an old date', { occurrenceCount: 3, latestReceivedAt: day(6) }, 'REGRESSED', 'REGRESSED'],
    ['that, and a retraction', { latestReceivedAt: day(6) }, 'REGRESSED', 'REGRESSED'],
    ['a newer call that was in transit', { latest: { at: day(3) } }, 'REGRESSED', 'REGRESSED'],
    ['an older call that was in transit', { occurrenceCount: 3 }, 'REGRESSED', 'RESOLVED'],
  ])('after a resolve, and one that 0.1.0 stored: %s', (_, changes, ...statuses) => {
    expect([statusOf(resolved, changes), statusOf(byOldVersion, changes)]).toEqual(statuses);
  });

  test('a resolve outlasts a new class, and can be undone and made again', () => {
    const reopened = after(resolved, { reopen: true });
    const histories = [after(resolved, { class: 'WONT_FIX' }), reopened, after(reopened, { resolve: true })];
    expect(histories.map((triage) => statusOf(triage))).toEqual(['RESOLVED', 'OPEN', 'RESOLVED']);
    expect(triageDraft({ ...problem, triage: reopened }, { ...request, reopen: true })).toBeNull();
    expect(() => after([], { resolve: true, reopen: true })).toThrow('either resolve or reopen');
  });
});

describe("a call's notice", () => {
  /** For each event of the call at which it is due, its position and the severities that it lists. */
  function due(match, { start = day(1), triage = [] } = {}) {
    const occurrences = occurrencesOf(majorThenCritical).map((each) => ({ ...each, triage }));
    return [0, 1, 2, 3].flatMap((position) => {
      const notice = callNoticeOf({ position, sessionId: 's', occurrences }, { match }, start);
      return notice ? [[position, ...notice.violations.flatMap(({ severities }) => severities)]] : [];
    });
  }

  test('is due once, with the first violation that the route matches', () => {
    expect(due({})).toEqual([[2, 'major', 'critical']]);
    expect(due({ severity: ['HIGH'] })).toEqual([[3, 'critical']]);
    expect(due({ rule: ['CALLS_NOT_READ'] })).toEqual([]);
  });

  test('goes by arrival, for the start and for the class', () => {
    expect([due({}, { start: day(4) }), due({}, { start: day(5) })]).toEqual([[[3, 'critical']], []]);
    const triage = [{ class: 'WONT_FIX', at: day(4) }];
    expect(due({ class: ['NEEDS_REVIEW'] }, { triage })).toEqual([[2, 'major']]);
    expect(due({ class: ['WONT_FIX'] }, { triage })).toEqual([[3, 'critical']]);
  });

  test('lists 50 violations, counts the rest, and quotes no description', () => {
    const boundary_violations = Array.from({ length: 53 }, (_, i) => ({
      rule_id: `X-${i}`,
      severity: 'minor',
      description: ASKS_FOR_DATA,
    }));
    const occurrences = occurrencesOf(recorded([aRecord(1, { boundary_violations })]));
    const call = { position: 0, occurrences: occurrences.map((each) => ({ ...each, triage: [] })) };
    const notice = callNoticeOf(call, { match: {} }, day(1));
    expect([notice.violations.length, notice.violationsLeftOut]).toEqual([50, 3]);
    expect(JSON.stringify(notice)).not.toContain('member');
  });
});
