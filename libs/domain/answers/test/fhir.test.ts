import { createRequire } from 'node:module';
import { fhirBundleOf, wholeSession } from '#lib/domain/answers';
import { foldSession } from '#lib/domain/policy';
import { BEYOND_THE_FORMAT, decidedEvents, recordedEvents, VARIED_SESSIONS } from '../../policy/test/stored-turns.js';

const require = createRequire(import.meta.url);
const { indexStructureDefinitionBundle, validateResource } = require('@medplum/core');
const { readJson } = require('@medplum/definitions');

beforeAll(() => {
  for (const name of ['types', 'resources']) indexStructureDefinitionBundle(readJson(`fhir/r4/profiles-${name}.json`));
});

const bundlesOf = (events) => wholeSession(foldSession('call-1', events, new Map())).turns.map(fhirBundleOf);

const FOREIGN = [
  { session_id: 'call-1', event_type: 'INGEST', actor_id: ' ' },
  {
    session_id: 'call-1',
    request_id: 'r1',
    event_type: 'POLICY',
    input_payload: { speech_text: 'marmalade' },
    policy_decision: { action: 'LOG_ONLY', reason_code: 'THEIRS', policy_version: 'their policy #2' },
    boundary_violations: [{ rule_id: 'DBC-01', severity: 'grave', description: 'It said "marmalade".' }],
  },
];

const everyBundle = () => [
  ...[...VARIED_SESSIONS, BEYOND_THE_FORMAT].flatMap((requests) => bundlesOf(decidedEvents(requests))),
  ...bundlesOf(recordedEvents(FOREIGN)),
];

test('an independent R4 validator finds nothing wrong with any bundle', () => {
  const bundles = everyBundle();
  expect(bundles.length).toBeGreaterThan(20);
  for (const bundle of bundles) expect(validateResource(bundle)).toEqual([]);
});

test.each([
  ['no source', { source: undefined }, /Missing required property.*source/],
  ['a time that is no instant', { recorded: '2026-01-10' }, /Invalid instant/],
  ['an unknown element', { speech: 'hello' }, /Invalid additional property/],
  ['an agent with no requestor', { agent: [{ name: 'dialer' }] }, /requestor/],
])('the validator rejects an AuditEvent with %s', (_, damage, complaint) => {
  const [bundle] = bundlesOf(decidedEvents([{ text: 'Morning.' }]));
  Object.assign(bundle.entry[0].resource, damage);
  expect(() => validateResource(JSON.parse(JSON.stringify(bundle)))).toThrow(complaint);
});

test('ids are stable, and do not collide although sessions share their request ids', () => {
  const ids = everyBundle().flatMap(({ id, entry }) => [id, ...entry.map(({ resource }) => resource.id)]);
  expect(new Set(ids).size).toBe(ids.length);
  const events = decidedEvents(VARIED_SESSIONS[0]);
  expect(bundlesOf(events)).toEqual(bundlesOf(events));
});

test('a bundle holds the decision and each violation, with their outcomes', () => {
  const turns = [
    { speaker: 'agent', text: 'Morning.' },
    { speaker: 'caller', text: 'Go on.' },
  ];
  const summaries = bundlesOf(decidedEvents(turns)).map(({ entry }) =>
    entry.map(({ resource }) => [resource.outcome, ...resource.subtype.map(({ code }) => code)].join(' ')),
  );
  expect(summaries).toEqual([
    ['8 decision DISCLOSE_IDENTITY IDG01_DISCLOSURE_MISSING', '8 violation IDG-01 critical'],
    ['0 decision CONTINUE_AI IDG01_DISCLOSURE_CONFIRMED'],
  ]);
});

test('no speech reaches a bundle, not even through a foreign description', () => {
  const decided = decidedEvents(
    [{ text: 'The password is marmalade.', identity_assertion_text: 'marmalade' }],
    'voice',
  );
  const bundles = bundlesOf([...decided, ...recordedEvents(FOREIGN)]);
  expect(bundles).toHaveLength(3);
  expect(JSON.stringify(bundles)).not.toContain('marmalade');
});
