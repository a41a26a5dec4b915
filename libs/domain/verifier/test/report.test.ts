import { REPORT_LIMITS } from '#lib/domain/pages';
import { bundleEvent, compareStreams, REPORT_REVISION, Results } from '#lib/domain/verifier';
import { builtInProfile, profileDraft, RELEASE_SUMMARY } from '#lib/domain/campaigns';
import { correctionDraft, groupBy, REJECTION, sessionStream, sha256Hex } from '#lib/domain/events';
import { aRecord, recorded, V1 } from '../../policy/test/streams.js';
import { builtInPolicy, foldSession, policyDraft, reviewDraft } from '#lib/domain/policy';
import { aReport, aRun, aSummary, CAMPAIGN, claiming, RELEASE } from '../../campaigns/test/builders.js';
import { eventsOf } from '../../campaigns/test/given.js';
import { anEvent } from '../../events/test/envelopes.js';
import { decidedEvents } from '../../policy/test/stored-turns.js';

/** Old bundles are drawn again only by their own revision. For a new digest, raise REPORT_REVISION and add a line. */
const DIGESTS = {
  1: '174494f4140f22dec089ba72a7790f9b7aba666337c8031b5cd8b851f18c7030',
  2: 'ec6b9825723c488fc5c44c5e0de26b9a454c9bdbcc48ecb9677dbb19744682ef',
};

const MARKUP = '<img src=x onerror=alert(1)>';
const SPEECH = 'marmalade-zeppelin';

const policy = anEvent(policyDraft(builtInPolicy));
const profile = (fields = {}) => anEvent(profileDraft({ ...builtInProfile, ...fields }));
const summary = anEvent({ type: RELEASE_SUMMARY, stream: `release/${RELEASE}`, text: '{"verdict":"pass"}' });
const call = (session_id, text = 'I am an automated system.') =>
  decidedEvents([{ session_id, speaker: 'agent', text }]);
const diverging = (events) =>
  events.map((event) => ({ ...event, data: Buffer.from(String(event.data).replaceAll(V1, 'another@1')) }));
const campaign = (id, fields = {}, runs = []) => eventsOf([aSummary({ campaign_id: id, ...fields }), ...runs], id);
const runs = (fields = {}) =>
  [
    ['treatment', 1, 2],
    ['treatment', 2, 1],
    ['cold', 1, 0],
  ].map(([control_arm, run_index, grounded]) =>
    aRun({ control_arm, run_index, turns: [claiming(grounded, 3)], ...fields }),
  );

async function reportOf(events, redacted = false) {
  const results = new Results({
    scope: { kind: 'all' },
    exportId: 'export-1',
    origin: 'example.org/ledger',
    exporter: 'auditor',
    asOf: '2026-02-01T00:00:00.000Z',
    redacted,
  });
  const streams = [...groupBy(events, ({ stream }) => stream)].sort(([a], [b]) => compareStreams(a, b));
  for (const [stream, own] of streams)
    own.forEach((event, i) =>
      results.add(bundleEvent({ ...event, id: `${stream}#${i}`, streamPosition: i }, redacted)),
    );
  await results.finish();
  return results.report();
}

const headings = (html, kind) =>
  [...html.matchAll(new RegExp(`<h2><a [^>]*>${kind} ([^<]*)`, 'g'))].map(([, id]) => id);

const fixture = [
  policy,
  profile(),
  profile({ revision: 2, notClaimed: [MARKUP] }),
  summary,
  ...campaign(CAMPAIGN, { scenarios: [aReport({ pass: false, reasons: [MARKUP] })] }, runs({ scenario_id: '<b>' })),
  ...call(MARKUP, `The member ID is ${SPEECH} ${MARKUP}`),
  ...diverging(call('other')),
];

test('the same events give the bytes that this report revision is pinned to', async () => {
  const pages = [await reportOf(fixture), await reportOf(fixture, true)];
  expect(pages[0]).toMatch(/another profile registered[^]+Published verdict: pass[^]+<svg[^]+Timeline of 1 turn/);
  expect(sha256Hex(pages.join(''))).toBe(DIGESTS[REPORT_REVISION]);
});

test('markup stays text, nothing loads, and every link leads to a part of the page', async () => {
  const html = await reportOf(fixture);
  expect(html).toContain('Session &lt;img src=x');
  expect(html).toMatch(/<text[^>]*>&lt;b>/);
  expect(html).not.toMatch(/<(img|script|b)\b| style=/);
  const ids = [...html.matchAll(/ id="([^"]*)"/g)].map(([, id]) => `#${id}`);
  const links = [...html.matchAll(/ href="([^"]*)"/g)].map(([, href]) => href);
  expect(links.filter((link) => !ids.includes(link))).toEqual(['data:,']);
  expect(new Set(ids).size).toBe(ids.length);
});

test('a redacted report has no speech, and says what is withheld', async () => {
  expect(await reportOf(fixture)).toContain(SPEECH);
  const html = await reportOf(fixture, true);
  expect(html).not.toContain(SPEECH);
  expect(html).toMatch(/the content of 2 events is withheld.*Not shown or replayed: 2 sessions/);
});

test('of too many campaigns, the newest and the deciding are drawn', async () => {
  const others = Array.from({ length: REPORT_LIMITS.campaigns + 2 }, (_, i) =>
    campaign(`other-${i}`, { agent_group: 'unlisted', completed_at: `2026-01-20T10:${10 + i}:00Z` }),
  );
  const html = await reportOf([profile(), ...campaign('deciding', { scenarios: [aReport()] }), ...others.flat()]);
  const newest = others.map((_, i) => `other-${i}`).slice(2);
  expect(headings(html, 'Campaign')).toEqual([...newest.reverse(), 'deciding']);
  expect(html).toMatch(/This page shows 31 of 33.*results\/campaigns\//);
});

test('of too many sessions, those that do not replay come first, and a long one is only listed', async () => {
  const plain = Array.from({ length: REPORT_LIMITS.sessions }, (_, i) => call(`a-${i}`));
  const long = diverging(call('y')).map((event) => ({
    ...event,
    data: Buffer.concat([event.data, Buffer.alloc(REPORT_LIMITS.bytesOfASession, ' ')]),
  }));
  const html = await reportOf([policy, ...plain.flat(), ...long, ...diverging(call('z'))]);
  const drawn = headings(html, 'Session');
  expect([drawn[0], drawn.length]).toEqual(['z', REPORT_LIMITS.sessions - 1]);
  expect(html).toMatch(/This page shows 50 of 52.*>y<div><span class="none">too long to draw/);
});

test('a summary is not judged against a part of its release', async () => {
  const large = campaign('large', { padding: 'x'.repeat(REPORT_LIMITS.bytesHeld) });
  const html = await reportOf([profile(), summary, ...campaign('a'), ...large, ...campaign('z')]);
  expect(html).toContain('Its summaries are not checked here');
  expect(html).not.toContain('Published verdict');
});

test('rates count calls, and a call shows its coverage, its reviews and its withdrawal', async () => {
  const named = (events, id) => events.map((event) => ({ ...event, id: `${sessionStream(id)}#0` }));
  const lying = named(call('lying', 'I am an automated system. I am a real person.'), 'lying');
  const dispute = { kind: 'DISPUTE', control: 'DBC-01', turn: null, reason: MARKUP, author: null };
  const retraction = { target: null, replacement: null, reason: SPEECH, author: null };
  const events = [
    policy,
    ...lying,
    anEvent(reviewDraft(foldSession('lying', lying, new Map()), dispute, true)),
    ...call('clean'),
    ...call('gone'),
    anEvent(correctionDraft(sessionStream('gone'), retraction, 0)),
    ...recorded([aRecord(1), aRecord(2, { policy_decision: null })]),
  ];
  const text = (await reportOf(events)).replace(/(<[^>]*>\s*)+/g, ' ').replace(/ +/g, ' ');
  expect(text).toMatch(/Rates of the calls.* 2 1 \(50%\) 0 \(0%\).*1 retracted or superseded/);
  expect(text).toMatch(/ s ! partly read ○ MATCH unknown /);
  expect(text).toMatch(/Session lying Result: DBC-01; as reviewed none.*Dispute of DBC-01 in turn 1.*&lt;img/);
  expect(text).toMatch(new RegExp(`Session gone Result: withdrawn It is retracted.*${SPEECH}`));
  expect(await reportOf(events, true)).not.toContain(SPEECH);
});

test('a session with nothing to check is not shown as a match, and one of rejections is counted', async () => {
  const unchecked = recorded([aRecord(1, { event_type: 'INGEST', policy_decision: undefined })], {
    policyVersion: builtInPolicy.name,
  });
  const html = await reportOf([policy, ...unchecked, anEvent({ type: REJECTION, stream: 'session/broken' })]);
  expect(html).toContain('Of those that match, 1 had no decision to check');
  expect(html).toContain('Not shown: 1 session with only rejected records');
});
