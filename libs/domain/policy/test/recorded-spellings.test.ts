import { camelCase, omit } from 'es-toolkit';
import { requestsOf } from '#lib/domain/policy';
import { aRecord, recorded } from './streams.js';

const rekeyed = (value, rename) =>
  JSON.parse(JSON.stringify(value), (_, member) =>
    member?.constructor === Object
      ? Object.fromEntries(Object.entries(member).map(([key, each]) => [rename(key), each]))
      : member,
  );
const stageOf = (event) => omit(requestsOf([event]).requests[0].stages[0], ['event']);

const violation = { rule_id: 'IDG-01', severity: 'critical', description: 'None.' };
const CLEAN = aRecord(1, { boundary_violations: [violation], partial_failure: true });
const LOOSE = aRecord(
  1,
  {
    event_type: 'Policy',
    timestamp: '03/05/2026 10:00:01',
    state_after: 'disclosed',
    replay_mode: 'LIVE',
    external_calls_cached: 'TRUE',
    partial_failure: 'yes',
    boundary_violations: [{ ...violation, rule_id: 'idg01', severity: 'Critical' }],
  },
  { action: 'continue ai', reason_code: 'idg01_disclosure_confirmed' },
);

test.each([
  ['camel case', rekeyed(CLEAN, camelCase)],
  ['capitals and spaces', rekeyed(LOOSE, (key) => key.toUpperCase().replaceAll('_', ' '))],
])('an event in %s is read as a clean one, and stored as received', (_, value) => {
  const [[clean], [event]] = [recorded([CLEAN]), recorded([value], { dateOrder: 'dmy' })];
  expect(omit(event, ['data', 'details', 'salt'])).toEqual(omit(clean, ['data', 'details', 'salt']));
  expect(stageOf(event)).toEqual(stageOf(clean));
  expect([JSON.parse(event.data), clean.details.spelling]).toEqual([value, undefined]);
});

test('a date that could be two days is rejected, with the flag that settles it', () => {
  expect(recorded([LOOSE])[0].details.fault.message).toMatch(/2026-05-03 or 2026-03-05.*--date-order/);
});

test('an event that version 0.1.0 stored keeps its identity and its reading', () => {
  const [event] = recorded([LOOSE], { dateOrder: 'dmy' });
  expect(event.identity).toBe('["r1","Policy"]');
  expect(stageOf(event).record.policy_decision.action).toBe('CONTINUE_AI');
  expect(stageOf({ ...event, details: {} }).record.policy_decision.action).toBeNull();
});
