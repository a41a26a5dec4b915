import { foldSession, publicEventsOf, replaySession, STAGES } from '#lib/domain/policy';
import { tuningFiles } from '../../../../scripts/lib/released-policies.js';
import { decidedEvents, recordedEvents, VARIED_SESSIONS } from './stored-turns.js';
import { builtIn, registryWith } from './streams.js';

const registry = registryWith(builtIn);

function rendered(events) {
  const { turns } = foldSession('call-1', events, registry);
  return turns.flatMap(publicEventsOf);
}

test('a trace is six stages with stable, distinct version 4 ids', () => {
  const stored = decidedEvents([{ text: 'Morning.' }, { text: 'Morning.' }]);
  const events = rendered(stored);
  expect(events.map(({ event_type }) => event_type)).toEqual([...STAGES, ...STAGES]);
  expect(new Set(events.map(({ event_id }) => event_id)).size).toBe(12);
  for (const { event_id } of events)
    expect(event_id).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  expect(rendered(stored)).toEqual(events);
});

test('a forced disclosure is dated only after the decision that forced it', () => {
  const events = rendered(decidedEvents([{ text: 'Morning.' }, { text: 'Go on.' }]));
  const dated = events.map((event) => event.healthcare_governance.disclosure_timestamp !== null);
  expect(dated).toEqual([...Array(4).fill(false), ...Array(8).fill(true)]);
});

test.each(['decisions', 'voice', 'call'])('turns from the %s route replay as MATCH when posted back', (route) => {
  const calls = tuningFiles()
    .filter(({ path }) => !/tuning-[34]/.test(path))
    .flatMap(({ calls }) => calls)
    .map(({ utterances, escalationPathAvailable }) =>
      utterances.map(({ speaker, text }) => ({ speaker, text, escalation_path_available: escalationPathAvailable })),
    );
  for (const requests of [...VARIED_SESSIONS, ...calls]) {
    const copies = rendered(decidedEvents(requests, route)).map((event) => ({ ...event, session_id: 'copy' }));
    const { status, evaluated, events } = replaySession('copy', recordedEvents(copies), registry, null);
    const differences = events.flatMap((event) => event.differences);
    expect({ requests, status, evaluated, differences }).toEqual({
      requests,
      status: 'MATCH',
      evaluated: requests.length,
      differences: [],
    });
  }
});

test("another system's events come back as they were sent", () => {
  const record = { session_id: 'call-1', request_id: 'r1', event_type: 'INGEST', vendor_note: 'kept' };
  expect(rendered(recordedEvents([record]))).toEqual([record]);
});
