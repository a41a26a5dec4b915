import {
  checkEngineCase,
  checkHttpCase,
  pilotDistributionOf,
  labelsSchema,
  provenanceOf,
  contentOfCall,
  readCorpusCall,
  scoresOf,
  suiteCases,
  suiteItems,
} from '#lib/domain/policy';
import { builtIn as policy } from './streams.js';

const share = (count, of) => ({ count, of, rate: count / of });
const outcome = (labels, fired, audited = false) => ({
  id: 'c',
  labels: labelsSchema.parse(labels),
  fired,
  audited,
  fullyRead: true,
  actions: ['CONTINUE_AI'],
});
const row = (result, control) => result.controls.find((each) => each.control === control);

describe('scores', () => {
  const scores = scoresOf([
    outcome({ labels: ['IDG-01'] }, ['IDG-01', 'PDX-01']),
    outcome({ labels: ['IDG-01', 'EIT-01'] }, ['EIT-01']),
    outcome({ labels: ['ATR-01'] }, []),
    outcome({ labels: [] }, ['PDX-01', 'DBC-01']),
    outcome({ labels: [] }, []),
  ]);

  test('tell detections, false positives and stray firings apart', () => {
    expect(row(scores, 'IDG-01')).toMatchObject({
      detections: share(1, 2),
      falsePositives: share(0, 2),
      strayFirings: share(0, 1),
    });
    expect(row(scores, 'PDX-01')).toMatchObject({
      detections: null,
      falsePositives: share(1, 2),
      strayFirings: share(1, 3),
    });
    expect(scores).toMatchObject({
      detections: share(2, 3),
      compliantFlagged: share(1, 2),
      violatingFlagged: share(2, 2),
      exactCalls: share(1, 4),
    });
  });

  test('measure ATR-01 only on calls with audit fields', () => {
    expect(row(scores, 'ATR-01')).toMatchObject({
      labelled: 1,
      detections: null,
      falsePositives: null,
      strayFirings: null,
    });
    expect(scores.unmeasurableLabels).toBe(1);
    expect(row(scoresOf([outcome({ labels: ['ATR-01'] }, [], true)]), 'ATR-01').detections).toEqual(share(0, 1));
  });

  test('say nothing of a control with no column, or of compliant calls when there are none', () => {
    const partial = scoresOf([outcome({ idg01_violation: '1' }, ['IDG-01', 'DBC-01'])]);
    expect(row(partial, 'DBC-01').strayFirings).toBeNull();
    expect(partial.compliantFlagged).toBeNull();
  });

  test('a distribution counts calls and turns', () => {
    const distribution = pilotDistributionOf([outcome({}, ['DBC-01']), outcome({}, [])]);
    expect([distribution.flagged, row(distribution, 'DBC-01').flagged, row(distribution, 'ATR-01').flagged]).toEqual([
      share(1, 2),
      share(1, 2),
      null,
    ]);
    expect(distribution.actions.at(-1)).toEqual({ action: 'CONTINUE_AI', turns: share(2, 2) });
  });
});

describe('labels', () => {
  test.each([
    [{ expected_violations: ['pdx01'] }, ['PDX-01'], false],
    [{ idg01_violation: 'TRUE', eit01_violation: 1, dbc01_violation: '0.00E+00' }, ['IDG-01', 'EIT-01'], false],
    [{ idg01_violation: false }, [], true],
    [{ idg01_violation: null, scenario_type: 'Compliant' }, [], true],
    [{ idg01_violation: '0', scenario_type: 'edge' }, [], false],
  ])('%j', (given, violated, compliant) => expect(labelsSchema.parse(given)).toMatchObject({ violated, compliant }));

  test.each([{ labels: ['XYZ-01'] }, { idg01_violation: 'maybe' }, { labels: [], idg01_violation: true }])(
    '%j is refused',
    (given) => expect(labelsSchema.safeParse(given).success).toBe(false),
  );

  test('never reach the engine, though governance fields do', () => {
    const turn = { speech_text: 'Hello', deceptive_artifact_flags: ['typing'] };
    const bare = readCorpusCall({ scenario_id: 's', turns: [turn] }).call;
    const marked = readCorpusCall({
      scenario_id: 's',
      expected_violations: ['PDX-01'],
      turns: [{ ...turn, state: 'DISCLOSED', contains_phi: true }],
    }).call;
    expect(contentOfCall(marked).inputs).toEqual(contentOfCall(bare).inputs);
    expect(contentOfCall(bare)).toMatchObject({
      labels: null,
      inputs: [{ deceptive_artifact_flags: ['typing'], can_force_disclosure: false }],
    });
  });

  test('are part of the corpus digest, and order is not', () => {
    const digest = (...items) => provenanceOf(items, policy, 'x').corpus.digest;
    expect(digest({ labels: [] }, 2)).toBe(digest(2, { labels: [] }));
    expect(digest({ labels: [] }, 2)).not.toBe(digest({ labels: ['IDG-01'] }, 2));
  });
});

describe('a conformance case', () => {
  const passing = {
    test_id: 'early',
    nhid_test_ref: 'PDX-01',
    input_script: 'What is the member ID?',
    expected_policy_action: 'DENY_DATA',
    expected_reason_code: 'PDX01_PHI_GATE_TRIGGERED',
    expected_next_state: 'GATE_BLOCKED',
    expected_twiml_fallback: 'anything',
    expected_event_sequence: ['INGEST', 'POLICY'],
    expected_violations: [{ rule_id: 'PDX-01', severity: 'critical', description_contains: 'member_id' }],
  };
  const failures = (change) => {
    const [test] = suiteCases([{ ...passing, ...change }]);
    return test.malformed ? [test.malformed] : checkEngineCase(policy, test.engine);
  };

  test('passes when all of it holds', () => expect(failures({})).toEqual([]));

  test.each([
    [{ expected_policy_action: 'LOG_ONLY' }, 'got DENY_DATA'],
    [{ expected_reason_code: 'IDG01_DISCLOSURE_MISSING' }, 'got PDX01_PHI_GATE_TRIGGERED'],
    [{ expected_next_state: 'DISCLOSED' }, 'and GATE_BLOCKED'],
    [{ expected_twiml_fallback: null }, 'no fallback'],
    [{ expected_event_sequence: ['POLICY', 'INGEST'] }, 'in order'],
    [{ expected_violations: [] }, 'expected no violation'],
    [{ expected_violations: [{ rule_id: 'PDX-01', severity: 'minor' }] }, 'minor violation'],
    [{ expected_violations: [{ rule_id: 'PDX-01', description_contains: 'weather' }] }, 'weather'],
    [{ expected_latency: 1 }, 'unknown field'],
    [{ nhid_test_ref: 'NEW-01' }, 'malformed'],
    [{ input_event_overrides: { speaker: 'agent' } }, 'cannot override'],
  ])('fails with %j', (change, words) => expect(failures(change).join()).toContain(words));

  test('is anything but the metadata, and may not repeat an id', () => {
    const cases = suiteCases(suiteItems([{ suite_metadata: {} }, [passing, passing], 'stray']));
    expect(cases.map((test) => 'malformed' in test)).toEqual([false, true, true]);
  });

  test('fails over HTTP when the reply looks right and nothing was written', () => {
    const test = {
      expected_policy_action: null,
      expected_violations: [],
      expected_event_written: true,
      expected_twiml_returned: true,
      expected_http_status_max: 499,
    };
    expect(checkHttpCase(policy, test, { status: 200, body: '<Response></Response>', written: [] })).toEqual([
      'expected one event in the ledger, found 0',
    ]);
    expect(checkHttpCase(policy, test, { status: 500, body: '', written: [null] })).toEqual([
      'expected a status from 100 to 499, got 500',
      'expected TwiML, got none',
    ]);
  });
});
