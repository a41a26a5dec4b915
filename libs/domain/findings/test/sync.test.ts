import { hasRoom, intendedLink, leftLink, lostLink, planOf, readBack, readyAt, routeOf } from '#lib/domain/findings';

const day = (n) => `2026-01-0${n}T00:00:00.000Z`;
const to = { project: 'team/product', labels: [] };
const aRoute = (fields = {}) => ({
  name: 'main',
  match: {},
  tracker: 'forge',
  to,
  start: null,
  maxNewPerDay: 2,
  ...fields,
});
const elsewhere = (fields = {}) => aRoute({ name: 'harness', to: { ...to, project: 'team/harness' }, ...fields });
const aFinding = ({ at = day(2), ...fields } = {}) => ({
  rule: 'CERT_SCENARIO_FAILED',
  subject: { release: 'v1' },
  source: 'CAMPAIGNS',
  status: 'OPEN',
  severity: 'HIGH',
  class: 'NEEDS_REVIEW',
  occurrenceCount: 1,
  latest: { at },
  evidenceReceivedAt: null,
  latestReceivedAt: null,
  triage: [],
  ...fields,
});
const shown = { title: 'A title', digest: 'same', latestAt: day(2), occurrences: 1, at: day(3) };
const issue = { project: to.project, key: '7', url: null };
const intent = intendedLink(aRoute(), shown, null);
const open = { ...intent, issue, state: 'OPEN', pending: null, placed: true };
const closed = { ...open, state: 'CLOSED' };
const closedByPerson = { ...closed, closedByPerson: true };
const deleted = { ...closedByPerson, state: 'DELETED' };
const keptOpen = { ...open, keptOpenAgainst: 'RESOLVED' };
const under = (parent) => aRoute({ to: { ...to, parent } });
const unplaced = { ...open, to: under('3').to, placed: false, fullParent: '3' };
const resolved = aFinding({ status: 'RESOLVED' });
const newer = aFinding({ at: day(4), occurrenceCount: 2 });
const situation = (fields) => ({
  finding: aFinding(),
  link: null,
  route: aRoute(),
  room: true,
  digest: 'same',
  ...fields,
});

test.each([
  ['a routed finding', {}, 'CREATE'],
  ['no route', { route: null }, 'NONE'],
  ['already resolved', { finding: resolved }, 'NONE'],
  ['WONT_FIX from the start', { finding: aFinding({ class: 'WONT_FIX' }) }, 'NONE'],
  ['last seen before the start', { route: aRoute({ start: day(3) }) }, 'NONE'],
  ['last seen at the start', { route: aRoute({ start: day(2) }) }, 'CREATE'],
  ['undated, with a start', { route: aRoute({ start: day(1) }), finding: aFinding({ at: null }) }, 'NONE'],
  ['the cap is reached', { room: false }, 'NONE'],
  ['nothing changed', { link: open }, 'NONE'],
  ['changed', { link: open, digest: 'other' }, 'UPDATE'],
  [
    'changed, with its route gone and the cap reached',
    { link: open, digest: 'other', route: null, room: false },
    'UPDATE',
  ],
  ['not yet under its parent', { link: { ...open, placed: false } }, 'PLACE'],
  ['its parent was full', { link: unplaced, route: under('3') }, 'NONE'],
  ['that, and no route', { link: unplaced, route: null }, 'NONE'],
  ['that, and the route names another', { link: unplaced, route: under('4') }, 'PLACE'],
  ['resolved', { link: open, finding: resolved }, 'CLOSE'],
  ['WONT_FIX, which has no route', { link: open, route: null, finding: aFinding({ class: 'WONT_FIX' }) }, 'CLOSE'],
  ['its evidence was retracted', { link: open, finding: null, route: null }, 'CLOSE'],
  ['back after the sync closed it', { link: closed }, 'REOPEN'],
  ['WONT_FIX, and back', { link: closed, finding: { ...newer, class: 'WONT_FIX' } }, 'NONE'],
  ['closed by a person', { link: closedByPerson, digest: 'other' }, 'NONE'],
  [
    'that, and an older occurrence',
    { link: closedByPerson, finding: aFinding({ occurrenceCount: 2, at: day(1) }) },
    'NONE',
  ],
  ['that, and an old one imported', { link: closedByPerson, finding: aFinding({ occurrenceCount: 2 }) }, 'NONE'],
  ['that, and a newer occurrence', { link: closedByPerson, finding: newer }, 'REOPEN'],
  ['that, and another route', { link: closedByPerson, route: elsewhere() }, 'NONE'],
  ['deleted', { link: deleted }, 'NONE'],
  ['deleted, and a newer occurrence', { link: deleted, finding: newer }, 'CREATE'],
  ['reopened by a person', { link: keptOpen, finding: resolved }, 'NONE'],
  ['that, and then WONT_FIX', { link: keptOpen, finding: aFinding({ class: 'WONT_FIX' }) }, 'CLOSE'],
  ['routed elsewhere', { link: open, route: elsewhere() }, 'MOVE'],
  ['routed elsewhere, where there is no room', { link: open, route: elsewhere(), room: false }, 'NONE'],
  ['routed to the same project', { link: open, route: aRoute({ name: 'other' }) }, 'NONE'],
  ['transferred by a person', { link: { ...open, issue: { ...issue, project: 'team/other' } } }, 'NONE'],
  [
    'that, and the route corrected',
    { link: { ...open, issue: { ...issue, project: 'team/harness' } }, route: elsewhere() },
    'NONE',
  ],
  ['routed there in another case', { link: open, route: aRoute({ to: { ...to, project: 'Team/Product' } }) }, 'NONE'],
  ['its project is gone', { link: lostLink(open), route: elsewhere() }, 'CREATE'],
  ["that, after a person's close", { link: lostLink(closedByPerson), route: elsewhere() }, 'NONE'],
  ['that, and routed back', { link: lostLink(open) }, 'REOPEN'],
  ['routed back', { link: leftLink(closed), room: false }, 'REOPEN'],
])('%s', (_, fields, action) => {
  expect(planOf(situation(fields)).action).toBe(action);
});

test('the first route that matches in every part applies', () => {
  const routes = [
    aRoute({ name: 'a', match: { class: ['HARNESS_DEFECT'] } }),
    aRoute({ name: 'b', match: { severity: ['HIGH'], release: ['v2'] } }),
    aRoute({ name: 'c', match: { severity: ['HIGH'] } }),
  ];
  const names = [
    { class: 'HARNESS_DEFECT' },
    { subject: { release: 'v2' } },
    { subject: {} },
    { severity: 'MEDIUM' },
  ].map((fields) => routeOf(routes, aFinding(fields))?.name);
  expect(names).toEqual(['a', 'b', 'c', undefined]);
});

test("a cap counts the route's issues and intents of the last day", () => {
  const room = (links, at = day(3)) => hasRoom(aRoute(), links, Date.parse(at));
  expect(room([closed, intent])).toBe(false);
  expect(room([closed, intent], day(4))).toBe(true);
  expect(room([closed, { ...intent, pending: null }, { ...open, route: 'other' }])).toBe(true);
});

test('an old intent keeps its room while it may yet make an issue', () => {
  const room = (route) => hasRoom(route, [intent, intent], Date.parse(day(9)));
  expect([room(aRoute()), room(elsewhere({ name: 'main' }))]).toEqual([false, true]);
});

test.each([
  ['never arrived', 2, { open: true, reopenings: 2 }, { state: 'OPEN', pending: 'CLOSE' }],
  ['arrived', 2, { open: false, reopenings: 2 }, { state: 'CLOSED', closedByPerson: false }],
  ['was undone', 2, { open: true, reopenings: 3 }, { state: 'OPEN', pending: null, keptOpenAgainst: 'RESOLVED' }],
  ['was undone and done again', 2, { open: false, reopenings: 3 }, { state: 'CLOSED', closedByPerson: true }],
  ['has no count', null, { open: true, reopenings: 3 }, { state: 'OPEN', pending: 'CLOSE' }],
])('an unanswered close that %s', (_, reopenings, remote, expected) => {
  const closing = { ...open, pending: 'CLOSE', reopenings };
  expect(readBack(closing, { ...issue, ...remote }, resolved)?.link ?? closing).toMatchObject(expected);
});

test("a change that was not intended is a person's", () => {
  const after = (link, remote, finding = aFinding()) =>
    readBack(link, remote && { ...issue, ...remote }, finding)?.link;
  expect(after(open, { open: true })).toBeUndefined();
  expect(after(open, { open: false })).toEqual(closedByPerson);
  expect(after({ ...open, pending: 'CLOSE' }, { open: false })).toEqual(closed);
  expect(after(closed, { open: true }, resolved)).toEqual(keptOpen);
  expect(after({ ...closed, pending: 'REOPEN' }, { open: true }, resolved)).toEqual(open);
  expect(after(open, null)).toEqual(deleted);
  expect(after(open, { open: true, key: '8' }).issue.key).toBe('8');
});

describe('an issue that was closed on day 6', () => {
  const remote = { ...issue, open: false, closedAt: day(6) };
  const received = (n, fields = {}) => ({ ...newer, latestReceivedAt: day(n), ...fields });
  const reopening = { ...closed, pending: 'REOPEN', closedAt: day(3) };

  test.each([
    ['an occurrence that it did not show yet', open, received(5), 'NONE'],
    ['that, and an old campaign after the close', open, received(5, { evidenceReceivedAt: day(7) }), 'NONE'],
    ['an occurrence received after the close', open, received(7), 'REOPEN'],
    ['a session before the close', open, aFinding({ at: day(5) }), 'NONE'],
    ['a session after the close', open, aFinding({ at: day(7) }), 'REOPEN'],
    ['a reopening whose reply was lost', reopening, received(5), 'NONE'],
    ['that, and an occurrence after the close', reopening, received(7), 'REOPEN'],
    ['a reopening that never arrived', { ...reopening, closedAt: day(6) }, received(5), 'REOPEN'],
  ])('%s', (_, before, finding, action) => {
    const link = readBack(before, remote, finding)?.link ?? before;
    expect(planOf(situation({ link, finding })).action).toBe(action);
  });

  test('stays closed for a late file of an earlier campaign, and for an occurrence that is derived late', () => {
    const planAfter = (known, finding) =>
      planOf(situation({ link: readBack(open, remote, known).link, finding })).action;
    expect(planAfter(received(5), received(7))).toBe('NONE');
    expect(planAfter(aFinding(), received(5))).toBe('NONE');
    expect(planAfter(received(5), received(7, { latest: { at: day(5) } }))).toBe('REOPEN');
  });
});

describe('an issue about calls, which showed one call on day 3', () => {
  const closedOn5 = { ...closedByPerson, closedAt: day(5) };
  const reopened = (n) => ({ resolvedThrough: null, reopened: true, at: day(n) });
  const resolve = (n) => ({ resolvedThrough: day(2), at: day(n) });

  test.each([
    ['a close holds with no news', closedOn5, {}, 'NONE'],
    ['and against a call that came before it', closedOn5, { occurrenceCount: 2, latestReceivedAt: day(4) }, 'NONE'],
    ['a late call with an old date ends it', closedOn5, { occurrenceCount: 2, latestReceivedAt: day(6) }, 'REOPEN'],
    ['also when another was retracted', closedOn5, { latestReceivedAt: day(6) }, 'REOPEN'],
    ['and makes a deleted issue anew', deleted, { latestReceivedAt: day(6) }, 'CREATE'],
    ['a reopen undoes the close of a sync', closed, { triage: [resolve(3), reopened(4)] }, 'REOPEN'],
    ["and a person's earlier close", closedOn5, { triage: [resolve(4), reopened(6)] }, 'REOPEN'],
    ['but not a later one', closedOn5, { triage: [resolve(3), reopened(4)] }, 'NONE'],
    ['nor a deletion after it was shown', deleted, { triage: [resolve(2), reopened(2)] }, 'NONE'],
  ])('%s', (_, link, fields, action) => {
    const finding = aFinding({ source: 'SESSIONS', latestReceivedAt: day(2), ...fields });
    expect(planOf(situation({ link, finding })).action).toBe(action);
  });
});

test('the worker waits for quiet but not for ever, and spaces only the updates of session findings', () => {
  const pace = { syncQuietMs: 5, syncMaxWaitMs: 60, syncSessionUpdateMs: 30 };
  const now = Date.parse(day(3));
  const wait = (fields, action, dueSince = now) =>
    readyAt(situation({ link: open, finding: aFinding(fields) }), { action }, dueSince, pace) - now;
  expect(wait({ evidenceReceivedAt: day(3) }, 'CREATE')).toBe(5);
  expect(wait({ evidenceReceivedAt: day(3) }, 'CREATE', now - 60)).toBe(0);
  expect(readyAt(situation({ link: open, finding: null }), { action: 'CLOSE' }, now, pace) - now).toBe(5);
  expect(wait({ source: 'SESSIONS' }, 'UPDATE')).toBe(30);
  expect(wait({ source: 'SESSIONS' }, 'CLOSE')).toBeLessThan(0);
});
