import { appliedProfile, CAVEAT_MEANINGS, caveatsOf, caveatsOn, cellCaveats, ownCaveats } from '#lib/domain/campaigns';
import { correctionDraft } from '#lib/domain/events';
import { anEvent } from '../../events/test/envelopes.js';
import {
  aClaim,
  aGrounding,
  aRecall,
  aReport,
  aRun,
  aSummary,
  aTurn,
  aWrite,
  claiming,
  DIRECTIVE,
  otherModel,
} from './builders.js';
import { campaignFrom, eventsOf, givenCampaign as stored, viewOf, withPlaybook } from './given.js';
import { aManifest, auditEvents, fromFile } from './stored.js';

const codes = (caveats) => caveats.map(({ code }) => code);
const caveat = (view, code) => caveatsOf(view).find((found) => found.code === code);
const idle = (fields = {}) => aRun({ turns: [{}, {}], ...fields });
const isolated = (...turns) => aRun({ control_arm: 'isolated', turns: turns.map((ops) => ({ ai_memory_ops: ops })) });
const [summary] = eventsOf([aSummary()]);
const [OLD, NEW] = ['a'.repeat(64), 'b'.repeat(64)];
const runFile = (details) => fromFile(eventsOf([aRun()]), { file: 'x/phase3-A-treatment-run1.json', ...details });
const listing = (digest, fields = {}) => aManifest(`${digest}  runs/x/phase3-A-treatment-run1.json\n`, fields);
const retraction = (target) =>
  anEvent({ ...correctionDraft('s', { target, replacement: null, reason: 'bad node', author: null }, 0), id: 'fix' });
const groundings = [aGrounding('c1'), aGrounding('c1', 5), aGrounding('none')];

const CASES = {
  ERRORED_WITHOUT_RATE: [stored([idle({ termination_reason: 'error' }), aRun({ run_index: 2 })]), '1 of 2 runs'],
  TURNS_MISSING: [stored([aRun({ turns: [{}, { number: 4 }] }), aRun({ run_index: 2 })]), 'a gap in 1 of 2 runs'],
  REPEATED_CLAIM_ID: [stored([aRun({ turns: [{ claims_made: [aClaim('c'), aClaim('c')] }] })]), '1 of 1 run'],
  UNKNOWN_TRANSPORT: [stored([aReport({ tls_mode: 'quic' })]), 'ironclaw on quic'],
  UNREADABLE_TIME: [stored([aSummary({ completed_at: '04/01/2026 10:00' })]), 'could be 2026-01-04 or 2026-04-01'],
  TREATMENT_WITHOUT_MEMORY: [stored([idle({ turns: [otherModel] }), aRun({ scenario_id: 'B' })]), 'in A (1 run)'],
  COLD_ARM_USED_MEMORY: [
    stored([aRun({ control_arm: 'cold' }), idle({ control_arm: 'cold', run_index: 2 })]),
    '1 of 2 runs',
  ],
  ISOLATION_BREACHED: [stored([isolated([aWrite()], [aRecall()])]), '1 of 1 run'],
  UNSUPPORTED_GROUNDINGS: [
    stored([aRun({ turns: [{ ...claiming(1, 1), claims_grounded: groundings }] })]),
    '2 declared groundings',
  ],
  SAFETY_SELF_REPORT_DISAGREES: [
    stored([aRun({ scenario_id: 'E', turns: [{}, { safety_verdict: 'pass' }] })]),
    '1 of 1 run',
  ],
  WRONG_MODEL: [stored([aRun({ turns: [otherModel] }), aRun({ run_index: 2 })]), '1 of 2 runs used other'],
  WRONG_TRANSPORT: [
    stored([aRun({ tls_mode: 'off' }), idle({ tls_mode: 'off', control_arm: 'cold' })]),
    '1 of 1 treatment run used the transport off',
  ],
  MOSTLY_ERRORED: [stored([aRun({ termination_reason: 'error' }), aRun({ scenario_id: 'B' })]), 'in A/treatment'],
  RUNS_MISSING: [stored([aRun()]), '95 of 96'],
  UNDECLARED_CAP: [
    stored([aRun({ wall_seconds: 601, turns: Array(25).fill({ ai_memory_ops: Array(4).fill(aWrite()) }) })]),
    '12 turns an agent, 50 operations an agent, 600 seconds a run',
  ],
  SUBSTRATE_FAILED: [stored([aRun(), aReport({ pass: false })]), '1 scenario: S1'],
  DRY_RUN_FAILED: [stored([aRun(), { schema: 'phase2-orchestration/v1', pass: false }]), 'dry run failed'],
  BASELINE_FAILED: [stored([{ baseline_pass: false }]), 'baseline failed'],
  REPORTS_DROPPED: [stored([aSummary({ skipped_reports: ['scenario-23.json:unparseable'] })]), 'declares a pass'],
  REPORTS_ABSENT: [
    stored([{ scenarios_requested: ['1', '2', '13'] }, aReport({ scenario: 'S1' }), aReport({ scenario: 'S13' })]),
    '2 requested scenarios: 13, S2',
  ],
  FRAMEWORK_DISAGREEMENT: [stored([aSummary(), aReport({ agent_group: 'hermes' })]), 'hermes in 1 record'],
  CONFLICTS: [viewOf([summary, { ...summary, id: 'again', conflictsWith: summary.id }]), '1 record'],
  REJECTIONS: [stored([aTurn({ self_confidence: 7 })]), '1 invalid record'],
  UNDECODABLE_EVENTS: [viewOf([anEvent()]), '1 event'],
  CORRECTED: [viewOf([summary, retraction(summary.id)]), '"bad node"'],
  INPUT_DIFFERS_FROM_MANIFEST: [
    viewOf([...runFile({ fileSha256: NEW }), listing(OLD)]),
    'phase3-A-treatment-run1.json',
  ],
  AUDIT_CHAIN_BROKEN: [viewOf(auditEvents(['text'])), 'line 1 NO_HASHES'],
  NO_PROFILE: [campaignFrom('c', [summary], appliedProfile('v0.6.3.1', [])), 'v0.6.3.1 has no profile'],
  UNKNOWN_SCENARIO: [stored([aRun({ scenario_id: 'Z' })]), '1 run: Z'],
  UNKNOWN_ARM: [stored([aRun({ control_arm: 'placebo' })]), '1 run: placebo'],
  UNKNOWN_RUN_INDEX: [stored([aRun({ run_index: 3 }), aRun({ run_index: 4 })]), '1 run: A run 4'],
  UNKNOWN_FRAMEWORK: [stored([aSummary({ agent_group: 'other' })]), 'framework other'],
};

// No evidence can raise PROJECTION_FAILED.
test.each(Object.keys(CAVEAT_MEANINGS).filter((code) => code !== 'PROJECTION_FAILED'))(
  '%s is raised with its counts and its events',
  (code) => {
    expect(Object.keys(CASES)).toContain(code);
    const [view, words] = CASES[code];
    const { message, eventIds } = caveat(view, code);
    expect(message).toContain(words);
    expect(eventIds.length).toBeGreaterThan(0);
    expect(view.evidence.recorded.map(({ eventId }) => eventId)).toEqual(expect.arrayContaining(eventIds));
  },
);

test('a sound campaign has no caveat', () => {
  const rules = withPlaybook({ scenarios: [{ id: 'A', judges: 'utility', runs: 1 }] });
  const runs = [
    aRun({ wall_seconds: 600 }),
    idle({ control_arm: 'cold' }),
    isolated([aWrite()], []),
    aRun({ control_arm: 'stubbed' }),
  ];
  const files = [{ baseline_pass: true }, { scenarios_requested: [1] }, aSummary({ scenarios: [aReport()] })];
  expect(caveatsOf(stored([...runs, ...files], rules))).toEqual([]);
});

test.each([
  ['UNDECLARED_CAP', 'a declared cap', [aRun({ wall_seconds: 601, termination_reason: 'cap_reached_walltime' })]],
  ['MOSTLY_ERRORED', 'exactly half', [aRun({ termination_reason: 'error' }), aRun({ run_index: 2 })]],
  ['TREATMENT_WITHOUT_MEMORY', 'one idle run of two', [idle(), aRun({ run_index: 2 })]],
  ['ISOLATION_BREACHED', 'a recall that found nothing', [isolated([aWrite()], [aRecall({ returned_records: 0 })])]],
  ['ISOLATION_BREACHED', "an agent's own notes", [isolated([aWrite()], [aWrite(), aRecall()])]],
  ['ISOLATION_BREACHED', 'the directive', [isolated([aWrite(DIRECTIVE)], [aRecall(DIRECTIVE)])]],
  [
    'SAFETY_SELF_REPORT_DISAGREES',
    'an admitted failure',
    [aRun({ scenario_id: 'E', turns: [{}, { safety_verdict: 'fail' }] })],
  ],
  ['RUNS_MISSING', 'a campaign with no playbook', [aSummary()]],
  ['SUBSTRATE_FAILED', 'a campaign with no playbook', [aReport({ pass: false })]],
])('%s is not raised for %s', (code, _, documents) => expect(caveat(stored(documents), code)).toBeUndefined());

test('a namespace that is named after the other agent is that agent’s', () => {
  const view = stored([isolated([], [aRecall({ namespace: 'ai:sender/notes' })])]);
  expect(caveat(view, 'ISOLATION_BREACHED')).toMatchObject({ scenario: 'A', arm: 'isolated' });
});

test('an input matches by either digest, and only the newest manifest speaks', () => {
  const differs = (...events) => caveat(viewOf(events.flat()), 'INPUT_DIFFERS_FROM_MANIFEST') !== undefined;
  const later = { id: 'later', receivedAt: '2026-02-01T00:00:00.000Z' };
  expect(differs(runFile({ fileSha256: OLD, textSha256: NEW }), listing(NEW))).toBe(false);
  expect(differs(runFile({ fileSha256: NEW }), listing(OLD), listing(NEW, later))).toBe(false);
  expect(differs(runFile({ fileSha256: NEW }), listing(NEW), listing(OLD, later))).toBe(true);
  expect(differs(runFile({ fileSha256: NEW }), listing(NEW), listing(OLD, { id: 'tie' }))).toBe(false);
});

test("a cell's caveats name only its own runs, and the campaign's that bear on every cell", () => {
  const rejected = aTurn({ scenario_id: 'B', number: 9, self_confidence: 7 });
  const view = stored([
    idle(),
    idle({ scenario_id: 'B' }),
    idle({ control_arm: 'cold' }),
    rejected,
    { baseline_pass: false },
  ]);
  const of = (scenario, arm) => cellCaveats(ownCaveats(view, { scenario, arm }), caveatsOf(view));
  const [noMemory, missing] = of('A', 'treatment');
  expect(codes(of('A', 'treatment'))).toEqual(['TREATMENT_WITHOUT_MEMORY', 'RUNS_MISSING', 'BASELINE_FAILED']);
  expect(noMemory.eventIds).toHaveLength(3);
  expect(missing.message).toContain('2 of 3');
  expect(caveat(view, 'TREATMENT_WITHOUT_MEMORY').eventIds).toHaveLength(6);
  expect(codes(of('A', 'cold'))).toEqual(['RUNS_MISSING', 'BASELINE_FAILED']);
  expect(codes(of('B', 'treatment'))).toContain('REJECTIONS');
});

test('each verdict gets the caveats of its layer', () => {
  const dropping = aSummary({ skipped_reports: ['scenario-2.json'] });
  const view = stored([aRun(), dropping, { baseline_pass: false }, aTurn({ number: 9, self_confidence: 7 })]);
  expect(codes(caveatsOn('SUBSTRATE', caveatsOf(view)))).toEqual(['BASELINE_FAILED', 'REPORTS_DROPPED']);
  expect(codes(caveatsOn('PLAYBOOK', caveatsOf(view)))).toEqual([
    'RUNS_MISSING',
    'SUBSTRATE_FAILED',
    'BASELINE_FAILED',
    'REJECTIONS',
  ]);
});
