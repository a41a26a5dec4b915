import {
  appliedProfile,
  builtInProfile,
  campaignStream,
  draftCorrection,
  profileDraft,
  releaseStream,
} from '#lib/domain/campaigns';
import { anEvent } from '../../events/test/envelopes.js';
import { aReport, aRun, aSummary, CAMPAIGN, RELEASE } from './builders.js';
import { eventsOf, viewOf } from './given.js';
import { aRelease, FAIL, finished, onDay, PASS } from './releases.js';

const STREAM = campaignStream(CAMPAIGN);
const events = eventsOf([aReport(FAIL), aReport({ scenario: '2' }), aRun(), aSummary()]);
const [report, otherReport, , turn, run, summary] = events.map(({ id }) => id);
const conflict = (id, document, conflictsWith) => ({ ...eventsOf([document]).at(-1), id, conflictsWith });
const conflicted = [
  ...events,
  conflict('second', aReport(PASS), report),
  conflict('third', aReport({ pass: null }), report),
];

function correct(before, target, fields = {}, stream = STREAM) {
  const draft = draftCorrection(stream, before, {
    target,
    replacement: null,
    reason: 'Wrong.',
    author: null,
    ...fields,
  });
  if (before.some(({ identity }) => identity === draft.identity)) return before;
  return [...before, anEvent({ ...draft, id: `fix-${before.length}`, receivedAt: '2026-02-01T00:00:00.000Z' })];
}
const undo = (before) => correct(before, before.at(-1).id);
const statuses = (all) => viewOf(all).reports.map(({ status }) => status);

test('a retracted campaign leaves the verdicts, from then on, and keeps its evidence', () => {
  const older = finished('older', { S1: PASS }, { completed_at: onDay(1) });
  const shown = (campaign) => {
    const { substrateVerdict, nhiVerdict } = aRelease([older, campaign]);
    return [substrateVerdict.campaign.id, nhiVerdict.campaign?.id];
  };
  const retracted = viewOf(correct(events, null));
  expect(shown(retracted)).toEqual(['older', undefined]);
  expect(shown(retracted.asOf('2026-01-31T00:00:00.000Z'))).toEqual([CAMPAIGN, CAMPAIGN]);
  expect(retracted.reports).toHaveLength(2);
});

test('a retracted record no longer counts', () => {
  expect(statuses(correct(events, report))).toEqual(['PASSED']);
  expect(viewOf(correct(events, turn)).runs).toMatchObject([{ groundingRate: null, receiver: null }]);
  expect(viewOf(correct(events, run)).runs).toEqual([]);
  expect(viewOf(correct(events, summary)).finished).toBe(false);
});

test('a conflict counts only once it supersedes, and can be superseded in turn', () => {
  const superseded = correct(conflicted, report, { replacement: 'second' });
  expect(statuses(conflicted)[0]).toBe('FAILED');
  expect(viewOf(superseded).reports[0]).toMatchObject({ status: 'PASSED', eventIds: ['second'] });
  expect(statuses(correct(superseded, 'second', { replacement: 'third' }))[0]).toBe('SKIPPED');
  expect(() => correct(superseded, report, { replacement: 'third' })).toThrow('already superseded');
});

test('a superseded run file keeps its turns', () => {
  const all = [...events, conflict('rerun', aRun({ termination_reason: 'error' }), run)];
  expect(viewOf(correct(all, run, { replacement: 'rerun' })).runs).toMatchObject([
    { termination: 'error', groundingRate: 0.5 },
  ]);
});

test('a correction can be repeated, undone and made again', () => {
  const done = correct(events, report);
  expect(correct(done, report)).toBe(done);
  const redone = correct(undo(done), report);
  const states = [done, undo(done), undo(undo(done)), redone, undo(redone)];
  expect(states.map((all) => statuses(all).includes('FAILED'))).toEqual([false, true, false, false, true]);
});

test('a retracted profile gives way to the one before, and then to the default', () => {
  const stream = releaseStream(RELEASE);
  const both = [0, 1].map((revision) =>
    anEvent({ ...profileDraft({ ...builtInProfile, revision }), id: `p${revision}` }),
  );
  const one = correct(both, 'p1', {}, stream);
  const none = correct(one, 'p0', {}, stream);
  expect([both, one, none].map((all) => appliedProfile(RELEASE, all).eventId)).toEqual(['p1', 'p0', null]);
});

test.each([
  ['a blank reason', () => correct(events, report, { reason: ' ' }), 'needs a reason'],
  ['an event of another kind of stream', () => correct([], report, {}, 'ledger'), 'an evaluation or a release'],
  ['an event in its own place', () => correct(events, report, { replacement: report }), 'another event'],
  ['an unknown replacement', () => correct(events, report, { replacement: 'nothing' }), 'another event'],
  ['a replacement of another kind', () => correct(events, report, { replacement: summary }), 'same kind'],
  [
    'a retracted replacement',
    () => correct(correct(conflicted, 'second'), report, { replacement: 'second' }),
    'itself',
  ],
  ["another record's conflict", () => correct(conflicted, otherReport, { replacement: 'second' }), 'still stands'],
])('%s is refused', (_, request, message) => expect(request).toThrow(message));
